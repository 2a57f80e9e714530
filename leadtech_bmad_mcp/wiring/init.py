"""`leadtech init`: from what a project uses to the changes that wire the gate into it."""

import os
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.curation.harvest import harvest_offer
from leadtech_bmad_mcp.curation.inbox.merging import SHARED_ATTRIBUTE, prepare_merges
from leadtech_bmad_mcp.project.config import CONFIG_PATH
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.git import start_git
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.stack import project_stack
from leadtech_bmad_mcp.wiring.bmad_steps import Bmad, bmad_pieces, find_bmad
from leadtech_bmad_mcp.wiring.clients import (
    CLAUDE,
    COMMAND,
    HOW_TO_INSTALL,
    Client,
    client_pieces,
    clients_in_use,
    is_obstructed,
)
from leadtech_bmad_mcp.wiring.commit_check.configs import config_piece
from leadtech_bmad_mcp.wiring.commit_check.managers import find_commit_checks, is_manager_config
from leadtech_bmad_mcp.wiring.commit_check.model import CommitCheck
from leadtech_bmad_mcp.wiring.commit_check.scripts import add_to_script, remove_from_scripts
from leadtech_bmad_mcp.wiring.draft import Draft
from leadtech_bmad_mcp.wiring.first_config import FIRST_CONFIG
from leadtech_bmad_mcp.wiring.receipt import RECEIPT_PATH, Receipt
from leadtech_bmad_mcp.wiring.slots import Piece, Slot
from leadtech_bmad_mcp.wiring.steps import playbook

NOT_ON_PATH = f"Put `{COMMAND}` on the PATH of everyone's shell and editor. {HOW_TO_INSTALL}"
_INBOX_ATTRIBUTE = Piece(
    Slot(".leadtech/.gitattributes", "file"), SHARED_ATTRIBUTE, "merges of the inbox, with a driver"
)


class Survey(Struct, frozen=True):
    """What a project uses."""

    project: Project
    bmad: Bmad
    clients: list[Client]
    obstructed_clients: list[Client]
    """Those that cannot be wired in this clone, since a file stands where their folder belongs."""
    stack: list[str]
    commit_checks: list[CommitCheck]


def survey(project: Project, asked_clients: list[str]) -> Survey:
    root = project.root
    bmad = find_bmad(project)
    wired_paths = {slot.path for slot in Receipt(Draft(project)).filled}
    in_use = clients_in_use(root, bmad.tools, asked_clients, wired_paths)
    obstructed = [client for client in in_use if is_obstructed(root, client)]
    clients = [client for client in in_use if client not in obstructed] or [CLAUDE]
    return Survey(project, bmad, clients, obstructed, sorted(project_stack(root)), find_commit_checks(project))


def plan_init(found: Survey) -> Draft:
    project = found.project
    draft = Draft(project)
    receipt = Receipt(draft)
    pieces = list(wanted_pieces(found))
    # The configuration is the team's from the first run on.
    if not (project.root / CONFIG_PATH).exists():
        pieces.insert(0, FIRST_CONFIG)
    _reconcile(receipt, outdated_slots(found, receipt, pieces), pieces)

    for check in found.commit_checks:
        if check.is_script:
            add_to_script(draft, check)
        # A line that an earlier run put in a generated hook would run the check twice.
        if check.manager != "git" and check.is_active:
            remove_from_scripts(draft, check, keep=check.path)
    draft.notes += _notes(found, pieces)
    return draft


def plan_removal(project: Project) -> Draft:
    draft = Draft(project)
    receipt = Receipt(draft)
    if not receipt.filled:
        draft.notes.append(f"There is no {RECEIPT_PATH}, which lists what init added.")
    if any(slot.path.endswith(".customize.yaml") for slot in receipt.filled):
        draft.notes.append(f"BMAD's agents keep the steps until they are rebuilt. {find_bmad(project).rebuild_advice}")
    _reconcile(receipt, list(receipt.filled), [])
    for check in find_commit_checks(project):
        remove_from_scripts(draft, check)
    return draft


def next_steps(found: Survey) -> list[str]:
    """Returns what only the user can do."""
    steps = []
    if not shutil.which(COMMAND):
        steps.append(NOT_ON_PATH)
    if found.bmad.agent_files:
        steps.append(f"Rebuild BMAD's agents. {found.bmad.rebuild_advice}")
    for check in found.commit_checks:
        if check.manager != "git" and not check.is_active:
            steps.append(check.activation)
    for client in found.clients:
        steps.append(f"{client.title}: {client.first_use}.")
    steps.append("Run `leadtech doctor`, then commit these files.")
    if _base_if_cloned(found.project):
        offer = harvest_offer(found.project)
        if offer:
            steps.append(offer)
    return steps


def wanted_pieces(found: Survey) -> Iterator[Piece]:
    yield from bmad_pieces(found.bmad)
    for client in found.clients:
        yield from client_pieces(client, with_hooks=bool(found.project.repositories))
        if found.bmad.needs_reminder:
            yield Piece(client.standing_instructions, playbook().reminder, "the steps, for every agent")
    for check in found.commit_checks:
        if not check.is_script:
            yield config_piece(check)
    if found.project.is_repository:
        yield _INBOX_ATTRIBUTE


def outdated_slots(found: Survey, receipt: Receipt, pieces: list[Piece]) -> list[Slot]:
    """Returns what an earlier run added and this one would not, such as the steps for an older BMAD."""
    # A teammate may have the BMAD, the client or the hook manager that this clone lacks.
    if found.bmad.version is None or found.bmad.lacks_skills or found.obstructed_clients:
        return []
    wanted = {piece.slot for piece in pieces}
    unwanted = [slot for slot in receipt.filled if slot not in wanted]
    return [slot for slot in unwanted if slot.path != CONFIG_PATH and not is_manager_config(slot.path)]


def _reconcile(receipt: Receipt, outdated: list[Slot], pieces: list[Piece]) -> None:
    """Takes the outdated slots out and puts the pieces in. Every faulty file is named at once."""
    tasks = [partial(receipt.withdraw, slot) for slot in reversed(outdated)]
    tasks += [partial(receipt.add, piece) for piece in pieces]
    problems = []
    for task in tasks:
        try:
            task()
        except LeadtechError as error:
            problems.append(str(error))
    raise_all(problems)
    receipt.save()


def prepare_inbox(project: Project) -> None:
    """Has git merge the inbox, in the project or in the team's base."""
    base = _base_if_cloned(project)
    if base:
        prepare_merges(base)


def _base_if_cloned(project: Project) -> Path | None:
    config = project.config
    try:
        return project.base_for(config)
    except LeadtechError:
        return None


def _notes(found: Survey, pieces: list[Piece]) -> Iterator[str]:
    if not found.project.repositories:
        yield "This is no git repository, so the Stop hook and the commit check were left out."
    base = _base_if_cloned(found.project)
    if base and base != found.project.root / ".leadtech":
        yield f"The inbox is in {base}. Commit the .gitattributes there, by which git merges it."
    if found.bmad.lacks_skills:
        yield "BMAD's skills are not in this clone. Run BMAD's installer, then `leadtech init` again."
    for client in found.obstructed_clients:
        folder = os.path.dirname(client.server_file)
        command = f"leadtech init --client {client.name}"
        yield f"{folder} is a file, so {client.title} was left out. To wire it, delete the file and run `{command}`."
    shared_paths = [RECEIPT_PATH, *(piece.slot.path for piece in pieces)]
    shared_paths += [check.path for check in found.commit_checks if check.manager == "husky"]
    ignored = _ignored_paths(found.project, shared_paths)
    if ignored:
        advice = "Let git track them, or have each teammate run `leadtech init`."
        yield f"git ignores these files, so teammates will not get them: {', '.join(ignored)}. {advice}"


def _ignored_paths(project: Project, paths: list[str]) -> list[str]:
    ignored = []
    for repository in project.repositories:
        own = {}
        for path in paths:
            # git refuses a path that leads through a link.
            real_path = os.path.relpath((project.root / path).resolve(), project.root).replace(os.sep, "/")
            location = project.locate(real_path)
            if location and location[0] == repository:
                own[location[1]] = path
        with start_git(repository.top, "--no-literal-pathspecs", "check-ignore", "--stdin", "-z") as process:
            output, _ = process.communicate(os.fsencode("\0".join(own)))
        ignored += [own[git_path] for git_path in os.fsdecode(output).split("\0")[:-1]]
    return ignored
