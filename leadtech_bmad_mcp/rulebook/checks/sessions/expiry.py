"""What counts as an expiry."""

import re

_WORD = (
    r"(?i:\w{0,40}?(?:expir(?!ed)|ttl(?![a-z])|_ttl|max_?age|valid_?(?:until|to|till|for)|not_?after|lifetime|ends_?at)\w{0,40}"
    r"|exp|exp_?(?:at|time|date)|ex|px|exat|pxat|setex|psetex|timeout)"
)
# As a name or as a quoted key, but not as a word in a sentence.
_MENTION = re.compile(rf"""["'`]({_WORD})["'`]\]?|"(?:[^"\n]*)"|'(?:[^'\n]*)'|\b({_WORD})\b""")
_NOTHING = re.compile(
    r"""\s*[:=]>?\s*(?:null|None|nil|undefined|NULL|false|False|Infinity|0|-1|""|'')\s*(?:[,;)}\n]|as |$)"""
)
_DEFAULT = re.compile(r"(?i)default(?!\W*(?:null|none)\b)|expires\s*:\s*[\d'\"]|expireAfterSeconds|\bnow\b|\bUtcNow\b")

_DECORATORS = re.compile(r"(?m)(?:^[ \t]*@\w+\((?:[^()]|\([^()]*\))*+\)\s*)+[\w ]*\Z")


def mentions_expiry(code: str) -> bool:
    return any(found[1] or found[2] for found in _MENTION.finditer(code))


def sets_expiry(code: str) -> bool:
    """A name that is set to nothing does not count where it is only passed on, either."""
    named, emptied = set(), set()
    for found in _MENTION.finditer(code):
        if name := found[1] or found[2]:
            if _NOTHING.match(code, found.end()):
                emptied.add(name)
            elif re.match(r"\s*[:=]", code[found.end() : found.end() + 20]):
                return True
            else:
                named.add(name)
    return bool(named - emptied)


def has_default_expiry(model: str) -> bool:
    """The schema, or the model's own code, gives every row an expiry."""
    for found in _MENTION.finditer(model):
        if (found[1] or found[2]) and _DEFAULT.search(_declaration(model, found.start())):
            return True
    return False


def _declaration(model: str, position: int) -> str:
    """The field at `position`: its line, the lines that go on from it, and its decorators."""
    decorators = _DECORATORS.search(model, max(position - 400, 0), position)
    depth = 0
    for end in range(position, min(len(model), position + 600)):
        letter = model[end]
        depth += (letter in "([{") - (letter in ")]}")
        goes_on = letter == "\n" and model[end : end + 40].lstrip().startswith(".")
        if depth < 0 or (depth == 0 and letter in ",\n" and not goes_on):
            break
    return (decorators[0] if decorators else "") + model[position:end]
