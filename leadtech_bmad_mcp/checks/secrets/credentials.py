"""The checks for secrets, in any text file."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.kinds import Kind, own_kind
from leadtech_bmad_mcp.checks.secrets.search import Secret, find_secrets, is_placeholder, is_public, is_remote
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.secrets import is_strong
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

_NAME = r"\w*(?i:password|passwd|secret|(?:secret|api|secretOr)_?key)"
_STRING = r"""["'](?P<value>[\w!@#%^&*+=-][^\s"'`{}<>/\\]{7,}|keyboard cat)["']"""
_ARGUMENT = r"(?:[^(),{\n]+|\{[^{}]*\})"
_LITERALS = (
    rf"""(?P<name>{_NAME})["']?\]?(?::? ?str\w*)? ?(?::?[:=]|=>) ?{_STRING}""",
    rf"""\bdefine\(["'](?P<name>{_NAME})["'], ?{_STRING}""",
    rf"\b(?P<name>jwt\.(?:sign|verify|encode|decode)|getConnection)\((?:{_ARGUMENT}, ){{1,2}}{_STRING}",
)
_CONNECTION_STRING = r"""(?i:Server|Host|Data Source)=([^;"\n]+);[^"\n]*\b(?i:Password|Pwd)=([^;"'\s${<]{8,})"""
_SETTING = rf"""(?:^[ \t]*[\w.-]*?|")({_NAME})"? ?[:=] ?["']?([\w!@#%^&*+=-]{{8,}})(?:["']|$)"""
_PASSPHRASE = r"(?!.*(?:pass|secret|key))[a-z]+(?:-[a-z]+){2,}"
_CSS_CLASS = r"(?!.*(?:secret|pass))(?:[a-z]+-)+\d+"
_MADE_UP_ADDRESS = r"""@(?:(?:example|test)\.\w+|[\w.-]+\.(?:test|local|invalid))["'`]"""
_NAME_OF_A_SECRET = r"(?!my|super|top|very|dev)[a-z]*[_-]?secret(?:[_-]?key)?"


def live(source: Source, words: Words) -> Iterator[Hit]:
    """Finds providers' tokens and private keys that someone could use as they stand."""
    for secret in find_secrets(source.text, words):
        if secret.usable:
            yield _secret_hit(source, secret)


def in_text(source: Source, words: Words) -> Iterator[Hit]:
    """Finds what has the form of a credential, and random values under a credential's name."""
    for secret in find_secrets(source.text, words):
        if secret.certain or _doubtful_secret_counts(source, secret, words):
            yield _secret_hit(source, secret)


def chosen_by_hand(source: Source, words: Words) -> Iterator[Hit]:
    """Finds passwords and signing secrets that do not look random, which only their place in code gives away."""
    for form in _LITERALS:
        for found in compiled(form).finditer(source.text):
            name, value = found["name"], found["value"][:100]
            if not _is_credential(name, value, words) or _is_harmless(name, value, words):
                continue
            is_code = source.view("code")[found.end() - 1] != " "
            if is_code and not _is_vue_binding(source, found.start()):
                for hit in _unless_found_in_text(source, found, found["value"], words):
                    yield replace(hit, note=_is_for_trial_account(source, name, hit))


def in_settings(source: Source, words: Words) -> Iterator[Hit]:
    """Finds strong passwords, and those of remote hosts. Settings are full of others, for a developer's database."""
    for found in compiled(_CONNECTION_STRING).finditer(source.text):
        host, password = found.groups()
        if is_remote(host, words) and not _is_harmless("", password, words) and re.search(r"\d", password):
            yield from _unless_found_in_text(source, found, password, words)
    if source.file.kind != "config":
        return
    for found in compiled(_SETTING).finditer(source.text):
        name, value = found.groups()
        if is_strong(value) and not _is_harmless(name, value, words):
            yield from _unless_found_in_text(source, found, value, words)


def _secret_hit(source: Source, secret: Secret) -> Hit:
    start = secret.start
    if not secret.certain:
        # The value can stand on the line after its name.
        start = source.text.index(secret.value, start)
    hit = source.hit(start, secret.end, secret.what, secret.certain)
    # In a test, a private key that would not work is only sample text.
    is_sample = source.file.kind == "test" and secret.what == "a private key" and not secret.usable
    return replace(hit, secret=secret.value, text=secret.value, note=secret.short_lived or is_sample)


def _doubtful_secret_counts(source: Source, secret: Secret, words: Words) -> bool:
    """Tests and other people's code are full of made-up passwords and tokens, and prose and mock-ups have samples."""
    kind: Kind = source.file.kind
    if source.file.role == "mock" and words.regex("counted_off").search(secret.value):
        return False
    if kind in ("source", "config"):
        return not _is_vue_binding(source, secret.start)
    if _is_in_diff_of_test(source.text, secret.start):
        return False
    return kind in ("docs", "artefact", "tooling") and not words.regex("counted_off").search(secret.value)


def _is_in_diff_of_test(text: str, position: int) -> bool:
    """Tell whether the position is in a saved diff, in the part that shows a test."""
    header = text.rfind("\n+++ b/", 0, position)
    if header < 0:
        return False
    path = text[header : text.find("\n", header + 1)].removeprefix("\n+++ b/")
    is_diff_line = text[text.rfind("\n", 0, position) + 1] in "+- "
    return is_diff_line and own_kind(path) == "test"


def _is_credential(name: str, value: str, words: Words) -> bool:
    if words.regex("signing_names").search(name) or words.regex("typed_secrets").search(value):
        return True
    if "pass" in name.lower() and re.fullmatch(_PASSPHRASE, value):
        return True
    return re.search(r"[A-Za-z].*\d", value) is not None


def _is_harmless(name: str, value: str, words: Words) -> bool:
    start = value[:100]
    # In capitals it looks like a variable's name, but nobody names a variable `MY_SUPER_SECRET`.
    if start.isupper() and words.regex("signing_names").search(name) and words.regex("typed_secrets").search(start):
        return False
    if words.regex("names_of_things").fullmatch(start) or re.fullmatch(f"{_CSS_CLASS}|{_NAME_OF_A_SECRET}", start):
        return True
    return is_placeholder(value, words) or is_public(name, value, words)


def _is_for_trial_account(source: Source, name: str, hit: Hit) -> bool:
    """Tell whether a script gives this password to an account whose address nobody has."""
    if source.file.role != "script" or "pass" not in name.lower():
        return False
    around = source.lines(hit.last_line - 1, hit.last_line + 1)
    return compiled(_MADE_UP_ADDRESS).search(around) is not None


def _is_vue_binding(source: Source, position: int) -> bool:
    """In a Vue template, `:apiKey="..."` holds an expression."""
    before = source.text[max(position - 60, 0) : position]
    return source.language == "vue" and re.search(r"\s(?:v-[\w-]+)?:[\w-]*$", before) is not None


def _unless_found_in_text(source: Source, found: re.Match[str], value: str, words: Words) -> Iterator[Hit]:
    if not any(find_secrets(found[0], words)):
        hit = source.hit(*found.span(), "a literal credential", False)
        yield replace(hit, secret=value, text=value)
