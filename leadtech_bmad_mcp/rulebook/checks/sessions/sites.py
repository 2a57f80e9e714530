"""The places where code stores a session, defines its table, or hands out a token or a cookie."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.statements import block_end, closing, statement_end

Form = Literal["row", "object", "sql", "key", "model", "token", "cookie"]

_STEM = r"(?i:session|(?:refresh|auth|access)_?token)"
_NAME = rf"(\w*{_STEM}\w*)"
_CLASS = r"((?:[A-Z]\w*)?(?:Session|(?:Refresh|Auth|Access)Token)(?:Model|Entity|Record|Row|Table|ORM|DB)?)"
_TABLE = rf"""(?:["`\[]?\w+["`\]]?\.)?\\?["`\[]?{_NAME}\\?["`\]]?"""
_STORE = r"(?:create|createMany|upsert|insert|insertOne|insertMany|save|(?:get|update)_or_create|acreate|insert_one)"
# Each ends at the bracket that opens what is stored, or for SQL at the table's name.
_PATTERNS: list[tuple[Form, str]] = [
    ("row", rf"""\b{_NAME}["']?\)?\s*(?:\.objects|\(\))?\s*(?:\.|::){_STORE}\s*\("""),
    ("row", rf"""\binsert(?:Into)?\(\s*["']?(?:\w+\.)?{_NAME}["']?\s*\)\s*\.values\s*\("""),
    ("row", rf"\b(?:manager|em)\.(?:create|insert|save)\(\s*{_CLASS}\s*,"),
    ("object", rf"(?:\bnew +|[=(] *&?|\breturn +&?)(?:models?\.)?{_CLASS}\s*[({{]"),
    ("sql", rf"(?i:\binsert\s+(?:or\s+\w+\s+)?into)\s+{_TABLE}"),
    ("key", r"\b\w*(?i:redis|cache|kv|client|store|pipe|pipeline|multi)\w*[?!]?\.(?i:h?m?set)\s*\(|\br\.h?set\("),
    ("model", rf"^\s*model\s+{_NAME}\s*\{{"),
    ("model", rf"(?i:\bcreate\s+table(?:\s+if\s+not\s+exists)?)\s+{_TABLE}\s*\("),
    ("model", rf"""\b(?:(?:pg|mysql|sqlite|create|create_)?[Tt]able|define)\(\s*["']{_NAME}["']\s*,"""),
    ("model", rf"\b{_NAME}\s*(?::[^=\n]+)?=\s*new (?:mongoose\.)?Schema(?:<[^(\n]+>)?\("),
    ("model", rf"\bclass\s+{_CLASS}\b[^{{:\n]*(?::|\s*\{{)"),
    ("token", r"\b(?:jwt|JWT|jsonwebtoken|_?jwtService)\.(?:sign|signAsync|encode)\(|\bnew (?:jose\.)?SignJWT\("),
    ("token", r"\bnew JwtSecurityToken\(|\bJwts\.builder\(|\bJWT\.create\("),
    (
        "cookie",
        r"""(?:\.cookie|[cC]ookie(?:s|Store)(?:\(\)\)?)?\.set|\.set_?[cC]ookie|\.Cookies\.Append)\(\s*(?:key=)?["']([\w.-]+)["']""",
    ),
]


@dataclass(frozen=True)
class Site:
    form: Form
    entity: str
    """The table, model, key or cookie, as it is spelt."""
    start: int
    opening: int
    """The bracket that opens what is stored."""
    end: int
    is_closed: bool = True


def find_sites(source: Source, only: Form | None = None) -> Iterator[Site]:
    for form, pattern in _PATTERNS:
        for found in compiled(pattern).finditer(source.text) if only in (None, form) else ():
            start = found.start() + len(found[0]) - len(found[0].lstrip("=( \t\n&"))
            # SQL stands in strings; nothing stands in comments.
            view = source.view("code-and-strings" if form == "sql" or "table " in found[0].lower() else "code")
            entity = next(iter(found.groups()), None) or ""
            if view[found.end() - 1] != " " and (site := _site(source, form, entity, start, found.end())):
                yield site


def _site(source: Source, form: Form, entity: str, start: int, matched_end: int) -> Site | None:
    head = source.text[start:matched_end]
    if form == "sql":
        text = source.view("code-and-strings")
        # The statement ends with the string that holds it.
        in_string = source.view("code")[start] == " "
        sql_end = statement_end(source.view("code"), start) if in_string else text.find(";", start) + 1
        return Site(form, entity, start, matched_end, sql_end or len(text))
    # Elsewhere, `GenerateAccessToken(user)` is a call.
    if form == "object" and not head.startswith("new") and source.language not in ("python", "go"):
        return None
    if head.startswith("class"):
        return _model_class(source, entity, start, matched_end)
    is_sql = head.lower().startswith("create ")
    code = source.view("code-and-strings" if is_sql else "code")
    opening = max(code.rfind(bracket, start, matched_end) for bracket in "({")
    end = closing(code, opening)
    if end is None:
        return Site(form, entity, start, opening, min(len(code), opening + 2000), is_closed=False)
    # A builder goes on in a chain of calls, and an object may have an initializer after its arguments.
    if form in ("token", "object") and re.match(r"\s*[.{]", code[end : end + 40]):
        end = statement_end(code, opening)
    return Site(form, entity, start, opening, end)


def _model_class(source: Source, entity: str, start: int, matched_end: int) -> Site | None:
    """Only a class that an ORM stores: others are as often a service, a client or a message."""
    code = source.view("code")
    if source.language == "python":
        end = block_end(code, start)
        is_stored = re.search(
            r"models\.Model|db\.Model|table ?= ?True|__tablename__|\bDocument\)|Column\(", code[start:end]
        )
    else:
        end = closing(code, code.find("{", matched_end - 1)) or len(code)
        is_stored = re.search(r"[@\[](?:Entity|Schema|Table)\b[^;]*$", code[max(start - 400, 0) : start])
    return Site("model", entity, start, start, end) if is_stored else None
