"""Runs every check. A fault that stops one group of checks is reported, and the others still run."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct

from leadtech_bmad_mcp.gates.policy import load_policy
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.wiring.clients import CLAUDE, Client
from leadtech_bmad_mcp.wiring.doctor.bmad import check_bmad, check_leftovers
from leadtech_bmad_mcp.wiring.doctor.check import RUN_INIT, Check
from leadtech_bmad_mcp.wiring.doctor.commit_check import check_commit_hooks
from leadtech_bmad_mcp.wiring.doctor.hooks import check_hooks, check_plugin_hook, check_start_folder
from leadtech_bmad_mcp.wiring.doctor.overrides import check_overrides
from leadtech_bmad_mcp.wiring.doctor.server import check_plugin_server, check_server
from leadtech_bmad_mcp.wiring.draft import Draft
from leadtech_bmad_mcp.wiring.init import Survey, outdated_slots, survey, wanted_pieces
from leadtech_bmad_mcp.wiring.plugin import is_hook_needed, is_plugin_at_work, is_server_needed
from leadtech_bmad_mcp.wiring.receipt import RECEIPT_PATH, Receipt
from leadtech_bmad_mcp.wiring.slots import Slot, fingerprint, read_slot
from leadtech_bmad_mcp.wiring.steps import STEPS_PATH, playbook

_MEND = "Mend it, then run `leadtech doctor` again."
_PLUGIN_ALONE = (
    "Your Claude Code plugin serves this project. "
    "`leadtech init` would add the steps in BMAD's workflows, the commit check and the other clients."
)


class Diagnosis(Struct, frozen=True):
    healthy: bool
    checks: list[Check]


def diagnose(project: Project) -> Diagnosis:
    checks = _run("Configuration", partial(_check_policy, project))
    try:
        found = survey(project, [])
    except LeadtechError as error:
        return Diagnosis(False, [*checks, Check("fail", str(error), _MEND, "Project")])
    if checks[0].status != "fail":
        checks += _run("Overrides", partial(check_overrides, project))
    try:
        has_plugin = is_plugin_at_work(project.root)
    except LeadtechError as error:
        has_plugin = False
        checks.append(Check("fail", str(error), _MEND, CLAUDE.title))
    if has_plugin and not (project.root / RECEIPT_PATH).exists():
        checks.append(Check("ok", _PLUGIN_ALONE, subject="Files"))
        checks += _client_checks(project, CLAUDE, has_plugin)
    else:
        checks += _run("Files", partial(_check_files, found))
        for client in found.clients:
            checks += _client_checks(project, client, has_plugin and client is CLAUDE)
        checks += _run("git", partial(check_commit_hooks, found))
        checks += _run("BMAD", partial(check_bmad, project.root, found.bmad))
    checks += _run("BMAD", partial(check_leftovers, project.root, found.bmad))
    return Diagnosis(all(check.status != "fail" for check in checks), list(dict.fromkeys(checks)))


def _client_checks(project: Project, client: Client, has_plugin: bool) -> list[Check]:
    """Check a client's server and hook: the project's own or, where it has none, the plugin's."""
    root = project.root
    if has_plugin and is_server_needed(root):
        checks = _run(client.title, partial(check_plugin_server, root))
    else:
        checks = _run(client.title, partial(check_server, root, client))
    if not project.repositories:
        return checks
    if has_plugin and is_hook_needed(root):
        checks += _run(client.title, partial(check_plugin_hook, root))
    else:
        checks += _run(client.title, partial(check_hooks, root, client))
    if not has_plugin:
        checks += _run(client.title, partial(check_start_folder, project, client))
    return checks


def _run(subject: str, group: Callable[[], Iterator[Check]]) -> list[Check]:
    checks = []
    try:
        for check in group():
            checks.append(check)
    except LeadtechError as error:
        checks.append(Check("fail", str(error), _MEND))
    return [replace(check, subject=subject) for check in checks]


def _check_policy(project: Project) -> Iterator[Check]:
    policy = load_policy(project)
    levels = [policy.level(rule) for rule in policy.rulebook.rules.values() if rule.match]
    detail = f"Phase {policy.phase}: {levels.count('block')} rules block and {levels.count('flag')} flag."
    yield Check("ok", f"{detail} The base is {project.relative(project.base)}.")


def _check_files(found: Survey) -> Iterator[Check]:
    """Our own files, and whether all that init added is as this version would write it."""
    draft = Draft(found.project)
    pieces = list(wanted_pieces(found))
    receipt = Receipt(draft)
    book = playbook()

    def content(slot: Slot) -> object:
        return read_slot(slot, draft.text(slot.path))

    own = dict.fromkeys(piece.slot for piece in pieces if piece.slot.kind in ("file", "passage"))
    missing = [slot.path for slot in own if content(slot) is None]
    steps_text = draft.text(STEPS_PATH) or ""
    lost = [label for label in map(book.label, book.steps) if label not in steps_text]
    if missing:
        yield Check("fail", f"Missing: {', '.join(missing)}.", RUN_INIT)
    elif lost:
        fix = "Put it back, or delete the file and run `leadtech init`."
        yield Check("fail", f"{STEPS_PATH} lacks {lost[0]}.", fix)
    else:
        yield Check("ok", "The steps and the skills are installed.")
    for piece in pieces:
        written = receipt.filled.get(piece.slot)
        if written and written != fingerprint(piece.value) and written == fingerprint(content(piece.slot)):
            yield Check("warn", f"{piece.slot.path} was written by another version of leadtech.", RUN_INIT)
    for slot in outdated_slots(found, receipt, pieces):
        yield Check("warn", f"What init added to {slot.path} is no longer used.", RUN_INIT)
