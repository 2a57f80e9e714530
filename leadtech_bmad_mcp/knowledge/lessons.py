"""A file of `$LEADTECH/knowledge/` as entries, one for each section."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.fields import advice_of, keywords_of, known_label, plain, read_fields, slug
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.stack import TECHNOLOGIES, named_in
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story.markdown import Heading, Outline, read_outline
from leadtech_bmad_mcp.story.paths import named_paths

_RISK_BUCKETS = {"risques", "risque", "risks", "risk", "red_flags", "red-flags", "anti-patterns", "pitfalls"}
_BUCKETS = {*_RISK_BUCKETS, "patterns", "pattern"}
_KIND_PREFIX = re.compile(r"(?i)(?:(pattern)|risque|risk|anti-pattern)\s?:\s*+")


def read_lessons(text: str, source: str) -> list[Entry]:
    """`source` is the file's path from the base: `knowledge/backend/risques/auth.md`."""
    outline = read_outline(text)
    path = PurePosixPath(*PurePosixPath(source).parts[1:])
    folders = [fold(folder) for folder in path.parent.parts]
    domain = next((folder for folder in folders if folder not in _BUCKETS), fold(outline.value("domain") or "common"))
    in_risks = not _RISK_BUCKETS.isdisjoint([*folders, fold(path.stem), fold(outline.value("bucket") or "")])
    stack = {*_listed(outline, "stack"), *re.findall("[a-z0-9]+", fold(path.stem))} & TECHNOLOGIES.keys()
    tags = (path.stem, *_listed(outline, "tags"))
    entries = []
    for heading in _sections(outline, path.stem):
        title = plain(heading.title)
        prefix = _KIND_PREFIX.match(title)
        title = title[prefix.end() :] if prefix else title
        end = _content_end(outline, heading)
        body = outline.text(heading.body_start, end)
        fields = read_fields(outline.prose[heading.body_start : end])
        entries.append(
            Entry(
                id=f"{path.with_suffix('')}#{slug(title)}",
                title=title,
                text=body,
                advice=advice_of(fields),
                is_risk=not prefix[1] if prefix else in_risks,
                domain=domain,
                source=source,
                line=heading.start + 1,
                last_line=end,
                keywords=keywords_of(fields),
                tags=tags,
                stack=tuple(sorted(stack | named_in(title))),
                mentions=tuple(sorted(named_in(body))),
                paths=tuple(named_paths(f"{title}\n{body}")),
                task_types=_listed(outline, "applies_to"),
            )
        )
    return entries


def _listed(outline: Outline, key: str) -> tuple[str, ...]:
    return tuple(fold(word.strip()) for word in (outline.value(key) or "").split(",") if word.strip())


def _content_end(outline: Outline, heading: Heading) -> int:
    """Before the rule and the anchor that lead to the next section."""
    end = outline.after_content(heading.body_start, heading.end)
    if end > heading.body_start and not plain(outline.lines[end - 1]):
        return outline.after_content(heading.body_start, end - 1)
    return end


def _sections(outline: Outline, topic: str) -> list[Heading]:
    """The headings that each hold one lesson. A file with none is one lesson."""
    headings = outline.headings
    has_title = [heading.level for heading in headings].count(1) == 1 and headings[0].level == 1
    below = headings[1:] if has_title else headings
    if not all(known_label(heading.title) for heading in below):
        return list(_lessons_among(below, outline))
    start, end = outline.body_start, len(outline.lines)
    whole = headings[0] if has_title else Heading(0, outline.value("title") or topic, start, start, end, end)
    return [whole] if outline.text(whole.body_start, end).strip() else []


def _lessons_among(headings: list[Heading], outline: Outline) -> Iterator[Heading]:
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
