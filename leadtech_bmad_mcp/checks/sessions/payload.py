"""The code that gives a site its fields: its own text, the variables that it passes whole, and what is set after it."""

import bisect
import re

from msgspec import Struct

from leadtech_bmad_mcp.change.brackets import closing, split_list
from leadtech_bmad_mcp.change.syntax import without
from leadtech_bmad_mcp.checks.sessions.code import REACH, Code
from leadtech_bmad_mcp.checks.sessions.expiry import NOTHING, expiry_names
from leadtech_bmad_mcp.checks.sessions.sites import Site

# The variable or function with which a value starts, inside any list or JSON. A keyword is neither.
_VALUE = r"\[?\s*(?:JSON\.stringify\(|json\.dumps\()?(?:await )?(?:this\.|self\.)?([A-Za-z_][\w.]*+)(?!\s*[=:]|['\"])"
_HOLDER = re.compile(r"(\w+)(?:: [^=]+)? :?= [^=(]*$")
_MADE_OR_LOADED = re.compile(r"[^=]*= (?:new \w*(?:Session|Token)|(?:await )?[\w.]+\.(?:create|find\w*|get\w*)\()")
# A docstring, or an index of Drizzle's that is left over.
_NO_FIELD = re.compile(r"""(?s)("{3}|'{3}).*?\1|\bindex\([^()\n]*\)\.on\([^()]*\)""")
_DURATION = re.compile(rf"(?s)(?!{NOTHING}$)\w[\w. *]*(?:\(.*\))?|\{{.*\.\.\..*")
_SQL_COLUMNS = re.compile(r"""[\s\\"`]*\(([^()]*)\)""")
# The parameters that follow the statement, and then its own values.
_SQL_VALUES = (r"""(?s)["'`]\s*,\s*[\[(](.*)[\])]""", r"(?is)\bvalues\s*\((.*)")
_OPTIONS = re.compile(r"(?i)(?!null$|.*alg)[\w.]+")
_MOST_NAMES = 20


class Payload(Struct, frozen=True):
    text: str
    is_partial: bool = False
    """Some of its fields come from code that is not in this file."""
    is_settled: bool = False
    """Its lifetime is an argument, its options come from elsewhere, or it saves what is judged where it is made."""


def payload_of(code: Code, site: Site) -> Payload:
    written = code.text[site.opening : site.end]
    if site.form == "insert":
        return _sql_payload(written)
    if site.form == "model":
        following = code.text[site.end : site.end + REACH]
        added = re.findall(rf"(?i)\balter table \S*\b{site.entity}\W+add\b[^;]*", following)
        fields = "\n".join([_NO_FIELD.sub("", written), *added, _set_afterwards(code, site)])
        return Payload(fields.replace('"', " "))

    arguments = code.arguments_at(site.opening)
    definitions, unseen = _trace(code, site, arguments)
    text = "\n".join([_without_read_only_keys(code, written), *definitions, _set_afterwards(code, site)])
    # A stored token may carry its own expiry.
    if "token" in site.entity.lower():
        text += "".join(f"\n{code.statement_at(position)}" for position in code.definitions.get("token", [])[:1])
    for name in sorted(expiry_names(text, code)):
        if _stays_empty(code, name):
            text += f"\n{name} = null"

    if site.form == "key":
        return Payload(text, is_settled=_key_expires(code, site, arguments))
    if site.form == "row":
        has_fields = re.search(r"[{=:]", text) is not None
        only_saves = not arguments or code.text.endswith("save", 0, site.opening)
        is_made = any(map(_MADE_OR_LOADED.match, definitions[:1]))
        return Payload(text, bool(unseen) or not has_fields, is_made or (only_saves and not has_fields))
    # Options follow a token's claims and key, or a cookie's name and value.
    options = [name for name in arguments[2:] if _OPTIONS.fullmatch(name) and name not in code.definitions]
    return Payload(text, bool(unseen), site.form != "object" and bool(options))


def _sql_payload(statement: str) -> Payload:
    """Return the columns of an INSERT, less those that it sets to NULL."""
    listed = _SQL_COLUMNS.match(statement)
    if not listed:
        return Payload(statement, is_partial=not re.match(r"(?i)\s*set\s+\W?\w+\W?\s*=", statement))
    columns = [column.strip(" \n\t\\\"'`+") for column in listed[1].split(",")]
    nulls = set()
    for pattern in _SQL_VALUES:
        found = re.search(pattern, statement)
        values = split_list(statement, *found.span(1)) if found else []
        if len(values) >= len(columns):
            given = zip(columns, values, strict=False)
            nulls = {column for column, (start, _) in given if re.match(r"(?i)(?:null|none)\b", statement[start:])}
            break
    return Payload(", ".join(column for column in columns if column not in nulls), is_partial="{" in listed[1])


def _leading_names(values: list[str]) -> list[str]:
    matches = [re.match(_VALUE, value) for value in values]
    return [found[1] for found in matches if found]


def _records_in(code: Code, text: str) -> list[str]:
    """Return the names that the text spreads or gives as a record, as in `...base`, `data: row` or `{ data }`."""
    key = code.words.pattern("record_keys")
    matches = re.findall(rf"(?:\.\.\.|\*\*|\b{key}\s*[:=]\s*){_VALUE}|[{{,]\s*({key})\s*[,}}]", text)
    return ["".join(groups) for groups in matches]


def _trace(code: Code, site: Site, arguments: list[str]) -> tuple[list[str], set[str]]:
    """Return the code that defines the records which a site passes on, and the names that this file does not define."""
    definitions, unseen = [], set()
    names = _leading_names(arguments) + _records_in(code, code.text[site.opening : site.end])
    for index, name in enumerate(names):
        if index >= _MOST_NAMES or name in names[:index] or (site.form != "key" and code.lists("not_records", [name])):
            continue
        position = _definition_of(code, site, name)
        if position is None:
            unseen.add(name)
            definitions += _puts(code, name, site.start - REACH, site.start)
            continue
        definition = code.statement_at(position)
        definitions += [definition, *_puts(code, name, max(position, site.start - REACH), site.start)]
        names += _leading_names([definition.partition("= ")[2]]) + _records_in(code, definition)
    return definitions, unseen


def _definition_of(code: Code, site: Site, name: str) -> int | None:
    """Return where the name is defined nearest above the site, unless that is inside another function."""
    positions = code.definitions.get(name)
    if not positions:
        return None
    position = positions[max(bisect.bisect_left(positions, site.start) - 1, 0)]
    return position if code.function_name_at(position) in ("", name, code.function_name_at(site.start)) else None


def _puts(code: Code, name: str, start: int, end: int) -> list[str]:
    """Return the statements between these positions that put something into a variable."""
    variable = re.escape(name)
    field = r"(?: as \w+\))?(?:\.\w+|\[[^\]\n]*\])+ ?=[^=]"
    put = re.compile(rf"\b{variable}(?:{field}|\.{code.words.pattern('setters')}\()|\bassign\({variable}\b")
    return [code.block_at(found.start()) for found in put.finditer(code.bare, max(start, 0), end)][:_MOST_NAMES]


def _set_afterwards(code: Code, site: Site) -> str:
    """Return what is put into the site's variable until that gets another value."""
    holder = _HOLDER.search(code.bare, max(code.line_start(site.start), site.start - 200), site.opening)
    if holder is None:
        return ""
    positions = code.definitions.get(holder[1], [])
    following = positions[bisect.bisect_left(positions, site.end) :][:1]
    return "".join(f"\n{put}" for put in _puts(code, holder[1], site.end, min([site.end + REACH, *following])))


def _without_read_only_keys(code: Code, written: str) -> str:
    """Return a call's text without the arguments that name fields and set none, such as Prisma's `select`."""
    keys = re.finditer(rf"\b{code.words.pattern('read_only_keys')}:\s*\{{", written)
    return without(written, [(key.start(), closing(written, key.end() - 1) or key.end()) for key in keys])


def _stays_empty(code: Code, name: str) -> bool:
    """Return whether a variable is set to nothing, and to nothing else."""
    positions = code.definitions.get(name, [])
    return len(positions) == 1 and re.fullmatch(rf"[^=]+= {NOTHING}", code.statement_at(positions[0])) is not None


def _key_expires(code: Code, site: Site, arguments: list[str]) -> bool:
    """Return whether a lifetime follows the value, or a call to `expire` follows for the same key."""
    after_value = arguments[2:]
    if after_value and code.text.endswith(".set", 0, site.opening) and _DURATION.fullmatch(after_value[0]):
        return True
    # Go's clients take a context first, and the lifetime last.
    if after_value and code.text.endswith(".Set", 0, site.opening) and _DURATION.fullmatch(after_value[-1]):
        return True
    key = re.escape("".join(arguments[:1]))
    expire = re.compile(rf"(?i)expire(?:at)?\(\s*(?:{key}|[^,)]*sess)")
    return expire.search(code.text, site.end, site.end + REACH) is not None
