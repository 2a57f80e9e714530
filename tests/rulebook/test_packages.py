"""The keys `when_package` and `unless_package` read the nearest package.json."""

import pytest

from tests.gate import gate, places

RULE = "common.commonjs-in-es-module"
MODULE = '{"type": "module"}'
CODE = 'const fs = require("fs");\n'


@pytest.mark.parametrize(
    ("manifests", "is_flagged"),
    [
        ({}, False),
        ({"package.json": MODULE}, True),
        ({"package.json": MODULE, "api/package.json": "{}"}, False),
        ({"package.json": "{}", "api/package.json": MODULE}, True),
    ],
)
def test_the_nearest_manifest_decides(repo, manifests, is_flagged):
    repo.commit({"README.md": "# Shop\n", **manifests})
    repo.write({"api/src/load.js": CODE})
    assert bool(places(gate(repo), RULE)) == is_flagged


def test_the_search_for_a_manifest_ends_for_an_absolute_path_in_a_diff(repo):
    repo.commit({"package.json": MODULE})
    diff = f"--- /dev/null\n+++ /srv/shop/load.js\n@@ -0,0 +1,2 @@\n+{CODE}+eval(fs.text);\n"
    assert places(gate(repo, diff=diff))
