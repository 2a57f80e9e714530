"""The patch gate beside ast-grep, Semgrep and vibeguard."""

import json
import re
import statistics
import subprocess

from tests.benchmarks import inputs, peers
from tests.benchmarks.bench import Server, command, peak_megabytes, side_by_side
from tests.harness import LEADTECH


def small_change(bench):
    commit, files, lines = inputs.typical_commit(bench.repository)
    folder = inputs.clone(bench, "small", commit)
    inputs.stage_commit(folder, commit)
    inputs.settle(folder)
    bench.notes.append(f"Small change: commit {commit[:8]}, {files} code files, {lines:,} added lines of code.")
    rules = peers.our_rules(bench.scratch / "rules")
    ast_grep, semgrep = peers.ast_grep(bench.scratch, folder), peers.semgrep(bench.scratch, folder)

    with Server(folder, "--rules", rules) as same, Server(folder) as built_in:
        ours, everything, theirs = side_by_side(
            60, same.tool("validate_patch"), built_in.tool("validate_patch"), ast_grep
        )
        by_text = side_by_side(30, built_in.tool("validate_patch", diff_text=inputs.git(folder, "diff", "HEAD")))[0]
    bench.row("Warm `validate_patch`, same rules", ours, "ast-grep", theirs, faster=2)
    bench.row("Warm `validate_patch`, all built-in rules", everything)
    bench.row("The same, from `diff_text`", by_text)

    story = bench.scratch / "story.md"
    story.write_text(inputs.Writer(bench).story(15_000))
    check = (LEADTECH, "check", "--staged", "--format", "json")
    with_rules = command(folder, *check, "--rules", rules)
    ours, with_story, theirs = side_by_side(
        7, with_rules, command(folder, *check, "--rules", rules, "--story", story), semgrep
    )
    bench.row("Cold `check --staged`, same rules", ours, "Semgrep", theirs, faster=20)
    bench.row("The same, with a story", with_story, "Semgrep", theirs, faster=10)
    ours, theirs = side_by_side(
        9, command(folder, *check), command(folder, peers.program("vibeguard"), "gate", "--diff", "--json")
    )
    bench.row("Cold `check --staged`, all built-in rules", ours, "vibeguard", theirs, faster=5)
    bench.amount("Its memory", peak_megabytes(folder, *check), "MB", under=80)
    _compare(bench, folder, with_rules, ast_grep, semgrep)


def large_change(bench):
    folder, files, lines = inputs.added_lines(bench, "large", 250_000)
    bench.notes.append(f"Large change: {files:,} files, {lines:,} added lines.")
    check = (LEADTECH, "check", "--format", "json")
    same = (*check, "--rules", peers.our_rules(bench.scratch / "rules"))
    ast_grep, semgrep = peers.ast_grep(bench.scratch, folder), peers.semgrep(bench.scratch, folder)
    ours, everything, theirs = side_by_side(5, command(folder, *same), command(folder, *check), ast_grep)
    bench.row("Cold `check`, 250,000 lines, same rules", ours, "ast-grep", theirs, faster=2)
    bench.row("The same", ours, "Semgrep", side_by_side(1, semgrep)[0], faster=30)
    bench.row("The same, all built-in rules", everything)
    bench.amount("Its memory", peak_megabytes(folder, *check), "MB", under=400)
    with Server(folder) as server:
        bench.row("The same, by warm `validate_patch`", side_by_side(3, server.tool("validate_patch"))[0])
    _compare(bench, folder, command(folder, *same), ast_grep, semgrep)


def replay(bench):
    """Against the server on every one of the same commits, each staged in turn."""
    folder = inputs.clone(bench, "replay")
    run = command(folder, LEADTECH, "replay", "--limit", "500", "--format", "json")
    commits = [commit["commit"] for commit in json.loads(run())["commits"]]
    total = side_by_side(1, run)[0]
    times = []
    with Server(folder) as server:
        for commit in commits:
            try:
                inputs.stage_commit(folder, commit)
            except subprocess.CalledProcessError:
                continue  # The first commit, or one that git cannot read. Leaving it out favours the server.
            call = {"name": "validate_patch", "arguments": {"staged": True}}
            times += side_by_side(1, lambda call=call: server.request("tools/call", call))
    bench.row(
        f"`replay` of {len(commits)} commits, per commit",
        total / len(commits),
        "warm `validate_patch`",
        statistics.mean(times),
        faster=1,
    )


def _compare(bench, folder, ours, ast_grep, semgrep):
    added = set()
    for section in inputs.git(folder, "diff", "-U0", "HEAD").split("\n+++ b/")[1:]:
        path = section.partition("\n")[0].rstrip("\t")
        for start, count in re.findall(r"\n@@ \S+ \+(\d+)(?:,(\d+))? @@", section.partition("\ndiff --git")[0]):
            added |= {(path, line) for line in range(int(start), int(start) + int(count or 1))}
    found = peers.our_findings(ours())
    for name, theirs in (
        ("ast-grep", peers.ast_grep_findings(ast_grep())),
        ("Semgrep", peers.semgrep_findings(semgrep())),
    ):
        theirs = {finding for finding in theirs if finding[1:] in added}
        bench.notes.append(
            f"  On added lines we find {len(found)} and {name} {len(theirs)}; {len(found & theirs)} are the same."
        )
        for side, only in (("ours", found - theirs), (name, theirs - found)):
            bench.notes += [f"    only {side}: {rule} at {path}:{line}" for rule, path, line in sorted(only)[:4]]
