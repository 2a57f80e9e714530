"""How many red flags are worth acting on, by their labels.

ACT: a tech lead would ask for a change before merging. NOISE: the pattern is there and nobody would act, or the case is
borderline. WRONG: the message is false.
"""

from collections import Counter

from leadtech_bmad_mcp.project.text import word_set
from tests.benchmarks.accuracy.labelled import clone_of, print_table, report_on, rows_of, share

LABEL_NAMES = ("ACT", "NOISE", "WRONG")
RULES_BETWEEN_FILES = word_set(
    "common.dangling-reference common.duplicate-definition common.undeclared-dependency common.undeclared-env "
    "common.unwired-code common.import-cycle common.copied-code common.untested-module common.ignored-error "
    "backend.unguarded-route backend.missing-route backend.unknown-column backend.schema-without-migration "
    "backend.migration-graph backend.non-atomic-writes workflow.unbuilt-task"
)
OUTCOMES = ("red flag", "note", "gone")


def first_look(args):
    print_labels(rows_of(args, "first-look.tsv"))


def second_look(args):
    print_labels(rows_of(args, "second-look.tsv"))


def print_labels(rows):
    """Every sampled flag counts, as it was when the sample was drawn."""
    table = []
    for rule, total in Counter(row["rule"] for row in rows).most_common():
        labels = Counter(row["label"] for row in rows if row["rule"] == rule)
        table.append([f"`{rule}`", total, *(labels[name] for name in LABEL_NAMES)])
    table.append(shares("Between files", [row for row in rows if row["rule"] in RULES_BETWEEN_FILES]))
    table.append(shares("All", rows))
    print_table(["Rule", "Sampled", *LABEL_NAMES], table)


def shares(title, rows):
    labels = Counter(row["label"] for row in rows)
    return [title, len(rows), *(share(labels[name], len(rows)) for name in LABEL_NAMES)]


def good_flags_kept(args):
    """What today's gate makes of each labelled flag of the first release."""
    counts = Counter()
    for row in rows_of(args, "flags.tsv"):
        outcome = outcome_of(report_on(clone_of(args, row), row["commit"]), row)
        counts[row["label"], outcome] += 1
        if args.details:
            print(
                row["label"],
                outcome,
                row["rule"],
                clone_of(args, row).name,
                row["commit"][:10],
                f"{row['path']}:{row['line']}",
                row["reason"],
                sep="\t",
            )
    print_table(
        ["Label", *OUTCOMES], [[name, *(counts[name, outcome] for outcome in OUTCOMES)] for name in LABEL_NAMES]
    )


def outcome_of(report, row):
    def is_labelled(finding):
        return (finding.rule, finding.path or "", str(finding.line or "")) == (row["rule"], row["path"], row["line"])

    if any(map(is_labelled, [*report.blocking_issues, *report.red_flags])):
        return "red flag"
    return "note" if any(map(is_labelled, report.notes)) else "gone"
