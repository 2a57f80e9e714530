"""Where a change breaks the plain bans of some lines of the project's standards."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.roles import Role
from leadtech_bmad_mcp.checks.conventions.bans import Ban, BanReader
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.forbidding_lines import ForbiddingLine
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.globs import glob_regex
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.conditions import judge_patch
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import ImportsMatch, Match, Near
from leadtech_bmad_mcp.rulebook.subjects import Patch

_LONGEST_PLAIN_RULE = 200
_MOST_EXCEPTIONS = 3
# A bundler replaces these only where they are spelled out, so no wrapper can stand for them.
_FIXED_BY_BUILD = r"env\.(?:NODE_ENV|NEXT_RUNTIME|\w+_PUBLIC_)"
# Whoever silences the linter there knows of the ban.
_WEIGHED = Near("eslint-disable|biome-ignore|// ignore:|# noqa", 1, "anywhere")
_PLAIN_WORDS = frozenset(("any", "unknown", "string", "number", "enum", "await", "async", "default"))
# One file must do what the others may not, and its name says which.
_WRAPPER = re.compile(
    r"(?i)(?:^|[/._-])(?:env|config|settings|logger|client|prisma|db|instrumentation|theme|token|colou?r)s?[/._-]"
)


def of_named_bans(
    patch: Patch, mapped: MappedChange, folder: str, lines: list[tuple[str, ForbiddingLine]]
) -> Iterator[Hit]:
    """Return one hit for each banned name in each changed file of the folder. `lines` gives each line with its file."""
    reader = BanReader(mapped.after, _PLAIN_WORDS)
    hits: dict[tuple[str | None, str], Hit] = {}
    for source, line in lines:
        for ban in reader.bans_in(line.text):
            for hit in _breaches_of(patch, mapped, folder, ban, is_in_paragraph=len(line.text) > _LONGEST_PLAIN_RULE):
                hits.setdefault((hit.path, hit.text), replace(hit, detail=_quotation(source, line, hit.text)))
    return iter(hits.values())


def of_practice(
    patch: Patch, folder: str, source: str, line: ForbiddingLine, code: str, is_habit: bool
) -> Iterator[Hit]:
    """Yield the first new use in each file of the folder. It is a note in a file that broke the standard already."""
    match = Match(regex=code, within="code-and-strings", unless_near=_WEIGHED)
    seen = set()
    for _, hit in judge_patch((Detector("", match, ("source",), (code,), {}),), patch).hits:
        file = patch.change.by_path[hit.path or ""]
        if file.path not in seen and _is_bound(file.path, file.role, folder):
            seen.add(file.path)
            is_note = is_habit or compiled(code).search(file.before) is not None
            yield replace(hit, detail=_quotation(source, line, ""), note=is_note)


def _breaches_of(patch: Patch, mapped: MappedChange, folder: str, ban: Ban, is_in_paragraph: bool) -> Iterator[Hit]:
    detector = _detector(ban)
    hits = []
    for _, hit in judge_patch((detector,), patch).hits:
        if hit.path and _is_bound(hit.path, mapped.after.role(hit.path), folder):
            hits.append(hit)
    if not hits:
        return
    earlier_uses = _earlier_uses(mapped.before, folder, ban, detector)
    # A ban in a long paragraph often holds only for its subject, as other uses of the name then show.
    if is_in_paragraph and (earlier_uses or _is_own_function(mapped.after, ban)):
        return
    # A ban that many files break is not kept, or is narrower than it reads.
    is_habit = max(earlier_uses, len({hit.path for hit in hits})) > _MOST_EXCEPTIONS
    for hit in hits:
        is_note = is_habit or _did_so_before(patch, hit, detector)
        yield replace(hit, text=ban.callee or ban.imports[0], note=is_note)


def _did_so_before(patch: Patch, hit: Hit, detector: Detector) -> bool:
    file = patch.change.by_path.get(hit.path or "")
    if file is None or detector.match.regex is None:
        return False
    return compiled(detector.match.regex).search(file.before) is not None


def _is_bound(path: str, role: Role, folder: str) -> bool:
    return role == "product" and path.startswith(folder) and not _WRAPPER.search(path)


def _is_own_function(codebase: Codebase, ban: Ban) -> bool:
    """Tell whether the project defines what is banned, and so has some use for it."""
    name = ban.callee.partition(".")[0]
    definition = compiled(rf"\b(?:function|async|def|const|class|readonly) {re.escape(name)}\b")
    return bool(name) and any(definition.search(codebase.text(path) or "") for path in codebase.files_with(ban.callee))


def _detector(ban: Ban) -> Detector:
    if ban.imports:
        imports = ImportsMatch(ban.imports, ban.files, allow_types=True)
        match = Match(imports=imports)
        globs = {"from": ban.files, "to": imports.to_globs, "exclude": ban.exclude}
    else:
        ending = r"\b" if ban.callee == ban.pattern else r"\("
        use = rf"(?:^|[^\w.$\n]){re.escape(ban.callee)}{ending}"
        match = Match(regex=use, within="code", unless=_FIXED_BY_BUILD, unless_near=_WEIGHED)
        globs = {"files": ban.files, "exclude": ban.exclude}
    regexes = {key: glob_regex(listed) for key, listed in globs.items() if listed}
    return Detector("", match, ("source",), (re.escape(ban.callee),), regexes)


def _earlier_uses(codebase: Codebase, folder: str, ban: Ban, detector: Detector) -> int:
    """Count the product's files in the folder that did the same before the change."""
    needle = detector.match.regex or rf"(?:from|import) .*{re.escape(ban.imports[0])}\b"
    count = 0
    for path in codebase.files_with(ban.callee or ban.imports[0]):
        if _is_bound(path, codebase.role(path), folder) and detector.takes_file(path, ""):
            count += compiled(needle).search(codebase.text(path) or "") is not None
        if count > _MOST_EXCEPTIONS:
            break
    return count


def _quotation(source: str, line: ForbiddingLine, name: str) -> str:
    """Quote the line without its Markdown or, if it is long, the part that holds the name."""
    text = line.text.replace("**", "").strip(" \r-*|")
    if name and len(text) > _LONGEST_PLAIN_RULE:
        parts = re.split(r"(?<=[.;,]) | — | \(", text)
        text = next((part for part in reversed(parts) if f"`{name}" in part), text)
    text = shorten(text.removeprefix("and "), _LONGEST_PLAIN_RULE)
    return f'`{source}:{line.number}` says "{text}"'
