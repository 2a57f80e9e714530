"""Gives each published accuracy figure, from clones of the projects and the label files. The clones are only read.

.venv/bin/python -m tests.benchmarks.accuracy CLONES [--only PART ...]

CLONES is a folder with one clone for each project, under the repository's name. Every label is model-labelled.
"""

import argparse
from functools import partial
from pathlib import Path

from tests.benchmarks.accuracy import flags, harvest, plans, recall, recurring

PARTS = {
    "recall": partial(recall.faults_caught, "review-faults.tsv"),
    "more-recall": partial(recall.faults_caught, "more-faults.tsv"),
    "first-recall": partial(recall.faults_caught, "first-look-faults.tsv"),
    "kept": flags.good_flags_kept,
    "precision": flags.first_look,
    "second-look": flags.second_look,
    "plans": plans.stories_stopped,
    "recurring": recurring.faults_recalled,
    "reminders": recurring.reminders_on_topic,
    "findings": harvest.findings_read,
    "lessons": harvest.lessons_accepted,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--labels", type=Path, help="a label file to use in place of the part's own")
    parser.add_argument(
        "--where", nargs="+", default=[], metavar="VALUE", help="only the rows with such a kind or rule"
    )
    parser.add_argument("--peers", action="store_true", help="run fallow and PrufGate on the faults too")
    parser.add_argument("--details", action="store_true", help="print a line for each label")
    args = parser.parse_args()
    for part in args.only:
        PARTS[part](args)
        print()


main()
