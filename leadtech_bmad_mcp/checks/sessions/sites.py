"""The places where code stores a session, defines its table, or hands out a token or a cookie.

The rule lists how each form begins. Overrides are bound to a site's text, so its start and end must not move.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, get_args

from msgspec import Struct

from leadtech_bmad_mcp.change.brackets import closing
from leadtech_bmad_mcp.checks.sessions.code import REACH, Code
from leadtech_bmad_mcp.rulebook.regexes import compiled

Form = Literal["row", "object", "insert", "key", "model", "token", "signer", "cookie"]
"""A `token` is signed with a library's function, and a `signer` is a framework's service that is set up elsewhere."""

_MOST_ALIASES = 5
_CHAIN_OR_INITIALIZER = re.compile(r"\s*[.{]")
_DECORATORS_REACH = 400
_OWN_JWT = r"""\bjwt\b[\s}=]*(?:from |require\()["'](?:\.|[@~]/)"""


class Site(Struct, frozen=True):
    form: Form
    entity: str
    """The table, model, store or cookie, as it is spelt."""
    start: int
    opening: int
    """Where what is stored starts."""
    end: int
    is_cut: bool = False
    """It does not end within the lines that are shown."""


def find_sites(code: Code, forms: tuple[Form, ...] = get_args(Form)) -> Iterator[Site]:
    for form in forms:
        end = 0
        for found, entity in _beginnings(code, form):
            # This keeps the work linear where many brackets are left open.
            if found.start() < end:
                continue
            site = _site(code, form, entity, found)
            if site:
                end = site.end
                yield site


def _beginnings(code: Code, form: Form) -> list[tuple[re.Match[str], str]]:
    """Return each match of the form's list, in order, with the entity that it names."""
    words = code.words
    pattern = words.pattern(f"{form}_sites").replace("CLASS", f"({words.pattern('session_classes')})")
    named = compiled(pattern.replace("NAME", f"({words.pattern('session_names')})"))
    beginnings = [(found, next(filter(None, found.groups()), "")) for found in named.finditer(code.text)]
    if "NAME" in pattern:
        for alias, entity in islice(_aliases(code).items(), _MOST_ALIASES):
            matches = compiled(pattern.replace("NAME", alias)).finditer(code.text)
            beginnings += [(found, entity) for found in matches if alias in found[0]]
    return sorted(beginnings, key=lambda beginning: beginning[0].start())


def _aliases(code: Code) -> dict[str, str]:
    """Return the entity of each variable whose name does not tell it, such as a `repo` of sessions."""
    aliases = {}
    for pattern in code.words["aliases"]:
        for found in compiled(pattern).finditer(code.text):
            if code.lists("session_classes", [found["entity"]]):
                aliases[found["alias"]] = found["entity"]
    return aliases


def _site(code: Code, form: Form, entity: str, found: re.Match[str]) -> Site | None:
    head = found[0].lstrip("=([ \t\n&")
    start = found.end() - len(head)
    if form == "insert":
        return Site(form, entity, start, found.end(), _end_of_insert(code, start))
    # Only SQL stands in a string.
    is_sql = head.lower().split()[:2] == ["create", "table"]
    text = code.text if is_sql else code.bare
    if not text[start : found.end()].strip():
        return None
    # In other languages, `GenerateAccessToken(user)` is a call.
    if form == "object" and not head.startswith("new") and code.source.language not in ("python", "go"):
        return None
    if head == "sign(" and not code.source.holds(code.words.pattern("sign_imports"), "code-and-strings"):
        return None
    if head.startswith("class "):
        return _stored_class(code, entity, start, found.end() - 1)
    opening = max(text.rfind("(", start, found.end()), text.rfind("{", start, found.end()))
    if opening < 0:
        # Ruby needs no bracket.
        return Site(form, entity, start, start + head.rfind(" ") + 1, code.block_end(start))
    end = closing(text, opening)
    # The lines between a diff's hunks are blank.
    if end is None or (code.source.file.partial and "\n\n\n" in code.source.text[start:end]):
        return Site(form, entity, start, opening, end or min(opening + REACH, len(text)), is_cut=True)
    if form == "token" and _is_service(code, start, opening):
        form = "signer"
    if form in ("token", "object") and _CHAIN_OR_INITIALIZER.match(text, end):
        end = max(end, opening + len(code.statement_at(opening)))
    return Site(form, entity, start, opening, end)


def _is_service(code: Code, start: int, opening: int) -> bool:
    """Return whether a `jwt` is a member such as `app.jwt`, takes no key, or comes from a file of the project."""
    if not code.text.startswith("jwt.", start):
        return False
    is_own = code.source.holds(_OWN_JWT, "code-and-strings")
    return is_own or code.text.endswith(".", 0, start) or len(code.arguments_at(opening)) == 1


def _end_of_insert(code: Code, start: int) -> int:
    """Return the end of an INSERT. One in a string ends after the arguments that go with the string."""
    if code.bare[start] == " ":
        return start + len(code.statement_at(start))
    return code.text.find(";", start, start + REACH) + 1 or code.block_end(start)


def _stored_class(code: Code, entity: str, start: int, opening: int) -> Site | None:
    """Return a class that an ORM stores. Others are as often a service, a client or a message."""
    if code.source.language == "python":
        end = code.block_end(start)
        is_stored = code.words.regex("stored_classes").search(code.bare[start:end])
    else:
        end = closing(code.bare, opening) or code.block_end(start)
        decorators = code.bare[max(start - _DECORATORS_REACH, 0) : start].rpartition(";")[2]
        is_stored = code.words.regex("stored_decorators").search(decorators)
    return Site("model", entity, start, start, end) if is_stored else None
