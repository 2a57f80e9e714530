"""Follows a commit's findings through the later history, to see whether and when the team fixed them."""

import bisect
from collections.abc import Callable, Sequence

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import compare_texts
from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.gates.report import Finding
from leadtech_bmad_mcp.gates.summary import by_rule, by_rule_and_file
from leadtech_bmad_mcp.pilot.outcomes import Outcome, State
from leadtech_bmad_mcp.pilot.probe import START, Origin, Probe
from leadtech_bmad_mcp.pilot.survivors import survivors
from leadtech_bmad_mcp.pilot.timeline import Commit, Timeline
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.likeness import essence
from leadtech_bmad_mcp.rulebook.scan import Detectors

_SECONDS_A_DAY = 86_400
_COPIES_CHECK = ("copies.copied_code", "patch")


class _Ending(Struct, frozen=True):
    state: State
    commit: Commit | None = None


def follow_findings(
    project: Project, policy: Policy, timeline: Timeline, commit: Commit, findings: list[Finding]
) -> dict[str, Outcome]:
    """Return what became of each finding, by its fingerprint."""
    outcomes = {finding.fingerprint: Outcome("unknown") for finding in findings}
    if not findings or not timeline.has(commit.id):
        return outcomes
    classifier = Classifier.of(project, policy.config, None)
    origin = Origin(project, classifier, timeline, next(iter(commit.parents), None), commit.id)
    in_repository = [finding for finding in findings if _is_in_repository(project, finding)]
    for group in by_rule(in_repository):
        detectors = _detectors_of_code(policy, group[0].rule)
        if not detectors:
            continue
        try:
            endings = _endings(origin, detectors, group)
        except LeadtechError:
            continue  # git has lost a later version, so these stay unknown.
        for finding, ending in endings.items():
            outcomes[finding.fingerprint] = _outcome(commit, ending)
    return outcomes


def _is_in_repository(project: Project, finding: Finding) -> bool:
    located = project.locate(finding.path) if finding.path else None
    return located is not None and located[0] == project.repository


def _detectors_of_code(policy: Policy, rule: str) -> Detectors:
    """Return the rule's detectors, without those that ask only which files a commit touched."""
    detectors = []
    for detector in policy.detectors:
        if detector.rule == rule and (detector.check or not detector.match.changed):
            detectors.append(detector)
    return tuple(detectors)


def _outcome(found_in: Commit, ending: _Ending) -> Outcome:
    if ending.commit is None:
        return Outcome(ending.state)
    days = max(ending.commit.seconds - found_in.seconds, 0) / _SECONDS_A_DAY
    return Outcome(ending.state, ending.commit.id, ending.commit.subject, round(days, 2))


def _reads_one_file(detectors: Detectors) -> bool:
    return all(detector.reads_files and not detector.match.unless_reached for detector in detectors)


def _endings(origin: Origin, detectors: Detectors, findings: list[Finding]) -> dict[Finding, _Ending]:
    """Return how one rule's findings ended. Those that the rule does not find again at the start are left out."""
    if not origin.steps:
        return dict.fromkeys(findings, _Ending("open"))
    shared = None
    if not _reads_one_file(detectors):
        shared = _probe_across_files(origin, detectors, findings)
    endings = {}
    for group in by_rule_and_file(findings):
        path = group[0].path or ""
        if shared is None and not origin.edits(path):
            endings.update(dict.fromkeys(group, _Ending("open")))
            continue
        trail = _Trail(shared or Probe(origin, detectors, {path}), path)
        for finding, hit in _paired(trail.probe, group).items():
            endings[finding] = trail.ending(hit)
    return endings


def _probe_across_files(origin: Origin, detectors: Detectors, findings: list[Finding]) -> Probe:
    """Return a probe of the findings' own files or, where the rule needs more to find them, of the whole commit."""
    paths = {finding.path or "" for finding in findings}
    if any(origin.classifier.kind(path) == "artefact" for path in paths):
        claims = [claim for claim in origin.claims if claim.story.path in paths]
        return Probe(origin, detectors, set(origin.change.touched_paths), claims)
    probe = Probe(origin, detectors, paths)
    if len(_paired(probe, findings)) == len(findings):
        return probe
    return Probe(origin, detectors, set(origin.change.touched_paths), origin.claims)


def _paired(probe: Probe, findings: list[Finding]) -> dict[Finding, Hit]:
    """Return the hit from which each finding came."""
    by_place: dict[tuple[str | None, int | None], list[Hit]] = {}
    for hit in probe.all_hits(START) or []:
        by_place.setdefault((hit.path, hit.line), []).append(hit)
    pairs = {}
    for finding in findings:
        hits = by_place.get((finding.path, finding.line))
        if hits:
            named = [hit for hit in hits if finding.message.endswith(hit.detail)]
            pairs[finding] = (named or hits)[0]
    return pairs


class _Trail(Struct, frozen=True):
    """One rule's hits in one file, through the file's later versions."""

    probe: Probe
    path: str
    _survivors: dict[int, set[Hit] | None] = {}
    _code: dict[int, str] = {}

    @property
    def _is_story(self) -> bool:
        return any(claim.story.path == self.path for claim in self.probe.claims)

    def ending(self, hit: Hit) -> _Ending:
        origin = self.probe.origin
        edits = origin.edits(self.path)
        deletion = next((position for position, path in edits.items() if path is None), None)
        positions: Sequence[int] = range(len(origin.steps) if deletion is None else deletion)
        if _reads_one_file(self.probe.detectors):
            positions = [position for position in edits if position != deletion]

        if positions and not self._is_unchanged(hit, positions[-1]):
            position = _first(positions, lambda position: self._is_gone(hit, position))
            if position is not None:
                return self._ending_elsewhere(hit, position) or self._ending_by_edit(hit, position)
        if deletion is not None:
            return self._ending_elsewhere(hit, deletion) or _Ending("deleted", origin.steps[deletion].commit)
        if positions and hit not in (self._survivors_at(positions[-1]) or ()):
            return _Ending("unknown")
        return _Ending("open")

    def _is_unchanged(self, hit: Hit, position: int) -> bool:
        """Other code in its place may be an edit of it, or a new fault that came after its fix."""
        later_hits = self.probe.hits(self.path, position) or []
        return any(later.text == hit.text for later in later_hits) and not self._is_gone(hit, position)

    def _is_gone(self, hit: Hit, position: int) -> bool:
        kept = self._survivors_at(position)
        if kept is None or hit in kept:
            return False
        # A finding on removed code, such as a test, is gone only when that code is back.
        if hit.secret is None and not self._has_code(hit, START) and not self._is_story:
            return self._has_code(hit, position)
        return True

    def _has_code(self, hit: Hit, position: int) -> bool:
        if position not in self._code:
            self._code[position] = essence(self.probe.origin.text_at(self.path, position))
        return essence(hit.excerpt) in self._code[position]

    def _survivors_at(self, position: int) -> set[Hit] | None:
        if position not in self._survivors:
            self._survivors[position] = self._find_survivors(position)
        return self._survivors[position]

    def _find_survivors(self, position: int) -> set[Hit] | None:
        origin = self.probe.origin
        hits = self.probe.hits(self.path, START) or []
        later_hits = self.probe.hits(self.path, position)
        if later_hits is None:
            return None
        if not later_hits:
            return set()
        if [hit.text for hit in hits] == [hit.text for hit in later_hits]:
            return set(hits)
        texts = origin.text_at(self.path, START), origin.text_at(self.path, position)
        return survivors(hits, later_hits, compare_texts(self.path, origin.classifier.kind(self.path), *texts))

    def _ending_by_edit(self, hit: Hit, position: int) -> _Ending:
        """The rule is silent from this position on. That is a fix, unless it has another cause."""
        origin = self.probe.origin
        # The file went where the rule does not look, such as among the tests.
        if origin.classifier.role(origin.path_at(self.path, position)) != origin.classifier.role(self.path):
            return _Ending("unknown")
        # Copies that drift apart are no longer found, and that is the harm that the finding warned of.
        is_copy = any(detector.match.named_check == _COPIES_CHECK for detector in self.probe.detectors)
        if is_copy and self._has_code(hit, position):
            return _Ending("unknown")
        return _Ending("fixed", origin.steps[position].commit)

    def _ending_elsewhere(self, hit: Hit, position: int) -> _Ending | None:
        """Return how the hit ended in the file into which this step moved its code, or None if it was not moved."""
        if self._is_story or not hit.excerpt or position not in self.probe.origin.edits(self.path):
            return None
        left = self.probe.origin.path_at(self.path, position)
        later = self.probe.origin.later(position)
        code = essence(hit.excerpt)
        for path, added in later.added_code.items():
            if path == left or code not in added:
                continue
            probe = Probe(later, self.probe.detectors, {path})
            for moved in probe.hits(path, START) or []:
                if essence(moved.excerpt) == code:
                    return _Trail(probe, path).ending(moved)
        return None


def _first(positions: Sequence[int], holds: Callable[[int], bool]) -> int | None:
    """Return the position from which `holds` is true, or None if it is true for none that was tried.

    The strides double from the start, so the cost grows with the distance to that position and not with the history.
    """
    last = len(positions) - 1
    low, high = 0, 0
    while not holds(positions[high]):
        if high == last:
            return None
        low = high + 1
        high = min(2 * high + 1, last)
    return positions[bisect.bisect_left(positions, True, low, high, key=holds)]
