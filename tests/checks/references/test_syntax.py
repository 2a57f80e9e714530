import time

import pytest

from tests.checks.references.changes import hits_of

RULE = "common.broken-syntax"


def lines_of(path, before, after):
    return [hit.line for hit in hits_of(RULE, {path: before} if before else {}, {path: after})]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("def rate():\nreturn 2\n", 2),
        ("rate = 2\nis_low = !rate\n", 2),
        ("# coding: latin-1\nrate = (\n", 2),
        ('rate = 2\n"""\n', 2),
        ("try:\n    rate = 2\nlast = 1\n", 3),
        ('\n\nlabel = f"{rates["low"]}"\nrate = (\n', 4),
    ],
)
def test_python_that_does_not_parse(code, line):
    assert lines_of("shop/tax.py", "rate = 1\n", code) == [line]
    assert lines_of("shop/tax.py", None, code) == [line]
    assert lines_of("shop/tax.py", "rate = = 1\n", code) == []
    assert lines_of("tests/fixtures/tax.py", None, code) == []


@pytest.mark.parametrize(
    "code",
    [
        "type Pair[T] = tuple[T, T]",
        "class Box[T = int]:\n    def first[U](self): ...",
        'label = f"{rates["("]} {\n    total\n}"',
        'label = t"{total}"',
        "try:\n    run()\nexcept KeyError, OSError:\n    pass",
        "lazy import json",
        "cells = [*row for row in rows]",
        "from {{ package }} import rate",
        "%pip install rich",
        "# %%\nnames = !ls",
        "def $handler():\n    pass",
        "type Durée = int",
        '#!/usr/bin/python2.7\nprint "rate"',
        "# coding: cp1252\ndur\ufffde = 1",
    ],
)
def test_newer_python_and_templates_are_left_alone(code):
    assert lines_of("shop/tax.py", "rate = 1\n", code) == []


@pytest.mark.parametrize(
    ("path", "before", "after", "expected"),
    [
        ("rates.json", "{}", '{\n"low": 1\n"high": "{{ rate }}"}', [3]),
        ("rates.json", "{}", '{"low": 1, // In cents.\n}', []),
        ("rates.json", "{}", '{"low": {{ rate }}}', []),
        ("rates.json", "{}", "\n", []),
        ("rates.json", None, "{}\n{}\n", []),
        ("rates.json", "{}", "{}\n{}\n", []),
        ("rates.json", "{}", "{}\n{\n", [2]),
        ("rates.json", "{}", '{"low": $LOW}', []),
        ("package.json", "{}", "{}\n{}\n", [2]),
        ("starter/package.json", None, '{"name": "{{ title | replace(" ", "-") }}"}', []),
        ("tests/rates.json", "{}", "{", []),
        ("package.json", "{}", '{"name": "shop",}', [1]),
        ("locales/en.json", None, '{"pay": "Pay",}', [1]),
    ],
)
def test_json(path, before, after, expected):
    assert lines_of(path, before, after) == expected


@pytest.mark.parametrize("path", ["src/tax.ts", "src/tax.tsx", "src/tax.js"])
def test_a_script_that_newly_ends_with_an_open_block(path):
    sound = "const low = 1;\nexport function rate(unit = `${low}`) {\n  if (unit) {\n    return 2;\n  }\n}\n"
    broken = sound.replace("  }\n", "")
    assert lines_of(path, sound, broken) == [2]
    assert lines_of(path, None, broken) == [2]
    assert lines_of(path, broken, f"// Rates.\n{broken}") == []
    assert lines_of(path, broken, sound) == []


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [("rates.json", "{}", '{"low": "' + '\\"a' * 30_000), ("tax.py", "rate = 1\n", f"rate = [{'[*a],' * 15_000} 1 2]")],
    ids=["json", "python"],
)
def test_a_long_broken_line_is_read_quickly(path, before, after):
    start = time.process_time()
    assert lines_of(path, before, after) == [1]
    assert time.process_time() - start < 5
