"""All the code that gives a stored session its fields: the call, what was built above it, what is set after it."""

import re

from ast_grep_py import SgNode
from msgspec import Struct

from leadtech_bmad_mcp.change import brackets
from leadtech_bmad_mcp.change.syntax import span_of, without
from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.checks.sessions.constructs import Call
from leadtech_bmad_mcp.checks.sessions.expiry import NOTHING, expiry_names
from leadtech_bmad_mcp.checks.sessions.handovers import is_handed_over, is_handed_over_afterwards
from leadtech_bmad_mcp.checks.sessions.sites import Site

# The variable or function with which a value starts, inside any list or JSON. A keyword is neither.
_LEADING_NAME = re.compile(
    r"\[?\s*(?:JSON\.stringify\(|json\.dumps\()?(?:await )?(?:this\.|self\.)?([A-Za-z_][\w.]*+)(?!\s*[=:])"
)
_CLASS_NAME = re.compile(r"[A-Z][a-z][\w.]*")
_MADE_OR_LOADED = re.compile(r"new \w*(?:Session|Token)|(?:await )?[\w.]+\.(?:create|find\w*|get\w*)\(")
# A docstring, or an index of Drizzle's that is left over.
_NO_FIELD = re.compile(r"""(?s)("{3}|'{3}).*?\1|\bindex\([^()\n]*\)\.on\([^()]*\)""")
_DURATION = re.compile(rf"(?s)(?!{NOTHING}$)\w[\w. *]*(?:\(.*\))?|\{{.*\.\.\..*")
_SQL_COLUMNS = re.compile(r"""[\s\\"`]*\(([^()]*)\)""")
_SQL_ASSIGNMENTS = re.compile(r"(?i)\s*set\s+\W?\w+\W?\s*=")
_SQL_VALUES = re.compile(r"(?is)\bvalues\s*\((.*)")
_SQL_PARAMETERS = re.compile(r"""(?s)["'`]\s*,\s*[\[(](.*)[\])]""")
_MOST_STEPS = 3
_MOST_NAMES = 20
_NEARBY = 1000


class Payload(Struct, frozen=True):
    text: str
    is_opaque: bool = False
    """Some of its fields come from code that is not in this file."""
    is_built_elsewhere: bool = False
    """It only saves an object, which is judged where it is made, or takes its options from another place."""
    has_lifetime: bool = False
    """It is a key that expires by an argument or a call, with no field that says so."""
    is_handed_over: bool = False
    """Its claims, row or key go through a call whose code is not read."""


def payload_of(code: Code, site: Site) -> Payload:
    written = code.text[site.opening : site.end]
    if site.form == "sql":
        return _sql_payload(written)
    if site.form == "model" or site.stored is None:
        fields = _NO_FIELD.sub("", written).replace('"', " ")
        return Payload("\n".join([fields, *_set_afterwards(code, site)]))
    return _call_payload(code, site, site.stored)


def _sql_payload(statement: str) -> Payload:
    """Return the columns of an INSERT, less those that it sets to NULL."""
    listed = _SQL_COLUMNS.match(statement)
    if not listed:
        return Payload(statement, is_opaque=not _SQL_ASSIGNMENTS.match(statement))
    columns = [column.strip(" \n\t\\\"'`+") for column in listed[1].split(",")]
    values = _sql_items(_SQL_PARAMETERS, statement)
    if len(values) != len(columns):
        values = _sql_items(_SQL_VALUES, statement)
    given = zip(columns, values, strict=False)
    nulls = {column for column, value in given if re.match(r"(?i)(?:null|none)\b", value)}
    return Payload(", ".join(column for column in columns if column not in nulls), is_opaque="{" in listed[1])


def _sql_items(pattern: re.Pattern[str], statement: str) -> list[str]:
    found = pattern.search(statement)
    if not found:
        return []
    return [statement[start:end] for start, end in brackets.split_list(statement, *found.span(1))]


def _call_payload(code: Code, site: Site, stored: SgNode) -> Payload:
    arguments = site.call.arguments if site.call else []
    claims = site.call.keyword_values("payload", "claims") if site.call and site.form == "token" else []
    trace = _Trace(code, site)
    trace.follow(stored, [*arguments, *claims], _MOST_STEPS)
    text = "\n".join([_written_fields(code, site, stored), *trace.parts, *_set_afterwards(code, site)])

    is_opaque, is_built_elsewhere = trace.is_opaque, trace.is_built_elsewhere
    if site.form == "row" and not re.search(r"[{=:]", text):
        # With no field in sight, it saves an object that exists, or it is a method that picks the fields itself.
        is_opaque = True
        is_built_elsewhere |= not arguments
    passes_only_names = not re.search(r"[({]", code.bare[site.opening + 1 : site.end])
    if is_opaque and passes_only_names and site.call and site.call.method == "save":
        is_built_elsewhere = True
    if site.form in ("token", "cookie") and _takes_options_from_elsewhere(code, site, arguments):
        is_built_elsewhere = True
    for name in sorted(expiry_names(text, code.vocabulary)):
        if _stays_empty(code, site, name):
            text += f"\n{name} = null"
    has_lifetime = site.form == "key" and site.call is not None and _key_expires(code, site.call)
    is_handed = trace.is_handed_over or is_handed_over_afterwards(code, site, _end_of_function(code, site))
    return Payload(text, is_opaque, is_built_elsewhere, has_lifetime, is_handed)


def _takes_options_from_elsewhere(code: Code, site: Site, arguments: list[SgNode]) -> bool:
    """Return whether what follows a token's claims and key, or a cookie's name and value, is made out of sight."""
    for argument in arguments[2:]:
        name = argument.text()
        if not re.fullmatch(r"[\w.]+", name) or re.search(r"(?i)alg|^null$", name):
            continue
        above, _ = code.assignments_to(name, site.start)
        if not above:
            return True
    return False


def _written_fields(code: Code, site: Site, stored: SgNode) -> str:
    """Return the site's text without the arguments that name fields and set none, such as Prisma's `select`."""
    read_only = []
    for field in code.fields(stored):
        if code.vocabulary.lists("read_only_keys", field.key) and field.value.kind() == "object":
            start, end = span_of(field.node)
            read_only.append((start - site.opening, end - site.opening))
    return without(code.text[site.opening : site.end], read_only)


def _set_afterwards(code: Code, site: Site) -> list[str]:
    """Return what is put into the site's variable until its function ends, or the variable gets another value."""
    holder = code.holder_of(site.call) if site.call else None
    name = holder.target if holder else site.entity
    if holder is None and site.form != "model":
        return []
    end = _end_of_function(code, site)
    _, following = code.assignments_to(name, site.end)
    if following:
        end = min(end, span_of(following.node)[0])
    return code.puts_into(name, site.end, end)


def _end_of_function(code: Code, site: Site) -> int:
    function = code.function_around(site.start)
    return span_of(function)[1] if function else len(code.text)


def _stays_empty(code: Code, site: Site, name: str) -> bool:
    """Return whether a variable is set to nothing shortly above the site, and to nothing else."""
    above, _ = code.assignments_to(name, site.start)
    nearby = [found for found in above if span_of(found.node)[0] >= site.start - _NEARBY]
    return len(nearby) == 1 and re.fullmatch(NOTHING, nearby[0].value.text()) is not None


def _key_expires(code: Code, call: Call) -> bool:
    """Return whether a lifetime follows the value, or a call to `expire` follows for the same key."""
    if call.method == "set" and _DURATION.fullmatch(call.argument_text(2)):
        return True
    # Go's clients take a context first, and the lifetime last.
    if call.method == "Set" and _DURATION.fullmatch(call.argument_text(3)):
        return True
    end = span_of(call.node)[1]
    for later in code.calls_between(end, end + _NEARBY):
        if not code.vocabulary.lists("key_expirers", later.method):
            continue
        key = _key_of(later)
        is_chained = span_of(later.node)[0] < end
        if is_chained or key == _key_of(call) or "sess" in key.lower():
            return True
    return False


def _key_of(call: Call) -> str:
    named = call.keyword_values("name")
    return named[0].text() if named else call.argument_text(0)


class _Trace:
    """Follows the names that a call passes on to the code that gives them their fields."""

    def __init__(self, code: Code, site: Site) -> None:
        self.code = code
        self.site = site
        self.parts: list[str] = []
        self.is_opaque = False
        self.is_built_elsewhere = False
        self.is_handed_over = False
        self._seen: set[str] = set()

    def follow(self, node: SgNode, values: list[SgNode], steps_left: int) -> None:
        """Add the definitions of what `node` spreads or gives as a record, and of those `values` that are records."""
        if not steps_left:
            return
        vocabulary = self.code.vocabulary
        names = []
        for field in self.code.fields(node):
            if not field.key or vocabulary.lists("record_keys", field.key):
                names.append(_leading_name(field.value))
        for value in values:
            name = _leading_name(value)
            is_plain_value = self.site.form != "key" and vocabulary.lists("not_records", name)
            if self._is_record_in_sight(name) or not (is_plain_value or _CLASS_NAME.fullmatch(value.text())):
                names.append(name)
        for name in filter(None, names):
            if name not in self._seen and len(self._seen) < _MOST_NAMES:
                self._seen.add(name)
                self._add_definition(name, steps_left)

    def _is_record_in_sight(self, name: str) -> bool:
        """Return whether a variable above holds an object that is written out, or the claims that the site signs."""
        site = self.site
        above, _ = self.code.assignments_to(name, site.start)
        is_claims = site.form == "token" and site.call is not None and site.call.argument_text(0) == name
        return bool(above) and (is_claims or above[-1].value.text().startswith(("{", "dict(")))

    def _add_definition(self, name: str, steps_left: int) -> None:
        code, site = self.code, self.site
        above, _ = code.assignments_to(name, site.start)
        function = code.source.outline.functions.get(name)
        if above:
            last = above[-1]
            if site.form == "row" and _MADE_OR_LOADED.match(last.value.text()):
                self.is_built_elsewhere = True
            self.parts += [code.text_of(last.node), *code.puts_into(name, span_of(last.node)[1], site.start)]
            if site.form != "key":
                self.is_handed_over |= is_handed_over(code, {name}, span_of(last.node)[1], site.start)
            self.follow(last.value, [last.value], steps_left - 1)
        elif function:
            self.parts.append(code.text_of(function))
        else:
            self.parts += code.puts_into(name, site.start - _NEARBY, site.start)
            # A key's lifetime is an argument of its own, whatever the value holds.
            self.is_opaque |= site.form != "key"


def _leading_name(value: SgNode) -> str:
    """Return the variable or function that a value starts with. It is empty for a literal."""
    text = value.text()
    found = _LEADING_NAME.match(text)
    if found is None or text.startswith(("'", '"'), found.end()):
        return ""
    return found[1]
