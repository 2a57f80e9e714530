"""Finds every match of a detector in one text, new or not."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from leadtech_bmad_mcp.change.syntax import parse_snippet
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Context, Match
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.triggers import required_words

if TYPE_CHECKING:
    from ast_grep_py import Config, SgNode


def find_hits(detector: Detector, source: Source) -> list[Hit]:
    match = detector.match
    if match.when_file and not compiled(match.when_file).search(source.text):
        return []
    if match.when_package and not compiled(match.when_package).search(source.package_json):
        return []
    if match.unless_package and compiled(match.unless_package).search(source.package_json):
        return []
    if match.ast:
        hits = _syntax_hits(detector, source)
    elif match.regex:
        hits = _regex_hits(match, match.regex, source)
    else:
        assert detector.check
        hits = iter(detector.check.run(source))
    found = [_finish(match, hit) for hit in hits if not _excused(match, hit, source)]
    # This view needs a parse, so it is asked for last.
    if found and match.unless_file and compiled(match.unless_file).search(source.view("code-and-strings")):
        return []
    return [replace(hit, note=_is_note(match, hit, source)) for hit in found]


def ast_config(match: Match) -> "Config":
    config: Any = {"rule": match.ast, "constraints": match.constraints, "utils": match.utils}
    return config  # type: ignore[no-any-return]


def _syntax_hits(detector: Detector, source: Source) -> Iterator[Hit]:
    config = ast_config(detector.match)
    hits = [source.node_hit(node, _captured_subject(node)) for node in source.tree.find_all(config)]
    yield from hits
    # A syntax error can swallow a match, but a line that stands alone can still be read.
    if detector.triggers and not _needs_context(config):
        suspects = {source.line_at(found.start()) for found in compiled(detector.triggers[0]).finditer(source.text)}
        suspects -= {hit.line for hit in hits}
        if not suspects:
            return
        for line in sorted(suspects & source.broken_lines):
            yield from _hits_in_line(config, source, line, source.lines(line, line, "code-and-strings"))


def _hits_in_line(config: "Config", source: Source, line: int, text: str) -> Iterator[Hit]:
    start = source.line_starts[line - 1]
    for node in parse_snippet(text, source.language).find_all(config):
        span = node.range()
        in_code = source.view("code")[start + span.start.index] != " "
        if in_code and not node.find(kind="ERROR"):
            yield source.hit(start + span.start.index, start + span.end.index, _captured_subject(node))


def _captured_subject(node: "SgNode") -> str:
    subject = node.get_match("SUBJECT")
    if subject is None:
        return ""
    return f"`{shorten(subject.text(), 60)}`"


def _found_subject(match: Match, text: str) -> str:
    if match.subject is None:
        return ""
    subject = compiled(match.subject).search(text)
    if subject is None:
        return ""
    return f"`{subject[0]}`"


def _needs_context(rule: Any) -> bool:
    if isinstance(rule, dict):
        return any(key in ("inside", "follows", "precedes") or _needs_context(part) for key, part in rule.items())
    return isinstance(rule, list) and any(map(_needs_context, rule))


def _regex_hits(match: Match, regex: str, source: Source) -> Iterator[Hit]:
    """Yield at most one hit for each line.

    Its text is the whole line, since what a regex matches is often the same everywhere.
    """
    if match.within != "anywhere" and not _may_match(regex, source.text):
        return
    covered = 0
    for found in compiled(regex).finditer(source.view(match.within)):
        start, end = found.span()
        if start < covered:
            continue
        if found[0].strip():
            start = end - len(found[0].lstrip())
        hit = source.hit(start, end, _found_subject(match, found[0]))
        covered = source.line_starts[hit.last_line]
        secret = None
        if match.secret:
            secret = found.groupdict().get("secret") or hit.text.split("\n")[0]
        yield replace(hit, secret=secret, text=source.lines(hit.line or 1, hit.last_line))


def _may_match(regex: str, text: str) -> bool:
    """Return False only if no view of the text can match, so that it need not be parsed."""
    words = required_words(regex)
    folded = text.casefold()
    return not words or any(word in folded for word in words)


def _excused(match: Match, hit: Hit, source: Source) -> bool:
    if match.unless and compiled(match.unless).search(hit.text):
        return True
    near = match.unless_near
    if near and hit.line:
        around = source.lines(hit.line - near.lines, hit.last_line + near.lines, near.within)
        return compiled(near.regex).search(around) is not None
    return False


def _is_note(match: Match, hit: Hit, source: Source) -> bool:
    if hit.note or source.file.role in match.note_roles:
        return True
    matters = any(_stands_in(context, hit, source) for context in match.flag_when)
    is_harmless = any(_stands_in(context, hit, source) for context in match.note_when)
    if match.level == "note":
        return is_harmless or not matters
    return is_harmless and not matters


def _stands_in(context: Context, hit: Hit, source: Source) -> bool:
    if context.whole_file or hit.line is None:
        return source.holds(context.regex, context.within)
    around = source.lines(hit.line - context.lines, hit.last_line + context.lines, context.within)
    return compiled(context.regex).search(around) is not None


def _finish(match: Match, hit: Hit) -> Hit:
    secret = hit.secret
    if match.secret and secret is None:
        secret = ""
    return replace(hit, secret=secret, certain=hit.certain and match.certain)
