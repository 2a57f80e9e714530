import pytest

from tests.checks.references.changes import hits_of

RULE = "common.broken-syntax"


def lines_of(path, before, after):
    return [hit.line for hit in hits_of(RULE, {path: before} if before else {}, {path: after})]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("def rate():\nreturn 2\n", 2),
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
        ("tests/rates.json", "{}", "{", []),
        ("package.json", "{}", '{"name": "shop",}', [1]),
        ("locales/en.json", None, '{"pay": "Pay",}', [1]),
    ],
)
def test_json(path, before, after, expected):
    assert lines_of(path, before, after) == expected
