"""`leadtech init`: from what a project uses to the changes that wire the gate into it."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from leadtech_bmad_mcp.project.config import CONFIG_PATH
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.stack import project_stack
from leadtech_bmad_mcp.wiring import git_hook
from leadtech_bmad_mcp.wiring.bmad_steps import Bmad, bmad_pieces, find_bmad
from leadtech_bmad_mcp.wiring.clients import COMMAND, Client, client_pieces, clients_in_use
from leadtech_bmad_mcp.wiring.draft import Draft
from leadtech_bmad_mcp.wiring.first_config import first_config
from leadtech_bmad_mcp.wiring.receipt import RECEIPT_PATH, Receipt
from leadtech_bmad_mcp.wiring.slots import Piece, Slot
from leadtech_bmad_mcp.wiring.steps import playbook

NOT_ON_PATH = (
    f"Put `{COMMAND}` on the PATH of everyone's shell and editor, for example with `uv tool install CHECKOUT`."
)


@dataclass(frozen=True)
class Survey:
    project: Project
    bmad: Bmad
    clients: list[Client]
    stack: list[str]
    hook_manager: str | None


def survey(project: Project, asked_clients: list[str]) -> Survey:
    root, bmad = project.root, find_bmad(project)
    wired = {slot.path for slot in Receipt(Draft(root)).filled}
    clients = clients_in_use(root, bmad.tools, asked_clients, wired)
    manager = git_hook.manager_of(root) if project.is_repository else None
    return Survey(project, bmad, clients, sorted(project_stack(root)), manager)


def plan_init(found: Survey) -> Draft:
    project, draft = found.project, Draft(found.project.root)
    receipt = Receipt(draft)
    pieces = list(wanted_pieces(found))
    # The configuration is the team's from the first run on.
    is_configured = (project.root / CONFIG_PATH).exists() and (project.root / RECEIPT_PATH).exists()
    if not is_configured and (config := first_config(project)):
        pieces.insert(0, config[0])
        draft.notes.append(config[1])
    _reconcile(receipt, outdated_slots(found, receipt, pieces), pieces)

    if not project.is_repository:
        draft.notes.append("This is no git repository, so the Stop hook and the commit check were left out.")
    elif found.hook_manager != git_hook.PRE_COMMIT_CONFIG:
        git_hook.add_to_script(draft, found.hook_manager or git_hook.active_hook(project.root))
    if found.bmad.lacks_skills:
        draft.notes.append("BMAD's skills are not in this clone. Run BMAD's installer, then `leadtech init` again.")
    return draft


def plan_removal(project: Project) -> Draft:
    draft = Draft(project.root)
    receipt = Receipt(draft)
    if not receipt.filled:
        draft.notes.append(f"There is no {RECEIPT_PATH}, which lists what init added.")
    if any(slot.path.endswith(".customize.yaml") for slot in receipt.filled):
        draft.notes.append(f"BMAD's agents keep the steps until they are rebuilt. {find_bmad(project).rebuild_advice}")
    _reconcile(receipt, list(receipt.filled), [])
    if project.is_repository:
        git_hook.remove_from_scripts(draft)
    return draft


def next_steps(found: Survey) -> list[str]:
    """What only the user can do."""
    steps = [] if shutil.which(COMMAND) else [NOT_ON_PATH]
    if found.bmad.agent_files:
        steps.append(f"Rebuild BMAD's agents. {found.bmad.rebuild_advice}")
    if found.hook_manager and not git_hook.is_active(found.project.root, found.hook_manager):
        steps.append(git_hook.ACTIVATION[found.hook_manager])
    steps += [f"{client.title}: {client.first_use}." for client in found.clients]
    return [*steps, "Run `leadtech doctor`, then commit these files."]


def wanted_pieces(found: Survey) -> Iterator[Piece]:
    yield from bmad_pieces(found.bmad)
    for client in found.clients:
        yield from client_pieces(client, with_hooks=found.project.is_repository)
        if found.bmad.needs_reminder:
            yield Piece(client.standing_instructions, playbook().reminder, "the steps, for every agent")
    if found.hook_manager == git_hook.PRE_COMMIT_CONFIG:
        yield git_hook.pre_commit_piece()


def outdated_slots(found: Survey, receipt: Receipt, pieces: list[Piece]) -> list[Slot]:
    """What an earlier run added and this one would not, such as the steps for an older BMAD."""
    if found.bmad.version is None or found.bmad.lacks_skills:
        # A teammate may have the BMAD that this clone lacks.
        return []
    wanted = {piece.slot for piece in pieces}
    return [slot for slot in receipt.filled if slot not in wanted and slot.path != CONFIG_PATH]


def _reconcile(receipt: Receipt, outdated: list[Slot], pieces: list[Piece]) -> None:
    problems = []
    tasks = [partial(receipt.withdraw, slot) for slot in reversed(outdated)]
    for task in tasks + [partial(receipt.add, piece) for piece in pieces]:
        try:
            task()
        except LeadtechError as error:
            problems.append(str(error))
    raise_all(problems)
    receipt.save()
