"""A file of `$LEADTECH/knowledge/` as entries: one for each section, or one for a note on a single problem."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.fields import advice_of, keywords_of, known_label, plain, read_fields, scopes_of, slug
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.stack import TECHNOLOGIES, named_in
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.markdown import Heading, Outline, read_outline
from leadtech_bmad_mcp.story.paths import is_file_name, named_paths

_RISK_BUCKETS = {"risques", "risque", "risks", "risk", "red_flags", "red-flags", "anti-patterns", "pitfalls"}
_BUCKETS = {*_RISK_BUCKETS, "patterns", "pattern"}
_KIND_PREFIX = re.compile(r"(?i)(?:(?P<pattern>pattern)|risque|risk|anti-pattern)\s?:\s*+")
# A front matter with one of these describes a single problem.
_PROBLEM_KEYS = ("symptoms", "root_cause", "problem", "problem_type")
_SCOPE_KEYS = ("files", "globs", "paths", "applies_to")
_ALWAYS_KEYS = ("always", "always_apply", "alwaysapply")


def read_lessons(text: str, source: str) -> list[Entry]:
    """The lessons of a file. `source` is its path from the base: `knowledge/backend/risques/auth.md`."""
    outline = read_outline(text)
    shared = _file_facts(outline, source)
    headings = _below_title(outline)
    is_note = _is_note(outline, headings)
    if not is_note and not all(known_label(heading.title) for heading in headings):
        return [_entry(outline, heading, shared) for heading in _lesson_headings(headings, outline)]
    whole = _whole_file(outline, PurePosixPath(source).stem)
    if not outline.text(whole.body_start, whole.end).strip():
        return []
    if is_note:
        shared = _as_note(outline, shared)
    return [_entry(outline, whole, shared)]


def _file_facts(outline: Outline, source: str) -> Entry:
    """What a file's path and front matter say of each of its lessons."""
    path = PurePosixPath(*PurePosixPath(source).parts[1:])
    folders = [fold(folder) for folder in path.parent.parts]
    domains = [folder for folder in folders if folder not in _BUCKETS]
    domains.append(fold(outline.value("domain") or "common"))
    buckets = [*folders, fold(path.stem), fold(outline.value("bucket") or "")]
    named = {*_listed(outline, "stack"), *re.findall("[a-z0-9]+", fold(path.stem))}
    scopes = [outline.value(key) or "" for key in _SCOPE_KEYS]
    flags = [fold(outline.value(key) or "") for key in _ALWAYS_KEYS]
    return Entry(
        id=str(path.with_suffix("")),
        title="",
        text="",
        is_risk=not _RISK_BUCKETS.isdisjoint(buckets),
        domain=domains[0],
        source=source,
        tags=(path.stem, *_listed(outline, "tags")),
        stack=tuple(named & TECHNOLOGIES.keys()),
        task_types=_listed(outline, "applies_to"),
        globs=_globs(scopes),
        is_always=_says_always(scopes) or "true" in flags or "yes" in flags,
    )


def _as_note(outline: Outline, shared: Entry) -> Entry:
    """The front matter of a note is about its one lesson, which is a risk unless it is filed among the patterns."""
    described = tuple(outline.value(key) or "" for key in ("title", *_PROBLEM_KEYS))
    is_pattern = "patterns" in PurePosixPath(shared.source).parts
    return replace(shared, is_risk=not is_pattern, keywords=_listed(outline, "tags"), tags=shared.tags + described)


def _entry(outline: Outline, heading: Heading, shared: Entry) -> Entry:
    title, is_risk = plain(heading.title), shared.is_risk
    prefix = _KIND_PREFIX.match(title)
    if prefix:
        title, is_risk = title[prefix.end() :], not prefix["pattern"]
    end = _content_end(outline, heading)
    body = outline.text(heading.body_start, end)
    fields = read_fields(outline.prose[heading.body_start : end])
    return replace(
        shared,
        id=f"{shared.id}#{slug(title)}",
        title=title,
        text=body,
        advice=advice_of(fields),
        is_risk=is_risk,
        line=heading.start + 1,
        last_line=end,
        keywords=shared.keywords + keywords_of(fields),
        stack=tuple(sorted({*shared.stack, *named_in(title)})),
        mentions=tuple(sorted(named_in(body))),
        paths=tuple(named_paths(f"{title}\n{body}")),
        globs=_globs(scopes_of(fields)) or shared.globs,
        is_always=shared.is_always or _says_always(scopes_of(fields)),
    )


def _globs(scopes: list[str]) -> tuple[str, ...]:
    """Return the globs and the paths in lists such as `src/api/**, *.{sql,prisma}`."""
    # A list in the front matter was cut at each comma, inside braces too.
    listed = re.sub(r",\s+(?=[^{}]*+\})", ",", " ".join(scopes))
    words = [word.strip("`'\"") for word in re.findall(r"(?:\{[^{}]*+\}|[^\s,;])++", listed)]
    return tuple(word for word in words if re.search(r"\*|/$", word) or is_file_name(word))


def _says_always(scopes: list[str]) -> bool:
    return any(fold(scope).strip(" .*`") in ("always", "toujours") for scope in scopes)


def _listed(outline: Outline, key: str) -> tuple[str, ...]:
    words = (outline.value(key) or "").split(",")
    return tuple(fold(word.strip()) for word in words if word.strip())


def _content_end(outline: Outline, heading: Heading) -> int:
    """Where a section ends, without the rule and the anchor that lead to the next one."""
    end = outline.after_content(heading.body_start, heading.end)
    if end > heading.body_start and not plain(outline.lines[end - 1]):
        return outline.after_content(heading.body_start, end - 1)
    return end


def _below_title(outline: Outline) -> list[Heading]:
    """The headings other than the file's title, which is a first heading of level 1 that is alone at that level."""
    levels = [heading.level for heading in outline.headings]
    if levels.count(1) == 1 and levels[0] == 1:
        return outline.headings[1:]
    return outline.headings


def _is_note(outline: Outline, headings: list[Heading]) -> bool:
    """Whether a file tells of one problem: its front matter says so, or its main headings are Problem and Solution."""
    if any(outline.value(key) for key in _PROBLEM_KEYS):
        return True
    top_level = min((heading.level for heading in headings), default=0)
    titles = [heading.title for heading in headings if heading.level == top_level]
    if any(known_label(title) in vocabulary().problem_labels for title in titles):
        return True
    labels = [known_label(title.partition(":")[0]) for title in titles]
    problems = [label for label in labels if label in vocabulary().problem_labels]
    has_solution = any(label in vocabulary().advice_labels for label in labels)
    # `Problem: this` and `Problem: that` are two lessons.
    return has_solution and bool(problems) and len(set(problems)) == len(problems)


def _whole_file(outline: Outline, name: str) -> Heading:
    """A heading that spans the file: its title, or else one made from its front matter or its name."""
    start, end = outline.body_start, len(outline.lines)
    for first in outline.headings[:1]:
        is_title = len(_below_title(outline)) < len(outline.headings)
        if first.level == 1 and (is_title or not known_label(first.title)):
            return replace(first, end=end)
    return Heading(0, outline.value("title") or name, start, start, end, end)


def _lesson_headings(headings: list[Heading], outline: Outline) -> Iterator[Heading]:
    resume = 0
    for heading, following in zip(headings, [*headings[1:], None], strict=True):
        if heading.start < resume:
            continue
        is_bare = not outline.text(heading.body_start, heading.body_end).strip()
        # A heading with nothing but other lessons under it is a group of them.
        if is_bare and following and following.level > heading.level and not known_label(following.title):
            continue
        resume = heading.end
        if fold(heading.title) not in vocabulary().contents_headings:
            yield heading
