"""What counts as an expiry."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.sessions.vocabulary import SessionWords

NOTHING = r"""(?:null|None|nil|undefined|NULL|false|False|Infinity|0|-1|""|'')"""

# A name or a quoted key. A longer string is a sentence, and is passed over.
_NAME = re.compile(r"""["'`](\w{1,80})["'`]\]?|"[^"\n]*"|'[^'\n]*'|\b(\w{1,80})\b""")
_SET_TO_NOTHING = re.compile(rf"\s*[:=]>?\s*{NOTHING}!?\s*(?:[,;)}}\n]|as |$)")
_SET_TO = re.compile(r"\s*[:=]\s*(?:(\w+)\s*[,)}])?")
_DEFAULT = re.compile(
    r"(?i)default(?!\W*(?:null|none)\b)|expires\s*:\s*(?-i:[\d'\"]|[A-Z_]{3})|expireAfterSeconds|\b(?:Utc)?now\b"
)
_COMPUTED = re.compile(r"\+|\badd\w*\(|[:=]\s*[\w.]+\(")
_LATER_THAN_NOW = re.compile(r"(?i)(?:now|time)\(\) \+ \w")
_OWN_FIELD_SET = re.compile(r"\b(?:this|self)\.(\w+) (?:\?\?|\|\|)?= ")
_DECORATORS = re.compile(r"(?m)(?:^[ \t]*@\w+\((?:[^()]|\([^()]*\))*+\)\s*)+[\w ]*\Z")
# A field goes on over a line end that a method call follows.
_BRACKET_OR_FIELD_END = re.compile(r"[(\[{)\]},]|\n(?!\s*\.)")
_LONGEST_FIELD = 600


def expiry_names(code: str, vocabulary: SessionWords) -> set[str]:
    return {name for name, _ in _mentions(code, vocabulary)}


def sets_expiry(code: str, vocabulary: SessionWords) -> bool:
    """Return whether the code gives an expiry a value. Passing on a name that it sets to nothing does not count."""
    if _LATER_THAN_NOW.search(code):
        return True
    passed_on, emptied = set(), set()
    for name, mention in _mentions(code, vocabulary):
        value = _SET_TO.match(code, mention.end())
        if _SET_TO_NOTHING.match(code, mention.end()):
            emptied.add(name)
        elif value is None:
            passed_on.add(name)
        elif not vocabulary.is_expiry(value[1] or ""):
            return True
    return bool(passed_on - emptied)


def has_default_expiry(model: str, vocabulary: SessionWords) -> bool:
    """Return whether the schema, or the model's own code, gives every row an expiry."""
    if any(vocabulary.is_expiry(name) for name in _OWN_FIELD_SET.findall(model)):
        return True
    return any(_DEFAULT.search(_field_at(model, mention.start())) for _, mention in _mentions(model, vocabulary))


def computes_expiry(code: str, vocabulary: SessionWords) -> bool:
    """Return whether a function works an expiry out, and does not only keep the one that it is given."""
    fields = [_field_at(code, mention.start()).partition(";")[0] for _, mention in _mentions(code, vocabulary)]
    return any(_DEFAULT.search(field) or _COMPUTED.search(field) for field in fields)


def _mentions(code: str, vocabulary: SessionWords) -> Iterator[tuple[str, re.Match[str]]]:
    for found in _NAME.finditer(code):
        name = found[1] or found[2]
        if name and vocabulary.is_expiry(name):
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
