"""The calls that are given a session's claims, row or key. Their code is not read, and may set its expiry."""

import re

from leadtech_bmad_mcp.change.syntax import span_of
from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.checks.sessions.constructs import Call
from leadtech_bmad_mcp.checks.sessions.sites import Site

_KEYWORD_OR_ADDRESS = re.compile(r"^(?:\w+\s*[:=]\s*)?&?")
_NAME_OR_CALL = re.compile(r"(?!dict\()(?:\*\*)?[\w.$]+(?:\(|$)")
_MOST_CALLS = 50
"""The bound keeps the work linear in a file with thousands of sites."""


def is_handed_over(code: Code, names: set[str], start: int, end: int) -> bool:
    """Return whether a call between these positions may change what one of the names holds."""
    return any(_may_change(code, call, names) for call in code.calls_between(start, end)[:_MOST_CALLS])


def is_handed_over_afterwards(code: Code, site: Site, end: int) -> bool:
    """Return whether a call between the site and `end` is given its key, or its row before that is saved."""
    if site.call is None:
        return False
    if site.form == "key":
        key = site.call.argument_text(0)
        above, _ = code.assignments_to(key, site.start)
        written = above[-1].value.text() if above else key
        return is_handed_over(code, {key, *re.findall(r"\w[\w.]*", written)}, site.end, end)
    holder = code.holder_of(site.call)
    if holder is None or site.form not in ("row", "object"):
        return False
    later = code.calls_between(site.end, end)[:_MOST_CALLS]
    saves = [span_of(call.node)[1] for call in later if code.vocabulary.lists("writes", call.method)]
    return is_handed_over(code, {holder.target}, site.end, max(saves, default=site.end))


def _may_change(code: Code, call: Call, names: set[str]) -> bool:
    vocabulary = code.vocabulary
    arguments = [_KEYWORD_OR_ADDRESS.sub("", argument.text()) for argument in call.arguments]
    is_its_method = re.sub(r"(?:\??\.|->)\w+!?$", "", call.callee) in names
    if not is_its_method and names.isdisjoint(arguments):
        return False
    if vocabulary.lists("mergers", call.method):
        # Fields that are written out in the call are read with the payload.
        return any(_NAME_OR_CALL.match(argument.text()) for argument in call.arguments if argument.text() not in names)
    if is_its_method and arguments and vocabulary.lists("setters", call.method):
        return False
    return not vocabulary.lists("writes", call.method) and not vocabulary.lists("readers", ".".join(call.names))
