"""Turns a lesson into a rule. It starts as a red flag; a human promotes it."""

import re
from collections.abc import Set
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from leadtech_bmad_mcp.change.snapshots import WorkTree
from leadtech_bmad_mcp.checks.table import CHECKS
from leadtech_bmad_mcp.curation.inbox.file import pending_lessons
from leadtech_bmad_mcp.curation.lesson import Lesson, with_id
from leadtech_bmad_mcp.curation.shelving import entry_of_lesson, preview_entry
from leadtech_bmad_mcp.curation.triage.assessment import Assessor
from leadtech_bmad_mcp.curation.wording import checked_text, holds_secret
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.fields import ADVICE_WIDTH, read_fields, slug
from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.globs import expand_braces, glob_regex
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.project.writer import rewrite
from leadtech_bmad_mcp.rulebook.examples import failing_examples
from leadtech_bmad_mcp.rulebook.loading import load_rulebook
from leadtech_bmad_mcp.rulebook.validation import read_rule_file
from leadtech_bmad_mcp.story.markdown import read_outline
from leadtech_bmad_mcp.story.paths import is_file_name

_FEWEST_WORDS = 3
_SCRIPT_LANGUAGES = ["typescript", "tsx", "javascript"]


class RuleRequest(Struct, frozen=True):
    lesson: str
    """The id or title of an entry, the id of a lesson of the inbox, or the lesson itself in a sentence."""
    bad: list[str]
    good: list[str]
    pattern: str | None = None
    regex: str | None = None
    languages: list[str] | None = None
    id: str | None = None
    imports: list[str] = []
    """The packages and globs that may not be imported. Such a rule needs no snippets."""
    files: list[str] = []
    exclude: list[str] = []


class Draft(Struct, frozen=True):
    """A rule that holds its examples, and is not written yet."""

    id: str
    text: str
    examples: int


class NewRule(Struct, frozen=True):
    id: str
    path: str
    lesson: str
    examples: int


class _Dumper(yaml.SafeDumper):
    def represent_data(self, data: Any) -> yaml.Node:
        """Snippets keep their lines."""
        if isinstance(data, str) and "\n" in data:
            return self.represent_scalar("tag:yaml.org,2002:str", data, style="|")
        return super().represent_data(data)


def new_rule(project: Project, request: RuleRequest) -> NewRule:
    """Nothing is written unless the rule finds each bad snippet and no good one."""
    entry = _lesson(project, request.lesson)
    draft = draft_rule(entry, request)
    return NewRule(draft.id, str(write_rule(project, draft.id, draft.text)), entry.id, draft.examples)


def unmatched_globs(project: Project, globs: list[str]) -> list[str]:
    """Return the globs that name no file of the project. A mistyped one gives a rule that looks quiet in a replay."""
    paths = WorkTree(project).paths
    unmatched = []
    for glob in globs:
        regex = re.compile(glob_regex([glob]))
        if not any(map(regex.search, paths)):
            unmatched.append(glob)
    return unmatched


def draft_rule(entry: Entry, request: RuleRequest) -> Draft:
    rule_id = request.id or f"{slug(entry.domain)}.{_ascii_slug(entry.title)}"
    if request.imports:
        bad = request.bad or [_import_of(name) for name in request.imports]
        request = replace(request, bad=bad, good=request.good or [_import_of("an-allowed-package")])
    if not (request.bad and request.good):
        raise LeadtechError("A pattern or a regex needs a snippet to flag and one to pass. Give --bad and --good.")
    text = _rule_file(entry, rule_id, request)
    if holds_secret(text):
        raise LeadtechError(
            "The lesson or a snippet holds a secret, so nothing was written. Put a placeholder in its place."
        )
    rules, faults = read_rule_file(text.encode(), "the new rule", CHECKS, built_in=list)
    raise_all(fault.split(": ", 1)[-1] for fault in faults)
    raise_all(
        f"{failure.problem}, so nothing was written: {failure.example}" for failure in failing_examples(*rules[0])
    )
    return Draft(rule_id, text, len(request.bad) + len(request.good))


def write_rule(project: Project, rule_id: str, text: str) -> Path:
    """Write a draft's text among the team's rules, and return its path."""
    if rule_id in load_rulebook(project, CHECKS).rules:
        raise LeadtechError(f"There is a rule `{rule_id}` already. Choose another with --id.")
    folder = (project.rules_only or project.base / "rules") / yaml.safe_load(text)["domain"]
    path: Path = folder / f"{_ascii_slug(rule_id.split('.', 1)[-1])}.yaml"

    def create(existing: bytes) -> bytes:
        if existing:
            raise LeadtechError(f"{path} exists already. Choose another id with --id.")
        return text.encode()

    rewrite(path, create)
    return path


def free_rule_id(taken: Set[str], domain: str, words: str) -> str:
    """Return an id made of these words that is not taken."""
    wanted = f"{slug(domain)}.{_ascii_slug(words)}"
    rule_id = wanted
    number = 1
    while rule_id in taken:
        number += 1
        rule_id = f"{wanted}-{number}"
    return rule_id


def _import_of(name: str) -> str:
    """Return a line that imports a package, or a file that a glob names."""
    path = expand_braces(name)[0].replace("**/", "").replace("**", "").replace("*", "x").lstrip("/")
    is_file = is_file_name(path) and not name.startswith("@")
    if path.endswith("/"):
        path += "module"
    elif not is_file and (name.startswith("@") or "*" not in name):
        return f'import {{ name }} from "{path}"'
    return f'import {{ name }} from "@/{path}"'


def _lesson(project: Project, name: str) -> Entry:
    assessor = Assessor(project, pending_lessons(project))
    index = assessor.library.index
    lessons = [entry for entry in index.entries if entry.origin in ("knowledge", "memory", "standard")]
    for entry in lessons:
        if fold(name) in map(fold, _names(entry)):
            return entry
    accepted = entry_of_lesson(lessons, name)
    if accepted:
        return accepted
    in_file = [entry for entry in lessons if name == entry.source]
    if len(in_file) == 1:
        return in_file[0]
    pending = with_id(assessor.pending.values(), name)
    if len(pending) == 1:
        return _as_entry(assessor, pending[0], pending[0].id)
    if len(name.split()) >= _FEWEST_WORDS:
        text = checked_text("--lesson", name)
        return _as_entry(assessor, Lesson(proposal=text), shorten(text, ADVICE_WIDTH))
    close = [f"  {found.entry.id}" for found in index.nearest(name, 3, "knowledge")]
    problem = f"There is no lesson `{name}`. Give its id, or say it in a sentence."
    if close:
        problem += " The closest:"
    raise LeadtechError("\n".join([problem, *close]))


def _names(entry: Entry) -> tuple[str, ...]:
    return entry.id, entry.title, entry.advice, f"{entry.source}#{entry.id.partition('#')[2]}"


def _as_entry(assessor: Assessor, lesson: Lesson, link: str) -> Entry:
    """The entry that a lesson would become if it were accepted."""
    return replace(preview_entry(lesson, assessor.assess(lesson).new_entry_file), id=link)


def _rule_file(entry: Entry, rule_id: str, request: RuleRequest) -> str:
    reasons = (
        part.sentence
        for part in read_fields(read_outline(entry.text).prose)
        if part.label in vocabulary().reason_labels
    )
    rule = {
        "id": rule_id,
        "title": entry.title,
        "why": shorten(next(reasons, "") or entry.title, 400),
        "fix": entry.advice or entry.title,
        "lesson": entry.id,
        "match": _match(request),
        "examples": {"bad": request.bad, "good": request.good},
    }
    content = {"domain": slug(entry.domain), "red_flags": [rule]}
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)


def _match(request: RuleRequest) -> dict[str, Any]:
    languages = request.languages or (_SCRIPT_LANGUAGES if request.pattern else [])
    match: dict[str, Any] = {"languages": languages, "files": request.files, "exclude": request.exclude}
    if request.imports:
        sources = match.pop("files")
        match["imports"] = {"from": sources, "to": request.imports} if sources else {"to": request.imports}
    elif request.pattern:
        match["ast"] = {"pattern": request.pattern}
    else:
        match["regex"] = request.regex
    return {key: value for key, value in match.items() if value != []}


def _ascii_slug(text: str) -> str:
    return slug(fold(text).encode("ascii", "ignore").decode())
