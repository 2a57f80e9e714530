"""The patch gate beside fallow, PrufGate, knip, ast-grep and Semgrep.

With all rules, `validate_patch` gives reminders too, as it does for an agent. With `--rules` and no story it gives none.
"""

import json
import re
import shutil
import statistics
import subprocess

from leadtech_bmad_mcp.project.cache import cache_folder
from tests.benchmarks import inputs, peers
from tests.benchmarks.bench import PEER_LIMIT, Server, command, peak_megabytes, side_by_side
from tests.harness import LEADTECH

CHECK = (LEADTECH, "check", "--format", "json")


def story_sized_change(bench):
    commit, files, lines = inputs.typical_commit(bench.repository)
    bench.note(f"the story-sized commit is {commit[:8]}, with {files} code files and {lines:,} added lines of code.")
    folder = inputs.clone(bench, "story", commit)
    inputs.settle(folder)
    _with_all_rules(bench, folder)
    inputs.git(folder, "reset", "-q", "--soft", "HEAD^")
    _with_the_same_rules(bench, folder)


def _with_all_rules(bench, folder):
    check = (*CHECK, "--base", "HEAD^")
    fallow = command(folder, *peers.fallow_audit("HEAD^"), limit=PEER_LIMIT)
    prufgate = command(folder, *peers.prufgate_check("HEAD^"), limit=PEER_LIMIT)
    with Server(folder) as server:
        validate_patch = server.tool("validate_patch", base="HEAD^")
        theirs, warm, cold = bench.beside_peer(7, fallow, validate_patch, command(folder, *check))
    bench.row("Warm `validate_patch`, all rules", warm, "fallow", theirs, faster=5, everywhere=2)
    bench.row("Cold `check`, all rules", cold, "fallow", theirs, faster=1.5)
    theirs, cold = bench.beside_peer(3, prufgate, command(folder, *check))
    bench.row("Cold `check`, all rules", cold, "PrufGate", theirs, faster=3)
    bench.amount("Its memory", peak_megabytes(folder, *check), "MB", under=80)


def _with_the_same_rules(bench, folder):
    rules = peers.our_rules(bench.scratch / "rules")
    ast_grep, semgrep = peers.ast_grep(bench.scratch, folder), peers.semgrep(bench.scratch, folder)
    with Server(folder, "--rules", rules) as server:
        theirs, ours = bench.beside_peer(30, ast_grep, server.tool("validate_patch"))
    bench.row("Warm `validate_patch`, the same 30 rules", ours, "ast-grep", theirs, faster=2)
    check = command(folder, *CHECK, "--staged", "--rules", rules)
    theirs = bench.beside_peer(1, semgrep)[0]
    bench.row("Cold `check`, the same 30 rules", side_by_side(7, check)[0], "Semgrep", theirs, faster=20)
    if theirs:
        _compare(bench, folder, check, "Semgrep", peers.semgrep_findings(semgrep()))
    _compare(bench, folder, check, "ast-grep", peers.ast_grep_findings(ast_grep()))


def first_run(bench):
    """With nothing known of the project. The rules have been read before, as `init` does."""
    folder = inputs.clone(bench, "first", inputs.typical_commit(bench.repository)[0])
    check = command(folder, *CHECK, "--base", "HEAD^")

    def check_without_map():
        shutil.rmtree(cache_folder() / "maps", ignore_errors=True)
        check()

    if not (folder / "package.json").exists():
        bench.note("left out of the row with knip, which needs a package.json at the top.")
        return
    # With no packages installed, knip skips the configuration files that need them, and ends with code 2.
    knip = command(folder, *peers.knip(), limit=PEER_LIMIT, codes=(0, 1, 2))
    theirs, ours = bench.beside_peer(1, knip, check_without_map)
    bench.row("The first `check`, with no map yet", ours, "knip", theirs, faster=1)


def large_change(bench):
    folder, files, lines = inputs.added_lines(bench, "large", 250_000)
    bench.note(f"the large change has {files:,} files and {lines:,} added lines.")
    check = command(folder, *CHECK, "--rules", peers.our_rules(bench.scratch / "rules"))
    ast_grep = peers.ast_grep(bench.scratch, folder)
    ours, theirs = side_by_side(3, check, ast_grep)
    bench.row("Cold `check` of 250,000 lines, the same 30 rules", ours, "ast-grep", theirs, faster=2)
    _compare(bench, folder, check, "ast-grep", peers.ast_grep_findings(ast_grep()))


def large_change_with_all_rules(bench):
    folder, _, _ = inputs.added_lines(bench, "large", 250_000)
    bench.amount("Memory of a first `check` of 250,000 lines", peak_megabytes(folder, *CHECK), "MB", under=400)
    bench.row("Cold `check` of 250,000 lines, all rules", side_by_side(1, command(folder, *CHECK))[0])
    with Server(folder) as server:
        bench.row("The same, by warm `validate_patch`", side_by_side(1, server.tool("validate_patch"))[0])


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


def _compare(bench, folder, ours, name, theirs):
    """Note whether the peer finds the same on the added lines, so that the times are for the same work."""
    added = set()
    for section in inputs.git(folder, "diff", "-U0", "HEAD").split("\n+++ b/")[1:]:
        path = section.partition("\n")[0].rstrip("\t")
        for start, count in re.findall(r"\n@@ \S+ \+(\d+)(?:,(\d+))? @@", section.partition("\ndiff --git")[0]):
            added |= {(path, line) for line in range(int(start), int(start) + int(count or 1))}
    found = peers.our_findings(ours())
    theirs = {finding for finding in theirs if finding[1:] in added}
    bench.note(f"on added lines we find {len(found)} and {name} {len(theirs)}; {len(found & theirs)} are the same.")
    for side, only in (("ours", found - theirs), (name, theirs - found)):
        for rule, path, line in sorted(only)[:2]:
            bench.note(f"  only {side}: {rule} at {path}:{line}")
