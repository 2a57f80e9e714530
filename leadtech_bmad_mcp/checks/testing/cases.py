"""Finds the tests of a file in its syntax tree."""

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import JAVASCRIPT_LANGUAGES
from leadtech_bmad_mcp.change.syntax import TEXTS_REMEMBERED, nodes_of, span_of, tree_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

ASSERTION = (
    r"\b(?:expect(?:\.soft|\.poll)?\s*[(<]|assert\b|_?(?:assert|expect|verify)[A-Z_]\w{0,60}+[(<]|Assert\."
    r"|require\.[A-Z]|pytest\.raises\b|[sS]hould[.(]|t\.(?:Error|Fatal)|waitForURL\()"
)
"""How an assertion starts, in the frameworks whose tests are found here."""

_MODIFIERS = "only|skip|fixme|todo|concurrent|sequential|serial|parallel|failing|fails|each|for|skipIf|runIf"
_SCRIPT_CALLEE = (
    r"(?:(?P<group>[xf]?describe|test\.describe)|[xf]?(?:it|test)|specify|Deno\.test)"
    rf"(?:\s*\.(?:{_MODIFIERS}))*"
)
_STANDS_ALONE_IN = ("expression_statement", "await_expression", "arrow_function", "ERROR")
_SCRIPT_IS_OFF = r"^x|\.(?:skip|fixme|todo)\b"
_SKIPS_GROUP = r"test\.(?:skip|fixme)\(\s*(?:true\s*[,)]|\))"
_DART_CALLEE = r"^(?:test|testWidgets)\("
_DART_IS_OFF = r"""skip: *(?:true\b|["'])"""
# A fixture, a route or a task can be named `test_...` too.
_PYTHON_IS_NO_TEST = r"@[\w.]*(?:fixture|property|\.get|\.post|\.route|task)\b"
_PYTHON_IS_OFF = r"@[\w.]*\b(?:skip|xfail)\b"
# For each language: the kinds of node that can be a test, and what stands before the body of one that is.
_METHODS = {
    "go": (("function_declaration",), r"^func Test\w*\(\w+ \*testing\.T\)"),
    "java": (("method_declaration",), r"@(?:Parameterized|Repeated)?Test\b"),
    "csharp": (("method_declaration", "local_function_statement"), r"\[(?:Fact|Theory|Test|TestCase|TestMethod)\b"),
    "php": (("method_declaration", "function_definition"), r"\bfunction test\w+\("),
}
_METHOD_IS_OFF = r"[@\[,(] *(?:Skip|Disabled|Ignore)\b"
_EXPECTED_ERROR = r"\(expected(?:Exceptions)? ?=|\bExpectedException\b"


class Case(Struct, frozen=True):
    """One test. Its positions are in the text of the file."""

    name: str
    """Its title without the quotes, or the name of its function."""
    groups: tuple[str, ...]
    """The titles of the `describe` blocks, or the names of the classes, around it. The outermost comes first."""
    text: str
    """Exactly as it is written, with its decorators or its table of rows."""
    start: int
    """Where a finding on it starts: at `it`, at `def`, or at a method's name."""
    body: int
    """Where the code that can assert starts."""
    end: int
    runs: bool
    """False if it, or its group, is skipped."""
    handler: str = ""
    """The name of the function that is its body, as in `it("works", handler)`."""
    expects_error: bool = False
    """Its annotation is its assertion, as in `@Test(expected = ...)`."""


class _Group(Struct, frozen=True):
    title: str
    end: int
    runs: bool


@functools.lru_cache(maxsize=TEXTS_REMEMBERED)
def cases_of(text: str, language: str | None) -> tuple[Case, ...]:
    """Return the tests of a file in their order, or raise UnparsableError. One that is cut short is left out."""
    if language in JAVASCRIPT_LANGUAGES:
        return tuple(_script_cases(tree_of(text, language)))
    if language == "python":
        return tuple(_python_cases(tree_of(text, language)))
    if language == "dart":
        return tuple(_dart_cases(tree_of(text, language)))
    if language in _METHODS:
        return tuple(_method_cases(tree_of(text, language), *_METHODS[language]))
    return ()


def _script_cases(root: "SgNode") -> Iterator[Case]:
    groups: list[_Group] = []
    covered = 0
    for call in root.find_all(kind="call_expression", regex=rf"^{_SCRIPT_CALLEE}\s*[(<`]"):
        start, end = span_of(call)
        callee = re.fullmatch(_SCRIPT_CALLEE, _script_callee(call))
        arguments = _arguments(call)
        # What a test calls, such as `test.skip()`, is no test.
        if start < covered or not callee or not arguments:
            continue
        groups = [group for group in groups if group.end > start]
        runs = not re.search(_SCRIPT_IS_OFF, callee[0]) and all(group.runs for group in groups)
        title = arguments[0].text()
        body = span_of(arguments[0])[0]
        if arguments[0].kind() in ("string", "template_string"):
            title = title[1:-1]
            body = span_of(arguments[0])[1]
        if callee["group"]:
            groups.append(_Group(title, end, runs and not _skips_itself(arguments[-1])))
            continue
        covered = end
        titles = tuple(group.title for group in groups)
        yield Case(title, titles, call.text(), start, body, end, runs, _handler(arguments))


def _skips_itself(group: "SgNode") -> bool:
    """Return whether the function of a group switches all of its tests off, as Playwright's `test.skip()` does."""
    body = group.field("body")
    if body is None:
        return False
    return any(re.match(_SKIPS_GROUP, statement.text()) for statement in body.named_children())


def _script_callee(call: "SgNode") -> str:
    """Return what a call that stands alone calls. For `it.each(rows)(title, body)` that is `it.each`."""
    function = call.field("function")
    parent = call.parent()
    if not function or not parent or parent.kind() not in _STANDS_ALONE_IN:
        return ""
    if function.kind() == "call_expression":
        function = function.field("function") or function
    return function.text()


def _arguments(call: "SgNode") -> list["SgNode"]:
    arguments = call.field("arguments")
    if not arguments or not arguments.text().endswith(")"):
        return []
    return [node for node in arguments.named_children() if node.kind() != "comment"]


def _handler(arguments: list["SgNode"]) -> str:
    """Return what stands for the test's body where no function is written out."""
    for argument in arguments:
        if argument.find(any=[{"kind": "arrow_function"}, {"kind": "function_expression"}]):
            return ""
    return arguments[-1].text()


def _dart_cases(root: "SgNode") -> Iterator[Case]:
    for call in root.find_all(kind="call_expression", regex=_DART_CALLEE):
        arguments = _arguments(call)
        if len(arguments) < 2:
            continue
        title, function = arguments[:2]
        around = reversed(call.ancestors())
        groups = [node for node in around if node.matches(kind="call_expression", regex=r"^group\(")]
        titles = tuple(_dart_title(name) for group in groups for name in _arguments(group)[:1])
        runs = not any(_is_skipped_in_dart(node) for node in [*groups, call])
        handler = function.text() if function.kind() == "identifier" else ""
        start, end = span_of(call)
        yield Case(_dart_title(title), titles, call.text(), start, span_of(title)[1], end, runs, handler)


def _dart_title(argument: "SgNode") -> str:
    return argument.text().strip("'\"")


def _is_skipped_in_dart(call: "SgNode") -> bool:
    return any(re.match(_DART_IS_OFF, argument.text()) for argument in _arguments(call))


def _python_cases(root: "SgNode") -> Iterator[Case]:
    covered = 0
    for function in root.find_all(kind="function_definition", regex=r"^(?:async\s+)?def\s+test"):
        name, parameters, result = (function.field(key) for key in ("name", "parameters", "return_type"))
        start = span_of(function)[0]
        if start < covered or not name or not parameters:
            continue
        covered = _end_of_code(function)
        whole = function.parent()
        if whole is None or whole.kind() != "decorated_definition":
            whole = function
        decorators = " ".join(child.text() for child in whole.children() if child.kind() == "decorator")
        if re.search(_PYTHON_IS_NO_TEST, decorators) or (result and result.text() != "None"):
            continue
        runs = not re.search(_PYTHON_IS_OFF, decorators)
        text = whole.text()[: covered - span_of(whole)[0]]
        yield Case(name.text(), _classes_around(function), text, start, span_of(parameters)[1], covered, runs)


def _end_of_code(node: "SgNode") -> int:
    """Return where a node ends, without the comments that trail a Python block."""
    while not node.is_leaf():
        node = [child for child in node.children() if child.kind() != "comment"][-1]
    return span_of(node)[1]


def _method_cases(root: "SgNode", kinds: tuple[str, ...], mark: str) -> Iterator[Case]:
    for method in nodes_of(root, *kinds):
        name, block = method.field("name"), method.field("body")
        if not name or not block or not block.text().endswith("}"):
            continue
        start, end = span_of(method)
        body = span_of(block)[0]
        header = method.text()[: body - start]
        if not re.search(mark, header):
            continue
        runs = not re.search(_METHOD_IS_OFF, header)
        expects_error = re.search(_EXPECTED_ERROR, header) is not None
        groups = _classes_around(method)
        yield Case(name.text(), groups, method.text(), span_of(name)[0], body, end, runs, expects_error=expects_error)


def _classes_around(node: "SgNode") -> tuple[str, ...]:
    classes = [parent for parent in node.ancestors() if parent.kind() in ("class_definition", "class_declaration")]
    names = [parent.field("name") for parent in reversed(classes)]
    return tuple(name.text() for name in names if name)
