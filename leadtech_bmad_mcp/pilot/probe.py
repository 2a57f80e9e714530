"""Asks a rule about an old commit again, as if the commit had held a later version of its files."""

import functools
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct, field

from leadtech_bmad_mcp.change.commits import Commit
from leadtech_bmad_mcp.change.from_git import read_git, read_git_files
from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.change.revisions import empty_tree
from leadtech_bmad_mcp.change.snapshots import Revision, source_text
from leadtech_bmad_mcp.gates.baseline import Baselines
from leadtech_bmad_mcp.gates.claims import find_claims
from leadtech_bmad_mcp.pilot.timeline import Step, Timeline
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.conditions import judge_patch
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import essence
from leadtech_bmad_mcp.rulebook.scan import Detectors
from leadtech_bmad_mcp.rulebook.story_history import parse_story
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch, Work

START = -1
"""The position of the commit itself. Other positions are indexes of the steps after it."""


class Origin(Struct, frozen=True, dict=True):
    """A commit that has findings, and what later happened to its files."""

    project: Project
    classifier: Classifier
    timeline: Timeline
    parent: str | None
    commit: str

    @cached_property
    def _edits(self) -> dict[str, dict[int, str | None]]:
        return {}

    @cached_property
    def _later(self) -> dict[int, "Origin"]:
        return {}

    @cached_property
    def steps(self) -> list[Step]:
        return self.timeline.steps_after(self.commit)

    @cached_property
    def before(self) -> Revision:
        return Revision(self.project, self.parent or empty_tree(self.project.require_repository()))

    @cached_property
    def change(self) -> Change:
        return read_git(self.before, self.files_at(START), self.classifier, only=self.project.repository)

    @cached_property
    def claims(self) -> list[Claim]:
        return find_claims(self.change, Baselines(self.files_at(START)), None, base_given=False)

    @cached_property
    def added_code(self) -> dict[str, str]:
        """What the commit added to each file, without its layout."""
        return {file.path: essence(file.added_text) for file in self.change.files}

    def later(self, position: int) -> "Origin":
        """Return the commit at this position, from which code that it moved is followed."""
        if position not in self._later:
            step = self.steps[position]
            self._later[position] = replace(self, parent=step.parent, commit=step.commit.id)
        return self._later[position]

    def files_at(self, position: int) -> Revision:
        if position == START:
            return Revision(self.project, self.commit)
        return Revision(self.project, self.steps[position].commit.id)

    def edits(self, path: str) -> dict[int, str | None]:
        """Return the positions at which a file changed, each with its path afterwards. A deletion is the last."""
        if path not in self._edits:
            edits = self._edits[path] = {}
            current: str | None = path
            for position, step in enumerate(self.steps):
                if current in step.files:
                    current = edits[position] = step.files[current]
        return self._edits[path]

    def path_at(self, path: str, position: int) -> str:
        """Return the last path that a file had up to this position."""
        for edited, renamed in self.edits(path).items():
            if edited > position:
                break
            path = renamed or path
        return path

    def text_at(self, path: str, position: int) -> str:
        return source_text(self.files_at(position).read(self.path_at(path, position)) or b"")

    def change_until(self, position: int, start: Revision, paths: Iterable[str]) -> Change:
        """Return the change of these files, under their later names too, from `start` to this position."""
        repository = self.project.require_repository()
        git_paths = set()
        for path in paths:
            for name in (path, self.path_at(path, position)):
                located = self.project.locate(name)
                if located and located[0] == repository:
                    git_paths.add(located[1])
        return read_git_files(start, self.files_at(position), self.classifier, repository, sorted(git_paths))


class _LaterWork(Work, frozen=True):
    """A story's work in a later version. The commits of other stories that came in between are no part of it."""

    own_commits: list[Commit] = field(default_factory=list)

    @cached_property
    def commits(self) -> list[Commit]:
        return self.own_commits


class Probe(Struct, frozen=True):
    """One rule, asked about some files of one commit. It is asked once for each position."""

    origin: Origin
    detectors: Detectors
    paths: set[str]
    claims: list[Claim] = []
    _answers: dict[int, list[Hit] | None] = {}

    def hits(self, path: str, position: int) -> list[Hit] | None:
        """Return the rule's hits in the file that had this path at the start, or None if the rule cannot tell."""
        hits = self.all_hits(position)
        if hits is None:
            return None
        later_path = self.origin.path_at(path, position)
        return [hit for hit in hits if hit.path == later_path]

    def all_hits(self, position: int) -> list[Hit] | None:
        if position not in self._answers:
            try:
                self._answers[position] = self._ask(position)
            except LeadtechError:
                self._answers[position] = None
        return self._answers[position]

    def _ask(self, position: int) -> list[Hit] | None:
        change = self.origin.change_until(position, self.origin.before, self.paths)
        claims = [self._later_claim(claim, position) for claim in self.claims]
        hits = self._judge(change, claims)
        # A rule that is silent only because the story has another status has not been answered.
        as_claimed = []
        for later, claim in zip(claims, self.claims, strict=True):
            if later.story.status != claim.story.status:
                as_claimed.append(replace(later, story=replace(later.story, status=claim.story.status)))
        if as_claimed and hits is not None:
            places = {hit.path for hit in hits}
            if any(hit.path not in places for hit in self._judge(change, as_claimed) or []):
                return None
        return hits

    def _judge(self, change: Change, claims: list[Claim]) -> list[Hit] | None:
        scan = judge_patch(self.detectors, Patch(self.origin.project, change, claims))
        if change.gaps or change.large_data or scan.gaps:
            return None
        return [hit for _, hit in scan.hits]

    def _later_claim(self, claim: Claim, position: int) -> Claim:
        if position == START:
            return claim
        path = claim.story.path or ""
        story = parse_story(self.origin.text_at(path, position), self.origin.path_at(path, position))
        return replace(claim, story=story, find_work=functools.cache(lambda: self._later_work(claim, position)))

    def _later_work(self, claim: Claim, position: int) -> Work:
        """The files of the story's work, and the code of each later commit that edits the story."""
        origin, work = self.origin, claim.work
        paths = set(work.change.touched_paths)
        for edited in origin.edits(claim.story.path or ""):
            if edited <= position:
                files = origin.steps[edited].files
                paths.update(path for path in files if origin.classifier.kind(path) != "artefact")
        assert isinstance(work.change.before, Revision)
        change = origin.change_until(position, work.change.before, paths)
        return _LaterWork(change, work.baseline_known, work.history, work.is_on_branch, work.commits)
