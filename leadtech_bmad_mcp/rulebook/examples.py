"""Runs a rule's examples through the matchers that judge real changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from ast_grep_py import SgRoot

from leadtech_bmad_mcp.change.kinds import Classifier, Kind
from leadtech_bmad_mcp.change.languages import PARSED_LANGUAGES, sample_path
from leadtech_bmad_mcp.change.model import Change, compare_texts
from leadtech_bmad_mcp.change.snapshots import InMemory
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.conditions import judge_patch, judge_plan
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.model import Example, Rule
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch, Plan, Work

# A folder with nothing in it, so that examples do not depend on where they run.
_PROJECT = Project(Path(__file__).parent / "no-project")


@dataclass(frozen=True)
class ExampleFailure:
    rule: str
    source: str
    line: int
    problem: str
    example: str


def failing_examples(rule: Rule, detectors: Sequence[Detector]) -> Iterator[ExampleFailure]:
    cases = (("bad", rule.examples.bad, "is not found"), ("good", rule.examples.good, "is flagged"))
    for label, examples, outcome in cases if detectors else ():
        for number, example in enumerate(examples, 1):
            if _is_found(example, detectors) != (label == "bad"):
                shown = shorten(example.code or example.was or ", ".join(example.files), 100)
                yield ExampleFailure(rule.id, rule.source, rule.line, f"{label} example {number} {outcome}", shown)


def is_dead(rule: Rule, detectors: Sequence[Detector]) -> bool:
    """Some faulty patterns, such as `eval($a)`, are valid to ast-grep and match nothing."""
    return bool(rule.examples.bad) and not any(_is_found(example, detectors) for example in rule.examples.bad)


def _is_found(example: Example, detectors: Sequence[Detector]) -> bool:
    if example.path or example.files or example.story or example.base:
        return bool(judge_patch(tuple(detectors), _patch(example)).hits)
    languages = _languages_of(example, detectors)
    return any(_finds_snippet(example, detector, languages) for detector in detectors)


def _languages_of(example: Example, detectors: Sequence[Detector]) -> list[str]:
    """Of the languages that the rule names, those in which the snippet is valid; if none, all of them."""
    named = list(dict.fromkeys(name for detector in detectors for name in detector.match.languages))
    code = example.code or example.was or ""
    valid = [name for name in named if name in PARSED_LANGUAGES and not SgRoot(code, name).root().find(kind="ERROR")]
    usable = [name for name in named if name in valid or not valid or name not in PARSED_LANGUAGES]
    return usable or ["typescript", "python"]


def _finds_snippet(example: Example, detector: Detector, languages: list[str]) -> bool:
    """A snippet has no path, so it is tried whatever files the match names."""
    match = detector.match
    if match.plan:
        from leadtech_bmad_mcp.story.reader import read_story

        return bool(judge_plan((detector,), Plan(_PROJECT, read_story(example.code or ""))))
    if match.changed:
        paths = (example.code or "").split()
        return bool(judge_patch((detector,), _patch(Example(files=dict.fromkeys(paths, "")))).hits)
    if match.side == "removed" and example.was is None:
        example = Example(code="", was=example.code)
    anywhere = (replace(detector, kinds=get_args(Kind), globs={}),)
    return any(judge_patch(anywhere, _patch(replace(example, path=sample_path(name)))).hits for name in languages)


def _patch(example: Example) -> Patch:
    before, files = dict(example.base), dict(example.files)
    if example.path:
        files[example.path] = example.code
        before |= {} if example.was is None else {example.path: example.was}
    classifier = Classifier.of(_PROJECT, _PROJECT.config)
    changes = [compare_texts(path, classifier.kind(path), before.get(path), text) for path, text in files.items()]
    change = Change(changes, InMemory(before), InMemory(before | files), classifier)
    if not example.story:
        return Patch(_PROJECT, change)

    from leadtech_bmad_mcp.story.reader import read_story

    story = read_story(change.read(example.story) or "", example.story)
    earlier = read_story(before[example.story], example.story) if example.story in before else None
    claim = Claim(story, lambda: Work(change, True), True, earlier.status if earlier else None)
    return Patch(_PROJECT, change, [claim], claimed=True)
