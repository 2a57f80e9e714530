"""Where brackets, statements and blocks end, in code whose comments and strings are blanked."""

import re

_PAIRS = {"(": re.compile(r"[()]"), "{": re.compile(r"[{}]"), "[": re.compile(r"[\[\]]")}
_REACH = 50_000
"""Nothing longer is followed, which keeps a file with many unclosed brackets linear."""


def closing(code: str, opening: int) -> int | None:
    """The position after the bracket that closes the one at `opening`."""
    opener, depth = code[opening], 0
    for bracket in _PAIRS[opener].finditer(code, opening, opening + _REACH) if opener in _PAIRS else ():
        depth += 1 if bracket[0] == opener else -1
        if depth == 0:
            return bracket.end()
    return None


def statement_end(code: str, start: int) -> int:
    """It goes on over a line end inside brackets, inside a string, or before a `.` or a `{`."""
    depth = 0
    for sign in re.compile(r"[(\[{)\]};]|\n(?!\s{0,200}[.{\"'`+?:]| *\n)").finditer(code, start, start + _REACH):
        depth += (sign[0] in "([{") - (sign[0] in ")]}")
        if depth < 0 or (depth == 0 and sign[0] in ";\n"):
            return sign.start()
    return min(len(code), start + _REACH)


def block_end(code: str, start: int, indent: int | None = None) -> int:
    """Where a Python block ends. `indent` is its header's, by default that of the line at `start`."""
    if indent is None:
        line = code[code.rfind("\n", 0, start) + 1 : start]
        indent = len(line) - len(line.lstrip())
    dedent = re.compile(rf"""\n[ \t]{{0,{indent}}}[^\s"')\]}}]""").search(code, start, start + _REACH)
    return start + len(code[start : dedent.start() if dedent else start + _REACH].rstrip())


def scope_end(code: str, start: int) -> int:
    """Where the next function or class is defined."""
    keywords = "public|private|protected|export|async|def|function|func|class"
    definition = re.compile(rf"\n[ \t]*(?:{keywords}) (?!with|for)").search(code, start, start + _REACH)
    return definition.start() if definition else min(len(code), start + _REACH)
