import hashlib

import pytest

from tests.gate import EVAL, gate, numbered, places

OLD = numbered(3) + "eval(old);\n"


def encrypt(repo, smudge="base64 -d"):
    repo.git("config", "filter.vault.clean", "base64")
    repo.git("config", "filter.vault.smudge", smudge)
    repo.git("config", "filter.vault.required", "true")
    repo.commit({".gitattributes": "*.ts filter=vault\n", "a.ts": OLD})


def lfs_pointer(repo, text, fetched=True):
    oid = hashlib.sha256(text.encode()).hexdigest()
    if fetched:
        repo.write({f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}": text})
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(text)}\n"


def test_encrypted_source_is_read_in_every_selection(repo):
    encrypt(repo)
    repo.stage({"a.ts": OLD + EVAL, "b.ts": EVAL})
    expected = [("a.ts", 5), ("b.ts", 1)]
    assert places(gate(repo)) == places(gate(repo, staged=True)) == expected
    repo.commit({})
    assert places(gate(repo, commit="HEAD")) == expected


@pytest.mark.parametrize(("smudge", "cause"), [("cat", "`vault` does not decode it"), ("false", "vault failed")])
def test_source_that_cannot_be_decrypted_is_unread_with_the_cause(repo, smudge, cause):
    encrypt(repo, smudge)
    repo.stage({"a.ts": OLD + EVAL})
    [unread] = gate(repo, staged=True).unread
    assert unread.path == "a.ts"
    assert cause in unread.reason


@pytest.mark.parametrize("staged", [True, False])
def test_lfs_source_is_read_from_the_local_store_or_is_unread(repo, staged):
    repo.commit({".gitattributes": "*.ts filter=lfs\n*.csv filter=lfs\n", "a.ts": lfs_pointer(repo, OLD)})
    absent = lfs_pointer(repo, "elsewhere", fetched=False)
    repo.stage({"a.ts": lfs_pointer(repo, OLD + EVAL), "b.ts": absent, "rows.csv": absent})
    report = gate(repo, staged=staged)
    assert places(report) == [("a.ts", 5)]
    assert [(unread.path, "git lfs pull" in unread.reason) for unread in report.unread] == [("b.ts", True)]


@pytest.mark.parametrize(
    "attributes",
    [
        "src/** filter=lfs",
        "/src/*/pay?ents.ts filter=lfs",
        "*.[jt]s filter=lfs",
        '"src/shop/payments.ts" filter=lfs',
        "[attr]large filter=lfs\n*.ts large",
        "\ufeff* filter=lfs\r\n.gitattributes -filter",
    ],
)
def test_a_filter_is_found_however_its_pattern_is_written(repo, attributes):
    repo.commit({".gitattributes": f"{attributes}\n"})
    repo.stage({"src/shop/payments.ts": lfs_pointer(repo, EVAL)})
    assert places(gate(repo, staged=True)) == [("src/shop/payments.ts", 1)]
