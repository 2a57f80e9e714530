"""A change must not open its own gate: the committed policy applies until a looser one is committed."""

from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.change.snapshots import Revision, Snapshot
from leadtech_bmad_mcp.gates.policy import Policy
from leadtech_bmad_mcp.gates.policy_files import policy_file_name, policy_files_in, policy_of, rule_folders
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.project.config import CONFIG_PATH, LEVELS, Level
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import fields_of
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Rule

_STEPS_LISTED = 5


class Ruling(Struct, frozen=True):
    policy: Policy
    """The policy to judge by."""
    notice: Hit | None = None
    """Says what was loosened."""


class Loosening(Struct, frozen=True):
    path: str
    text: str


def rule_on_change(project: Project, policy: Policy, change: Change, selection: Selection) -> Ruling:
    """The policy for a change: the one on disk, unless the change or an uncommitted edit loosens an earlier one."""
    if policy.on_trial:
        return Ruling(policy)
    standing = Ruling(policy)
    if _may_miss_edits_on_disk(project, selection):
        standing = rule_on_work_tree(project, policy)
    if not _touches_policy(project, change):
        return standing
    proposed = policy_of(project, policy_files_in(project, change.after))
    if proposed is None:
        return standing
    ruling = _ruling_against(project, change.before, proposed, standing.policy)
    if ruling is None:
        return standing
    # A turn can start from a policy that was loosened on disk already.
    if selection.trees and standing.notice and loosenings(standing.policy, ruling.policy):
        return standing
    return ruling


def rule_on_work_tree(project: Project, policy: Policy) -> Ruling:
    """The policy on disk, or the committed one if that is stricter."""
    if project.policy_root != project.root:
        project = Project(project.policy_root)
    if project.locate(CONFIG_PATH) is None:
        return Ruling(policy)
    return _ruling_against(project, Revision(project, "HEAD"), policy, policy) or Ruling(policy)


def _may_miss_edits_on_disk(project: Project, selection: Selection) -> bool:
    """Whether the policy on disk can differ from the committed one without that being part of the change."""
    if selection.commit:
        return False
    if not selection.is_work_tree or project.policy_root != project.root:
        return True
    # A work tree's change shows every edit of the policy, except a new rule file that git ignores.
    return any((project.root / folder).exists() for folder in rule_folders(project))


def _touches_policy(project: Project, change: Change) -> bool:
    folders = rule_folders(project)
    for file in change.files:
        if policy_file_name(folders, file.path) or policy_file_name(folders, file.old_path or ""):
            return True
    return False


def _ruling_against(project: Project, base: Snapshot, proposed: Policy, current: Policy) -> Ruling | None:
    """Return the ruling if `proposed` loosens the policy in `base`, and else None.

    A policy in `base` that does not load is not compared, since the change may be mending it.
    """
    files = policy_files_in(project, base)
    old = policy_of(project, files)
    if old is None:
        return None
    steps = loosenings(old, proposed, is_first=not files)
    if not steps:
        return None
    listed = "; ".join(step.text for step in steps[:_STEPS_LISTED])
    if len(steps) > _STEPS_LISTED:
        listed += f"; and {len(steps) - _STEPS_LISTED} more"
    if not files:
        # A project's first policy has no base to be judged by.
        return Ruling(current, Hit(steps[0].path, detail=listed, text=listed))
    return Ruling(old, Hit(steps[0].path, detail=f"{listed}. It is judged by the policy of its base", text=listed))


def loosenings(old: Policy, new: Policy, is_first: bool = False) -> list[Loosening]:
    """Each way in which `new` lets more through than `old`. `is_first` says that `old` is only the defaults."""
    steps = [Loosening(CONFIG_PATH, text) for text in _looser_settings(old, new, is_first)]
    for rule in old.rulebook.rules.values():
        # A first configuration often lowers a plan rule that does not fit the project.
        if old.level(rule) == "off" or not rule.match or (rule.judges_plan and is_first):
            continue
        step = _looser_definition(rule, new.rulebook.rules.get(rule.id)) or _looser_level(rule, old, new)
        if step:
            steps.append(step)
    return steps


def _looser_settings(old: Policy, new: Policy, is_first: bool) -> Iterator[str]:
    if new.phase < old.phase:
        yield f"phase {old.phase} becomes {new.phase}"
    before, after = old.config.settings, new.config.settings
    for key, old_globs in fields_of(before.paths).items():
        new_globs = getattr(after.paths, key)
        if key == "source":
            yield from (f"`paths.source` loses `{glob}`" for glob in sorted(set(old_globs) - set(new_globs)))
        else:
            yield from (f"`paths.{key}` gains `{glob}`" for glob in sorted(set(new_globs) - set(old_globs)))
    for name in after.shared_contracts:
        if name not in before.shared_contracts and not is_first:
            yield f"`shared_contracts` gains `{name}`"


def _looser_definition(old: Rule, new: Rule | None) -> Loosening | None:
    if new is None:
        return Loosening(old.source, f"`{old.id}` is removed")
    if any(match not in new.match for match in old.match):
        return Loosening(new.source, f"the match of `{old.id}` is changed")
    if any(new.words[name] != old.words[name] for name in new.words.keys() & old.words.keys()):
        return Loosening(new.source, f"the word lists of `{old.id}` are changed")
    if not set(new.applies_when) <= set(old.applies_when):
        return Loosening(new.source, f"`{old.id}` gains a condition in `applies_when`")
    return None


def _looser_level(rule: Rule, old: Policy, new: Policy) -> Loosening | None:
    if rule.id in old.config.settings.strict and rule.id not in new.config.settings.strict:
        return Loosening(CONFIG_PATH, f"`{rule.id}` loses its strict form")
    # A lower phase is reported once, and not again for each rule.
    if new.phase < old.phase:
        return None
    new_rule = new.rulebook.rules[rule.id]
    before, after = old.level(rule), new.level(new_rule)
    if _is_weaker(after, before):
        return Loosening(CONFIG_PATH, f"`{rule.id}` goes from {before} to {after}")
    before, after = old.note_level(rule), new.note_level(new_rule)
    if _has_notes(rule) and _is_weaker(after, before):
        return Loosening(CONFIG_PATH, f"the notes of `{rule.id}` go from {before} to {after}")
    return None


def _is_weaker(level: Level, other: Level) -> bool:
    return LEVELS.index(level) < LEVELS.index(other)


def _has_notes(rule: Rule) -> bool:
    """Tells whether some findings of the rule may be notes. Any named check can give one."""
    return bool(rule.level or rule.applies_when) or any(match.level or match.named_check for match in rule.match)
