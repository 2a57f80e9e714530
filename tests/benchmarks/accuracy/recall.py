"""How many of the faults that reviews and later fixes found get a red flag or a block that points at them."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from leadtech_bmad_mcp.gates.report import Report
from leadtech_bmad_mcp.project.errors import LeadtechError
from tests.benchmarks import peers
from tests.benchmarks.accuracy.labelled import clone_of, print_table, report_on, rows_of, share

LINES_APART = 3
PEER_SECONDS = "30"
# These faults belong to a whole file, so a finding of the rule made for them may point at any of its lines.
WHOLE_FILE_RULES = {
    "migration-graph": "backend.migration-graph",
    "schema-no-migration": "backend.schema-without-migration",
    "untested-module": "common.untested-module",
    "unwired": "common.unwired-code",
    "sibling-guard": "backend.unguarded-route",
    "non-atomic": "backend.non-atomic-writes",
}
# A finding on the same lines counts only if its rule is about this kind of fault. The other kinds take any rule.
RULE_WORDS = {
    "client-server": ["missing-route"],
    "dangling-reference": ["dangling-reference", "unknown-column", "missing-route"],
    "duplicate": ["copied-code", "duplicate"],
    "duplicate-definition": ["duplicate-definition"],
    "ignored-result": ["ignored-error", "unchecked", "dangling-task", "await"],
    "import-boundary": ["import", "code-in-", "code-on-", "forbidden-by-standards"],
    "swallowed-error": ["swallowed", "ignored-error"],
    "ticked-not-done": ["unbuilt-task", "ticked-task", "open-tasks", "unwired-code"],
    "undeclared-dependency": ["undeclared-dependency"],
    "undeclared-env": ["undeclared-env"],
} | {kind: [rule] for kind, rule in WHOLE_FILE_RULES.items()}
PEERS = {"fallow": peers.fallow_audit, "PrufGate": peers.prufgate_check}


def faults_caught(label_file, args):
    faults = rows_of(args, label_file)
    counts = {name: Counter() for name in ["Ours", *(PEERS if args.peers else ())]}
    for fault in faults:
        clone = clone_of(args, fault)
        report = report_of(clone, fault)
        found = [finding for finding in (*report.blocking_issues, *report.red_flags) if points_at(finding, fault)]
        counts["Ours"][fault["kind"]] += bool(found)
        if args.details:
            print_details(fault, found, report)
        for name, places in peers_places(clone, fault["commit"]).items() if args.peers else ():
            counts[name][fault["kind"]] += any(is_near(path, line, fault) for path, line in places)
    totals = Counter(fault["kind"] for fault in faults)
    rows = [[kind, total, *(count[kind] for count in counts.values())] for kind, total in totals.most_common()]
    rows.append(["All", len(faults), *(share(count.total(), len(faults)) for count in counts.values())])
    print_table(["Kind of fault", "Faults", *counts], rows)
    if args.peers:
        print("\nA peer's count is an upper bound: any of its findings on those lines counts, whatever it says.")


def report_of(clone, fault):
    """A commit that cannot be read, because the clone lacks one of its files, has no finding."""
    try:
        return report_on(clone, fault["commit"], fault["story"])
    except LeadtechError as error:
        print(f"{clone.name} {fault['commit'][:10]} counts as missed: {error}", file=sys.stderr)
        return Report("incomplete")


def print_details(fault, found, report):
    """For a miss, show what the gate said on those lines that does not count."""
    place = f"{fault['path']}:{fault['line']}"
    print("CAUGHT" if found else "missed", fault["kind"], fault["repo"], fault["commit"][:10], place, fault["note"])
    levels = {"flag": found} if found else {"other flag": report.red_flags, "note": report.notes}
    for level, findings in levels.items():
        near = found or [finding for finding in findings if is_near(finding.path, finding.line, fault)]
        for finding in near[:2]:
            print(f"    {level}: {finding.rule} {finding.place} {finding.message}")


def points_at(finding, fault):
    kind = fault["kind"]
    if not any(word in finding.rule for word in RULE_WORDS.get(kind, [""])):
        return False
    if finding.rule == WHOLE_FILE_RULES.get(kind):
        return finding.path == fault["path"]
    # A finding on a task is in the story, and names the file that lacks the work.
    if kind == "ticked-not-done" and fault["path"] in finding.message:
        return True
    return is_near(finding.path, finding.line, fault)


def is_near(path, line, fault):
    return path == fault["path"] and abs((line or 1) - int(fault["line"] or 1)) <= LINES_APART


def peers_places(clone, commit):
    """For each peer, the path and line of its findings. They need the commit checked out."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, clone.name)
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, folder], check=True)
        subprocess.run(["git", "checkout", "-q", commit], cwd=folder, capture_output=True)
        outputs = {name: output_of(command("HEAD^"), folder) for name, command in PEERS.items()}
    return {name: list(sarif_places(output)) for name, output in outputs.items()}


def output_of(command, folder):
    """A peer that does not end in time has found nothing."""
    return subprocess.run(
        ["timeout", PEER_SECONDS, *command, "--format", "sarif"], cwd=folder, capture_output=True
    ).stdout


def sarif_places(output):
    for run in json.loads(output or "{}").get("runs", []):
        for result in run.get("results", []):
            for location in result.get("locations", []):
                place = location["physicalLocation"]
                yield unquote(place["artifactLocation"]["uri"]), place.get("region", {}).get("startLine")
