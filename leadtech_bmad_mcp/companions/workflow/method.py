"""The order of the workflows, by BMAD's rule: only a required one holds back those that come after it."""

import re
from collections import Counter
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.companions.workflow.catalogue import ANYTIME, Workflow
from leadtech_bmad_mcp.project.errors import LeadtechError

# BMAD says these three things in its skills' text, and its table lacks them or says the opposite.
_ALSO_NEEDS = {"sprint-planning": "create-epics-and-stories"}
_AD_HOC = ("code-review",)
_PLANS_ALONE, _BUILD = "spec", "build"


class Method(Struct, frozen=True, dict=True):
    workflows: list[Workflow]

    def find(self, name: str) -> Workflow | None:
        exact = (workflow for workflow in self.workflows if workflow.id == name)
        return next(exact, None) or next((each for each in self.workflows if each.answers_to(name)), None)

    def named(self, name: str) -> Workflow:
        workflow = self.find(name)
        if workflow:
            return workflow
        known = ", ".join(workflow.id for workflow in self.workflows)
        raise LeadtechError(f"The installed BMAD has no workflow `{name}`. It has: {known}.")

    def phase_of(self, workflow: Workflow) -> str:
        """Without its number, as state files have it: `planning` for `2-planning`."""
        if workflow.phase == ANYTIME:
            return ANYTIME
        return re.sub(r"^\d+-", "", self._stages[workflow.module][self._rank(workflow)][-1])

    def missing(self, workflow: Workflow, done: set[str]) -> list[str]:
        """Returns the prerequisites that are not met."""
        if workflow.id in _AD_HOC:
            return []
        waiting = [each for each in self.in_order() if each.id not in done and self._holds_back(each, workflow)]
        build = self.find(_BUILD)
        if build and _PLANS_ALONE in done and workflow.phase == build.phase:
            # A spec stands for all the planning that comes before a build.
            waiting = [each for each in waiting if not self._holds_back(each, build)]
        return [each.id for each in waiting]

    def opens_others(self, workflow: Workflow) -> bool:
        """Tells whether completing this workflow can let another one start."""
        return workflow.required or workflow.id == _PLANS_ALONE

    def in_order(self) -> list[Workflow]:
        def place(workflow: Workflow) -> tuple[bool, bool, int, int]:
            return workflow.phase == ANYTIME, not self._is_main(workflow), self._rank(workflow), workflow.sequence or 0

        return sorted(self.workflows, key=place)

    @property
    def phases(self) -> list[str]:
        return list(dict.fromkeys(map(self.phase_of, self._main_line))) or [ANYTIME]

    def phase_after(self, current: str, done: set[str]) -> str:
        """The first phase, from the furthest one worked in, with a required workflow left. It never goes back."""
        worked = [self.phase_of(each) for each in self._main_line if each.id in done and each.id not in _AD_HOC]
        if not worked:
            return current
        furthest = max(self.phases.index(phase) for phase in (current, *worked) if phase in self.phases)
        unfinished = {self.phase_of(each) for each in self._main_line if each.required and each.id not in done}
        return next((phase for phase in self.phases[furthest:] if phase in unfinished), self.phases[-1])

    @cached_property
    def _main_line(self) -> list[Workflow]:
        return [each for each in self.in_order() if self._is_main(each) and each.phase != ANYTIME]

    def _is_main(self, workflow: Workflow) -> bool:
        return workflow.module == self._main_module

    @cached_property
    def _main_module(self) -> str:
        """Each module has phases of its own. The project's are those of the one that requires most."""
        required = Counter(workflow.module for workflow in self.workflows if workflow.required)
        return max((workflow.module for workflow in self.workflows), key=required.__getitem__, default="")

    def _holds_back(self, earlier: Workflow, workflow: Workflow) -> bool:
        if not earlier.required or earlier is workflow:
            return False
        if earlier.id in self._predecessors[workflow.id]:
            return workflow.id not in self._predecessors[earlier.id]
        if earlier.module != workflow.module or ANYTIME in (earlier.phase, workflow.phase):
            return False
        if self._rank(earlier) != self._rank(workflow):
            return self._rank(earlier) < self._rank(workflow)
        return earlier.sequence is not None and earlier.sequence < (workflow.sequence or 0)

    @cached_property
    def _predecessors(self) -> dict[str, set[str]]:
        """Everything that `preceded-by` leads to from each workflow."""
        found: dict[str, set[str]] = {workflow.id: set() for workflow in self.workflows}
        for workflow in self.workflows:
            pending = _directly_before(workflow)
            while pending:
                earlier = self.find(pending.pop())
                if earlier and earlier.id not in found[workflow.id]:
                    found[workflow.id].add(earlier.id)
                    pending += _directly_before(earlier)
        return found

    def _rank(self, workflow: Workflow) -> int:
        stages = self._stages.get(workflow.module, [])
        return next((rank for rank, stage in enumerate(stages) if workflow.phase in stage), 0)

    @cached_property
    def _stages(self) -> dict[str, list[list[str]]]:
        """Each module's phases in order. A phase that waits for a later one is one stage with it.

        BMAD 6.12 lists the PRD under `2-planning`, ahead of `plan`, where the brief that precedes it is.
        """
        stages: dict[str, list[list[str]]] = {}
        for module in {workflow.module for workflow in self.workflows}:
            phased = [each for each in self.workflows if each.module == module and each.phase != ANYTIME]
            stages[module], awaited = [], set[str]()
            for phase in dict.fromkeys(each.phase for each in phased):
                if not awaited:
                    stages[module].append([])
                stages[module][-1].append(phase)
                earlier = {name for each in phased if each.phase == phase for name in self._predecessors[each.id]}
                awaited |= {each.phase for each in phased if each.id in earlier}
                awaited -= {seen for stage in stages[module] for seen in stage}
        return stages


def _directly_before(workflow: Workflow) -> list[str]:
    names = list(workflow.preceded_by)
    if workflow.id in _ALSO_NEEDS:
        names.append(_ALSO_NEEDS[workflow.id])
    return names
