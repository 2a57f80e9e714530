"""Finds the rule files and lays their layers over each other."""

import functools
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.project.bundled import bundled
from leadtech_bmad_mcp.project.cache import cached, digest
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.sparse import left_out_files
from leadtech_bmad_mcp.project.text import read_bytes
from leadtech_bmad_mcp.rulebook.detector import Detector
from leadtech_bmad_mcp.rulebook.model import Rule
from leadtech_bmad_mcp.rulebook.named_check import CheckTable

PROJECT_RULES = ".leadtech/rules"
TEAM_RULES = "$LEADTECH/rules"
DOMAINS = ("backend", "frontend", "ux", "n8n", "product", "workflow", "common")


class Layer(Struct, frozen=True, dict=True):
    files: dict[str, bytes]
    """By the name that users see."""
    proven: bool = False
    """Its examples are known to hold, or are about to be run."""

    @cached_property
    def version(self) -> str:
        return digest([*self.files, *self.files.values(), str(self.proven)])


class Rulebook(Struct, frozen=True):
    rules: dict[str, Rule]
    detectors: tuple[Detector, ...]
    version: str
    """Changes whenever a rule does."""
    built_in: frozenset[str] = frozenset()
    """The ids of the rules that ship with the package and that no later layer replaces."""

    @property
    def domains(self) -> list[str]:
        return list(dict.fromkeys([*DOMAINS, *(rule.domain for rule in self.rules.values())]))

    def rule(self, rule_id: str) -> Rule:
        if rule_id not in self.rules:
            raise LeadtechError(self.unknown_rule(rule_id))
        return self.rules[rule_id]

    def domain(self, name: str) -> str:
        if name.strip().lower() not in self.domains:
            raise LeadtechError(f"There is no domain `{name}`. Choose from {', '.join(self.domains)}, or omit it.")
        return name.strip().lower()

    def detectors_of(self, rule_id: str) -> tuple[Detector, ...]:
        return tuple(detector for detector in self.detectors if detector.rule == rule_id)

    def unknown_rule(self, rule_id: str) -> str:
        import difflib

        close = difflib.get_close_matches(rule_id, self.rules, 1)
        if close:
            return f"there is no rule `{rule_id}`; did you mean `{close[0]}`?"
        return f"there is no rule `{rule_id}`; see `leadtech rules list`"


def load_rulebook(project: Project, checks: CheckTable, base: Path | None = None, refuse_dead: bool = True) -> Rulebook:
    """Return the project's rules. With `refuse_dead`, one that finds none of its bad examples is an error."""
    layers = layers_of(project, base or project.base, {})
    if not refuse_dead:
        layers = [Layer(layer.files, proven=True) for layer in layers]
    return combine(layers, checks)


def is_rule_file(name: str) -> bool:
    """Tells whether a file holds rules. A name that starts with a dot is an editor's or a file manager's own."""
    return name.lower().endswith((".yaml", ".yml")) and not name.startswith(".")


def layers_of(project: Project, base: Path, stored: dict[str, Layer]) -> list[Layer]:
    """Returns the built-in, the team's and the project's layer, or only the one that `--rules` names.

    A layer in `stored` is used in place of the folder of that name.
    """
    if project.rules_only:
        only = _read_layer(project.rules_only, project.rules_only.as_posix())
        if not only.files:
            raise LeadtechError(f"--rules {project.rules_only}: no folder with .yaml rule files is there.")
        return [only]
    layers = [_built_in()]
    if base != project.policy_root / ".leadtech":
        layers.append(stored.get(TEAM_RULES) or _read_layer(base / "rules", TEAM_RULES))
    layers.append(stored.get(PROJECT_RULES) or _read_layer(project.policy_root / PROJECT_RULES, PROJECT_RULES))
    return layers


def combine(layers: list[Layer], checks: CheckTable) -> Rulebook:
    """Returns the rulebook in which later layers win by id. It raises with the faults of all the layers."""
    layers = [layer for layer in layers if layer.files]
    versions = [layer.version for layer in layers]
    inputs = [*versions, _built_in().version, *checks]
    return cached("rules", inputs, lambda: _validate(layers, checks, digest(versions)))


@functools.cache
def _built_in() -> Layer:
    layer = _read_layer(bundled("rules"), "rules")
    if not layer.files:
        raise LeadtechError("The built-in rules are missing from this installation. Install it again.")
    return Layer(layer.files, proven=True)


def _read_layer(folder: Path, shown_as: str) -> Layer:
    def refuse(error: OSError) -> None:
        raise LeadtechError(f"Cannot read {error.filename}: {error.strerror}.")

    files = {}
    on_disk = os.walk(folder, onerror=refuse, followlinks=True) if os.path.lexists(folder) else []
    for parent, _, names in on_disk:
        for name in names:
            if is_rule_file(name):
                inside = os.path.join(parent, name).removeprefix(str(folder)).replace(os.sep, "/")
                files[shown_as + inside] = read_bytes(Path(parent, name))
    for path, data in left_out_files(folder).items():
        if is_rule_file(path.name):
            files[f"{shown_as}/{path.relative_to(folder).as_posix()}"] = data
    return Layer(dict(sorted(files.items())))


def _rules_to_inherit(layer: Layer, checks: CheckTable) -> list[Rule]:
    """Returns the built-in rules, also where `--rules` leaves them out. They inherit nothing themselves."""
    if layer.files == _built_in().files:
        return []
    return list(combine([_built_in()], checks).rules.values())


def _validate(layers: Iterable[Layer], checks: CheckTable, version: str) -> Rulebook:
    from leadtech_bmad_mcp.rulebook.examples import is_dead
    from leadtech_bmad_mcp.rulebook.validation import read_rule_file

    winners: dict[str, tuple[Rule, list[Detector]]] = {}
    problems = []
    shipped: set[str] = set()
    for layer in layers:
        built_in = functools.partial(_rules_to_inherit, layer, checks)
        seen: dict[str, Rule] = {}
        for name, data in layer.files.items():
            rules, faults = read_rule_file(data, name, checks, built_in)
            problems += faults
            for rule, detectors in rules:
                at = f"{name}:{rule.line}: {rule.id}"
                first = seen.setdefault(rule.id, rule)
                if first is not rule:
                    problems.append(f"{at}: duplicate id, first used at {first.source}:{first.line}")
                if not layer.proven and detectors and is_dead(rule, detectors):
                    problems.append(f"{at}: the match finds none of its bad examples, so it would check nothing")
                winners[rule.id] = (rule, detectors)
        if layer.files == _built_in().files:
            shipped.update(seen)
        else:
            shipped.difference_update(seen)
    raise_all(problems)
    all_detectors = []
    for _, detectors in winners.values():
        all_detectors += detectors
    by_id = {rule_id: rule for rule_id, (rule, _) in winners.items()}
    return Rulebook(by_id, tuple(all_detectors), version, frozenset(shipped))
