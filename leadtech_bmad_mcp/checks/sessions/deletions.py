"""Deleted expiries that no site shows."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.sessions.code import Code, pieces_of
from leadtech_bmad_mcp.checks.sessions.expiry import expiry_names, has_default_expiry, sets_expiry
from leadtech_bmad_mcp.checks.sessions.payload import payload_of
from leadtech_bmad_mcp.checks.sessions.purpose import purpose_of, purpose_of_fragment
from leadtech_bmad_mcp.checks.sessions.sites import find_models, find_sites
from leadtech_bmad_mcp.rulebook.hit import Hit

_CONTEXT = 3
"""The lines that a diff shows on each side of a change."""
# `expiresAt,`, `expires_at=end,` or a column's `expiresAt DateTime`.
_FIELD = re.compile(r"""\s+["']?(\w+)["']?(?:\s*[:=,]|\s+[A-Z]|$)""")


def lost_defaults(before: Code, after: Code) -> Iterator[Hit]:
    """Yield each model that keeps its expiry and loses the default, on which its inserts may have relied."""
    vocabulary = after.vocabulary
    had_default = set()
    for site in find_models(before):
        if has_default_expiry(payload_of(before, site).text, vocabulary):
            had_default.add(site.entity)
    if not had_default:
        return
    for site in find_models(after):
        model = payload_of(after, site).text
        if site.entity not in had_default or has_default_expiry(model, vocabulary):
            continue
        if sets_expiry(model, vocabulary) and purpose_of(after, site, model) != "other":
            detail = "its default is deleted, so each insert must set one"
            yield after.source.hit(site.start, site.end, detail, certain=False)


def lost_fields(before: Code, after: Code) -> Iterator[Hit]:
    """Yield each expiry that a diff deletes from a statement which starts above the lines that the diff shows."""
    vocabulary, old, file = after.vocabulary, before.source, after.source.file
    for hunk in file.hunks:
        added = after.source.lines(hunk.start + 1, hunk.end, "code-and-strings")
        if hunk.end > hunk.start and sets_expiry(added, vocabulary):
            return
    site_lines: set[int] = set()
    for code, start, _ in pieces_of(old, vocabulary):
        site_lines.update(old.line_at(start + site.start) for site in find_sites(code))
    for hunk in file.reverse.hunks:
        line = hunk.end
        is_judged = not site_lines.isdisjoint(range(line - _CONTEXT, line + _CONTEXT + 1))
        if hunk.end - hunk.start != 1 or is_judged:
            continue
        field = _FIELD.match(old.lines(line, line, "code-and-strings"))
        around = old.lines(line - _CONTEXT, line - 1) + old.lines(line + 1, line + _CONTEXT)
        if not field or not vocabulary.is_expiry(field[1]) or expiry_names(around, vocabulary):
            continue
        purpose = purpose_of_fragment(before, around)
        start, end = old.line_starts[line - 1], old.line_starts[line] - 1
        if purpose == "authentication":
            yield old.hit(start, end, f"`{field[1]}` is deleted")
        elif purpose == "unclear":
            yield old.hit(start, end, f"`{field[1]}` is deleted, if these are a session's fields", certain=False)
