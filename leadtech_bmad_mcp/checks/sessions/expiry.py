"""What counts as an expiry."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.project.text import words_of

NOTHING = r"""(?:null|None|nil|undefined|NULL|false|False|Infinity|0|-1|""|'')"""

# A name or a quoted key. A longer string is a sentence, and is passed over.
_NAME = re.compile(r"""["'`](\w{1,80})["'`]\]?|"[^"\n]*"|'[^'\n]*'|\b(\w{1,80})\b""")
_SET_TO_NOTHING = re.compile(rf"\s*[:=]>?\s*{NOTHING}!?\s*(?:[,;)}}\n]|as |$)")
_SET_TO = re.compile(r"\s*[:=]\s*(?:(\w+)\s*[,)}])?")
_DEFAULT = re.compile(
    r"(?i)default(?!\W*(?:null|none)\b)|expires\s*:\s*(?-i:[\d'\"]|[A-Z_]{3})|expireAfterSeconds|\b(?:Utc)?now\b"
)
_LATER_THAN_NOW = re.compile(r"(?i)(?:now|time)\(\) \+ \w")
_OWN_FIELD_SET = re.compile(r"\b(?:this|self)\.(\w+) (?:\?\?|\|\|)?= ")
_DECORATORS = re.compile(r"(?m)(?:^[ \t]*@\w+\((?:[^()]|\([^()]*\))*+\)\s*)+[\w ]*\Z")
# A field goes on over a line end that a method call follows.
_BRACKET_OR_FIELD_END = re.compile(r"[(\[{)\]},]|\n(?!\s*\.)")
_LONGEST_FIELD = 600


def expiry_names(text: str, code: Code) -> set[str]:
    return {name for name, _ in _mentions(text, code)}


def sets_expiry(text: str, code: Code) -> bool:
    """Return whether the text gives an expiry a value. Passing on a name that it sets to nothing does not count."""
    if _LATER_THAN_NOW.search(text):
        return True
    passed_on, emptied = set(), set()
    for name, mention in _mentions(text, code):
        value = _SET_TO.match(text, mention.end())
        if _SET_TO_NOTHING.match(text, mention.end()):
            emptied.add(name)
        elif value is None:
            passed_on.add(name)
        elif not is_expiry(value[1] or "", code):
            return True
    return bool(passed_on - emptied)


def has_default_expiry(model: str, code: Code) -> bool:
    """Return whether the schema, or the model's own code, gives every row an expiry."""
    if any(is_expiry(name, code) for name in _OWN_FIELD_SET.findall(model)):
        return True
    return any(_DEFAULT.search(_field_at(model, mention.start())) for _, mention in _mentions(model, code))


def is_expiry(name: str, code: Code) -> bool:
    snake_case = "_".join(words_of(name))
    return bool(code.words.regex("expiries").search(snake_case)) and not code.words.regex("not_expiries").search(
        snake_case
    )


def _mentions(text: str, code: Code) -> Iterator[tuple[str, re.Match[str]]]:
    mentions = [(found[1] or found[2] or "", found) for found in _NAME.finditer(text)]
    expiries = {name for name in dict(mentions) if is_expiry(name, code)}
    for name, found in mentions:
        if name in expiries:
            yield name, found


def _field_at(model: str, position: int) -> str:
    """Return the declaration of the field whose name is at this position, with its decorators."""
    decorators = _DECORATORS.search(model, max(position - _LONGEST_FIELD, 0), position)
    start = decorators.start() if decorators else position
    depth = 0
    for sign in _BRACKET_OR_FIELD_END.finditer(model, position, position + _LONGEST_FIELD):
        if sign[0] in "([{":
            depth += 1
        elif depth == 0:
            return model[start : sign.start()]
        elif sign[0] in ")]}":
            depth -= 1
    return model[start : position + _LONGEST_FIELD]
