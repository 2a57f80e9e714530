"""Draws a seeded sample of the reminders that some projects' stories get, as a label file whose labels are empty.

.venv/bin/python -m tests.benchmarks.accuracy.reminder_sample CLONE ... > reminders.tsv

Each story is judged as the project stood at its implementation. Label a reminder ON if a tech lead who read the change
to its file would think it worth bringing up there, and OFF otherwise. `added` shows the added lines that have most in
common with it, and `git show COMMIT:PATH` the whole file.
"""

import argparse
import random
import re
import sys
from pathlib import Path

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.knowledge.faults import fault_kinds
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import open_project
from leadtech_bmad_mcp.project.text import read_text, shorten
from leadtech_bmad_mcp.story.reader import read_story
from tests.benchmarks.accuracy.moments import git, go_to_implementation, judge, scratch_copy

COLUMNS = ["repo", "commit", "story", "path", "label", "reason", "title", "advice", "source", "added"]
LINES_SHOWN = 4


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--size", type=int, default=50)
    parser.add_argument("--stories", type=int, default=6, help="how many to judge in each project")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    rows = []
    for clone in args.clones:
        stories = finished_stories(clone.resolve())
        drawn = chance.sample(stories, min(args.stories, len(stories)))
        with scratch_copy(clone.resolve()) as folder:
            found = [row for story in drawn for row in rows_of_story(folder, story)]
        print(f"{clone.name}: {len(found)} reminders for {len(drawn)} stories", file=sys.stderr)
        rows += found
    print(*COLUMNS, sep="\t")
    for row in sorted(chance.sample(rows, min(args.size, len(rows)))):
        print(*(" ".join(cell.split()) for cell in row), sep="\t")


def finished_stories(clone):
    project = open_project(clone)
    classifier = Classifier.of(project, project.config)
    paths = filter(classifier.is_artefact, git(clone, "ls-files", "-z").split("\0"))
    paths = [path for path in paths if path.endswith(".md")]
    stories = (read_story(read_text(clone / path), path) for path in paths if (clone / path).is_file())
    return [story.path for story in stories if story.is_story and story.status in ("review", "done")]


def rows_of_story(folder, story):
    commit = go_to_implementation(folder, story)
    try:
        _, _, report = judge(folder, story)
    except LeadtechError as error:
        print(f"{folder.name}: {story} is left out: {error}", file=sys.stderr)
        return
    for reminder in report.reminders:
        said = [reminder.title, reminder.advice, reminder.source]
        yield [folder.name, commit, story, reminder.path, "", "", *said, nearest_lines(folder, reminder)]


def nearest_lines(folder, reminder):
    git(folder, "add", "--intent-to-add", "--", reminder.path)
    diff = git(folder, "diff", "-U0", "HEAD", "--", reminder.path).split("\n")
    added = list(dict.fromkeys(line[1:].strip() for line in diff if line.startswith("+") and line[:3] != "+++"))
    words = set(terms(f"{reminder.title} {reminder.advice}")) - common_terms()
    cues = [kind.code for kind in fault_kinds().values() if kind.code and kind.lesson == reminder.title]

    def nearness(line):
        return any(re.search(cue, line) for cue in cues), len(words.intersection(terms(line)))

    return " ⏎ ".join(shorten(line, 120) for line in sorted(added, key=nearness, reverse=True)[:LINES_SHOWN])


if __name__ == "__main__":
    main()
