"""Runs a rule's examples through the matchers that judge real changes."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from ast_grep_py import SgRoot
from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Classifier, Kind
from leadtech_bmad_mcp.change.languages import PARSED_LANGUAGES, language_of, sample_path
from leadtech_bmad_mcp.change.model import Change, compare_texts
from leadtech_bmad_mcp.change.snapshots import InMemory
from leadtech_bmad_mcp.project.globs import expand_braces
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import fields_of, replace
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.conditions import judge_patch, judge_plan
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Example, ImportsMatch, Rule
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch, Plan, Work

# A folder with nothing in it, so that examples do not depend on where they run.
_PROJECT = Project(Path(__file__).parent / "no-project")


class ExampleFailure(Struct, frozen=True):
    rule: str
    source: str
    line: int
    problem: str
    example: str


def failing_examples(rule: Rule, detectors: Sequence[Detector]) -> Iterator[ExampleFailure]:
    if not detectors:
        return
    for label, examples in fields_of(rule.examples).items():
        for number, example in enumerate(examples, 1):
            problem = _problem(label, example, rule, detectors)
            if problem:
                shown = shorten(example.code or example.was or ", ".join(example.files), 100)
                yield ExampleFailure(rule.id, rule.source, rule.line, f"{label} example {number} {problem}", shown)


def is_dead(rule: Rule, detectors: Sequence[Detector]) -> bool:
    """Tells whether the rule finds none of its bad examples. `eval($a)` is valid to ast-grep, and matches nothing."""
    examples = [*rule.examples.bad, *rule.examples.note, *rule.examples.strict]
    return bool(examples) and not any(_hits(example, detectors) for example in examples)


def _problem(label: str, example: Example, rule: Rule, detectors: Sequence[Detector]) -> str | None:
    """Returns what is wrong with an example of the list `label`, or None if it holds."""
    if label == "good":
        return "is flagged" if _hits(example, detectors) else None
    hits = _hits(example, [detector for detector in detectors if not detector.match.strict])
    if label == "strict":
        if hits:
            return "is found without the strict form"
        hits = _hits(example, detectors)
    if not hits and example.code and not example.path and all(detector.match.changed for detector in detectors):
        return "is not found (for `changed`, a text is a list of paths; give code as `{files: {PATH: CODE}}`)"
    if not hits:
        return "is not found"
    only_notes = rule.level == "note" or all(hit.note for hit in hits)
    if label == "note" and not only_notes:
        return "is more than a note"
    if label == "bad" and only_notes and rule.examples.note:
        return "is only a note"
    return None


def _hits(example: Example, detectors: Sequence[Detector]) -> list[Hit]:
    if example.path or example.files or example.story or example.base:
        found = judge_patch(tuple(detectors), _patch(example)).hits
    else:
        languages = _languages_of(example, detectors)
        found = []
        for detector in detectors:
            found += _snippet_hits(example, detector, languages)
    return [hit for _, hit in found]


def _languages_of(example: Example, detectors: Sequence[Detector]) -> list[str]:
    """Returns those of the rule's languages in which the snippet is valid or, if there is none, all of them."""
    named = list(dict.fromkeys(name for detector in detectors for name in detector.match.languages))
    code = example.code or example.was or ""
    parsed = [name for name in named if name in PARSED_LANGUAGES]
    invalid = [name for name in parsed if SgRoot(code, name).root().find(kind="ERROR")]
    if invalid != parsed:
        return [name for name in named if name not in invalid]
    return named or ["typescript", "python"]


def _snippet_hits(example: Example, detector: Detector, languages: list[str]) -> list[tuple[str, Hit]]:
    """Return the hits in a snippet. It has no path, so it is tried whatever files the match names."""
    match = detector.match
    if match.plan:
        from leadtech_bmad_mcp.story.reader import read_story

        return judge_plan((detector,), Plan(_PROJECT, read_story(example.code or "")))
    if match.changed:
        paths = (example.code or "").split()
        return judge_patch((detector,), _patch(Example(files=dict.fromkeys(paths, "")))).hits
    if match.imports:
        return _import_hits(example, detector, match.imports, languages)
    if match.side == "removed" and example.was is None:
        example = Example(code="", was=example.code)
    anywhere = replace(detector, kinds=get_args(Kind), globs={})
    for language in languages:
        hits = judge_patch((anywhere,), _patch(replace(example, path=sample_path(language)))).hits
        if hits:
            return hits
    return []


def _import_hits(
    example: Example, detector: Detector, wanted: ImportsMatch, languages: list[str]
) -> list[tuple[str, Hit]]:
    """Return the hits in a snippet that is placed in the first folder of `from`, where its relative imports start."""
    globs = wanted.from_ or ["src/"]
    folder = expand_braces(globs[0])[0].replace("**", "").replace("*", "x")
    folder = posixpath.normpath(folder).lstrip("/")
    if language_of(folder):
        folder = posixpath.dirname(folder)
    targets = {key: regex for key, regex in detector.globs.items() if key == "to"}
    anywhere = replace(detector, kinds=get_args(Kind), globs=targets)
    for language in [*languages, "tsx", "dart"]:
        path = posixpath.join(folder, posixpath.basename(sample_path(language)))
        hits = judge_patch((anywhere,), _patch(replace(example, path=path))).hits
        if hits:
            return hits
    return []


def _patch(example: Example) -> Patch:
    before, files = dict(example.base), dict(example.files)
    if example.path:
        files[example.path] = example.code
        if example.was is not None:
            before[example.path] = example.was
    classifier = Classifier.of(_PROJECT, _PROJECT.config)
    changes = [compare_texts(path, classifier.kind(path), before.get(path), text) for path, text in files.items()]
    change = Change(changes, InMemory(before), InMemory(before | files), classifier)
    if not example.story:
        return Patch(_PROJECT, change)

    from leadtech_bmad_mcp.story.reader import read_story

    story = read_story(change.read(example.story) or "", example.story)
    earlier = read_story(before[example.story], example.story) if example.story in before else None
    claim = Claim(story, lambda: Work(change, True), True, earlier.status if earlier else None)
    return Patch(_PROJECT, change, [claim], claimed=True, gives_record=False)
