"""Chooses the findings with which the report opens."""

import itertools
import textwrap

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.snapshots import InMemory, Revision, source_text
from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.gates.report import Finding
from leadtech_bmad_mcp.pilot.outcomes import Outcome, State
from leadtech_bmad_mcp.pilot.replay import ReplayedCommit
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.rulebook.scan import scan_files
from leadtech_bmad_mcp.rulebook.secrets import redact

_SHOWN = 6
_LINES_OF_CODE = 5
_LINE_WIDTH = 200


class Catch(Struct, frozen=True):
    """A finding that the gate would have given at a commit."""

    commit: str
    date: str
    subject: str
    blocks: bool
    finding: Finding
    outcome: Outcome
    code: list[str] = []
    """The finding's line and the next few, or its excerpt alone."""


def best_catches(project: Project, policy: Policy, commits: list[ReplayedCommit], state: State) -> list[Catch]:
    """Return a few findings that ended in this state, of as many rules as possible."""
    catches = []
    for commit in commits:
        for blocks, findings in ((True, commit.blocking_issues), (False, commit.red_flags)):
            for finding in findings:
                outcome = commit.outcomes[finding.fingerprint]
                if outcome.state == state:
                    catches.append(Catch(commit.commit, commit.date, commit.subject, blocks, finding, outcome))
    by_rule: dict[str, list[Catch]] = {}
    for catch in sorted(catches, key=_rank):
        by_rule.setdefault(catch.finding.rule, []).append(catch)
    in_turns = itertools.chain.from_iterable(itertools.zip_longest(*by_rule.values()))
    shown = [catch for catch in in_turns if catch][:_SHOWN]
    return [replace(catch, code=_code(project, policy, catch)) for catch in shown]


def _code(project: Project, policy: Policy, catch: Catch) -> list[str]:
    """Return the lines to show. Of a file that is not source, or that may hold a secret, that is only the excerpt."""
    finding = catch.finding
    excerpt = finding.excerpt.splitlines()
    classifier = Classifier.of(project, policy.config, None)
    if not (finding.path and finding.line) or classifier.kind(finding.path) != "source":
        return excerpt
    files = Revision(project, catch.commit)
    file = FileChange(finding.path, "added", "source", source_text(files.read(finding.path) or b""))
    lines = file.after.split("\n")[finding.line - 1 :][:_LINES_OF_CODE]
    # The excerpt is not the file's line where the code was removed, or where a part of it is hidden.
    if not lines or lines[0].strip() != finding.excerpt:
        return excerpt
    # The whole rulebook is asked, since a secret stays one where its rule is switched off.
    scan = scan_files(policy.rulebook.detectors, Change([file], InMemory({}), files, classifier))
    if scan.gaps or file.kind != "source" or any(hit.secret is not None for _, hit in scan.hits):
        return excerpt
    passage = "\n".join(itertools.takewhile(str.strip, lines))
    passage = textwrap.dedent(redact(passage).expandtabs(4))
    return [printable(line[:_LINE_WIDTH]) for line in passage.split("\n")]


def _rank(catch: Catch) -> tuple[bool, bool, float]:
    """Code comes before stories, a block before a flag, and then the fault that stayed longest."""
    is_on_story = (catch.finding.path or "").endswith(".md")
    return is_on_story, not catch.blocks, -(catch.outcome.days or 0)
