"""Draws a seeded sample of the red flags in some projects' histories, as a label file whose labels are empty.

.venv/bin/python -m tests.benchmarks.accuracy.sample CLONE ... [--rules ID ...] > sample.tsv

Each rule is drawn in proportion to the square root of its hits, so that rare rules are seen too.
"""

import argparse
import functools
import math
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.policy import load_policy
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import git
from leadtech_bmad_mcp.project.parallel import parallel_map
from leadtech_bmad_mcp.project.project import open_project

COLUMNS = ["repo", "commit", "rule", "path", "line", "label", "reason", "message"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--rules", nargs="+", metavar="ID", help="default: all")
    parser.add_argument("--commits", type=int, default=200, help="how many to draw from each project")
    parser.add_argument("--size", type=int, default=150)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rows = [row for clone in args.clones for row in flags_of(clone, args.commits, args.seed)]
    rows = [row for row in rows if not args.rules or row["rule"] in args.rules]
    print(*COLUMNS, sep="\t")
    for row in drawn(rows, args.size, args.seed):
        print(*(row.get(column) or "" for column in COLUMNS), sep="\t")


def flags_of(clone, most_commits, seed):
    """Return a row for each block and red flag in a seeded sample of the project's commits."""
    project = open_project(clone)
    commits = git(clone, "rev-list", "--no-merges", "HEAD").split()
    chosen = set(random.Random(seed).sample(commits, min(most_commits, len(commits))))
    commits = [commit for commit in commits if commit in chosen]
    judge = functools.partial(flags_in_commit, project, load_policy(project))
    return [row for rows in parallel_map(judge, commits, batch=8) for row in rows]


def flags_in_commit(project, policy, commit):
    try:
        report = validate_patch(project, Selection(commit=commit), policy=policy)
    except LeadtechError as error:
        print(f"{project.name} {commit[:10]} is left out: {error}", file=sys.stderr)
        return []
    findings = [*report.blocking_issues, *report.red_flags]
    return [{"repo": project.name, "commit": commit, **vars(finding)} for finding in findings]


def drawn(rows, size, seed):
    hits = defaultdict(list)
    for row in rows:
        hits[row["rule"]].append(row)
    chance = random.Random(seed)
    for rule, count in sorted(sample_sizes(hits, size).items()):
        print(f"{rule}: {count} of {len(hits[rule])}", file=sys.stderr)
        yield from chance.sample(hits[rule], count)


def sample_sizes(hits, size):
    """Each place goes to the rule that is furthest below its share and still has hits to draw."""
    sizes = Counter()
    for _ in range(min(size, sum(map(len, hits.values())))):
        open_rules = [rule for rule in sorted(hits) if sizes[rule] < len(hits[rule])]
        sizes[max(open_rules, key=lambda rule: math.sqrt(len(hits[rule])) / (sizes[rule] + 0.5))] += 1
    return sizes


if __name__ == "__main__":
    main()
