"""The Stop hook, reminders, the checklist, `harvest` and the report, on a project's own stories."""

import json
import statistics
import time

from leadtech_bmad_mcp.gates.patch import read_and_judge
from leadtech_bmad_mcp.gates.reminders import reminders_for
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.project import open_project
from leadtech_bmad_mcp.story.reader import read_story
from tests.benchmarks import inputs
from tests.benchmarks.bench import Server, command, side_by_side
from tests.harness import LEADTECH

REPORTED_COMMITS = 20


def on_a_story(bench):
    commit = inputs.typical_commit(bench.repository)[0]
    folder = inputs.clone(bench, "features", commit)
    inputs.settle(folder)
    _reminders(bench, folder)
    story = _latest_story(folder)
    if story:
        _with_story(bench, folder, story)
    else:
        bench.note("left out of the rows with a story, since it has none at that commit.")
    harvest = command(folder, LEADTECH, "harvest", "--dry-run")
    bench.row("Cold `harvest`", side_by_side(3, harvest)[0])
    report = command(folder, LEADTECH, "report", "--limit", str(REPORTED_COMMITS))
    bench.row(f"Cold `report` on {REPORTED_COMMITS} commits, run once", _seconds(report))
    _stop_hook(bench, folder, commit)


def _seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def _latest_story(folder):
    """The path of the story that was edited last."""
    for path in dict.fromkeys(inputs.git(folder, "log", "--format=", "--name-only", "--", "*.md").splitlines()):
        if (folder / path).is_file():
            story = read_story((folder / path).read_text(errors="replace"))
            if story.criteria and story.tasks and story.status:
                return path
    return None


def _reminders(bench, folder):
    project = open_project(folder)
    patch = read_and_judge(project, Selection(base="HEAD^", claimed=True)).patch
    bench.row("Reminders, reading every review for the first time", _seconds(lambda: reminders_for(patch, [])))
    bench.row("Reminders, as a part of a warm call", side_by_side(5, lambda: reminders_for(patch, []))[0])


def _with_story(bench, folder, story):
    check = command(folder, LEADTECH, "check", "--story", story, "--base", "HEAD^")
    checklist = command(folder, LEADTECH, "checklist", story, "--base", "HEAD^")
    bench.row("Cold `check --story`, with reminders", side_by_side(3, check)[0])
    bench.row("Cold `checklist` for a reviewer", side_by_side(3, checklist)[0])
    with Server(folder) as server:
        validate_patch = server.tool("validate_patch", story_path=story, base="HEAD^")
        emit_checklist = server.tool("emit_checklist", agent_role="reviewer", story_path=story, base="HEAD^")
        bench.row("Warm `validate_patch` with a story", side_by_side(5, validate_patch)[0])
        bench.row("Warm `emit_checklist` for a reviewer", side_by_side(5, emit_checklist)[0])


def _stop_hook(bench, folder, commit):
    """Each turn is a session of its own. The agent changes nothing, or makes the commit's change."""

    def send(session, name):
        event = {"hook_event_name": name, "session_id": session, "cwd": str(folder), "stop_hook_active": False}
        return _seconds(command(folder, LEADTECH, "hook", stdin=json.dumps(event)))

    starts, idle_stops, stops = [], [], []
    inputs.git(folder, "checkout", "-q", "-f", f"{commit}^")
    inputs.settle(folder)
    for number in range(3):
        starts.append(send(f"idle-{number}", "UserPromptSubmit"))
        idle_stops.append(send(f"idle-{number}", "Stop"))
    for number in range(3):
        send(f"busy-{number}", "UserPromptSubmit")
        inputs.git(folder, "read-tree", "-u", "--reset", commit)
        stops.append(send(f"busy-{number}", "Stop"))
        inputs.git(folder, "reset", "-q", "--hard")
    bench.row("The hook at the start of a turn", statistics.median(starts))
    bench.row("The Stop hook, with nothing changed", statistics.median(idle_stops))
    bench.row("The Stop hook, with the commit's change", statistics.median(stops))
