"""A change must not open its own gate: if it loosens the committed policy, that policy judges it."""

from collections.abc import Iterator
from typing import NamedTuple

from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.change.snapshots import Revision, Snapshot
from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.project.config import CONFIG_PATH, parse_config
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.loading import PROJECT_RULES, Layer, combine, is_rule_file, layers_of

_STRENGTH = {"off": 0, "flag": 1, "block": 2}


class Ruling(NamedTuple):
    policy: Policy
    notice: Hit | None = None
    """Says what was loosened."""


def rule_on_change(project: Project, policy: Policy, change: Change, uncommitted_counts: bool) -> Ruling:
    """`uncommitted_counts`: the policy on disk may differ from HEAD without that being part of the change."""
    if policy.on_trial:
        return Ruling(policy)
    if any(_is_policy_file(path) for file in change.files for path in (file.path, file.old_path or "")):
        old, new = _policy_in(project, change.before), _policy_in(project, change.after)
        if old and new and (notice := _notice(old[0], new[0], committed=old[1])):
            return Ruling(old[0] if old[1] else policy, notice)
    return rule_on_work_tree(project, policy) if uncommitted_counts else Ruling(policy)


def rule_on_work_tree(project: Project, policy: Policy) -> Ruling:
    if project.is_repository and (project.root / ".leadtech").exists():
        old = _policy_in(project, Revision(project.root, "HEAD"))
        if old and old[1] and (notice := _notice(old[0], policy, committed=True)):
            return Ruling(old[0], notice)
    return Ruling(policy)


def _is_policy_file(path: str) -> bool:
    return path == CONFIG_PATH or (path.startswith(f"{PROJECT_RULES}/") and is_rule_file(path.rpartition("/")[2]))


def _policy_in(project: Project, snapshot: Snapshot) -> tuple[Policy, bool] | None:
    """The policy there, and whether it has files of its own. None if it is faulty: a change may be mending it."""
    if isinstance(snapshot, Revision) and snapshot.name:
        listing = ask_git(project.root, "ls-tree", "-r", "-z", "--name-only", snapshot.name, "--", ".leadtech")
        candidates = (listing or "").split("\0")
    else:
        candidates = [CONFIG_PATH, *snapshot.paths]
    paths = sorted(set(filter(_is_policy_file, candidates)))
    files = {path: data for path, data in zip(paths, snapshot.read_many(paths), strict=True) if data is not None}
    has_files = bool(files)
    try:
        config = parse_config(files.pop(CONFIG_PATH, None), CONFIG_PATH)
        return Policy(config, combine(layers_of(project, project.base_for(config), Layer(files)))), has_files
    except LeadtechError:
        return None


def _notice(old: Policy, new: Policy, committed: bool) -> Hit | None:
    steps = list(_loosenings(old, new, committed))
    if not steps:
        return None
    listed = "; ".join(text for _, text in steps[:5]) + (f"; and {len(steps) - 5} more" if len(steps) > 5 else "")
    outcome = ". It is judged by the policy of its base" if committed else ""
    return Hit(steps[0][0], detail=listed + outcome, text=listed)


def _loosenings(old: Policy, new: Policy, committed: bool) -> Iterator[tuple[str, str]]:
    """Each with the file that it is in."""
    if new.phase < old.phase:
        yield CONFIG_PATH, f"phase {old.phase} becomes {new.phase}"
    old_paths, new_paths = vars(old.config.settings.paths), vars(new.config.settings.paths)
    for key in old_paths:
        gained, lost = set(new_paths[key]) - set(old_paths[key]), set(old_paths[key]) - set(new_paths[key])
        for glob in sorted(lost if key == "source" else gained):
            yield CONFIG_PATH, f"`paths.{key}` {'loses' if key == 'source' else 'gains'} `{glob}`"
    for rule in old.rulebook.rules.values():
        level, now = old.level(rule), new.rulebook.rules.get(rule.id)
        # A first configuration often lowers a plan rule that does not fit the project.
        if level == "off" or not rule.match or (rule.judges_plan and not committed):
            continue
        if now is None:
            yield rule.source, f"`{rule.id}` is removed"
        elif any(match not in now.match for match in rule.match):
            yield now.source, f"the match of `{rule.id}` is changed"
        elif _STRENGTH[new.level(now)] < _STRENGTH[level] and new.phase >= old.phase:
            yield CONFIG_PATH, f"`{rule.id}` goes from {level} to {new.level(now)}"
