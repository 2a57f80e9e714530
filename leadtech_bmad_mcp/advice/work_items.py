"""The items of a checklist that point into a story's change."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from leadtech_bmad_mcp.advice.bullets import inline, signed
from leadtech_bmad_mcp.advice.carriers import Carriers, Spot, carriers_of
from leadtech_bmad_mcp.advice.checklist_room import Item
from leadtech_bmad_mcp.advice.story_work import StoryWork
from leadtech_bmad_mcp.checks.schemas.changed import changed_migrations
from leadtech_bmad_mcp.codebase.routes.model import ACTION, Route
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.model import SchemaStep
from leadtech_bmad_mcp.gates.report import Finding
from leadtech_bmad_mcp.knowledge.fields import plain
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.text import fold, printable
from leadtech_bmad_mcp.rulebook.secrets import redact
from leadtech_bmad_mcp.story.model import Story

_WIDTH = 220
_MOST_FAULTS_NAMED = 10
_SHORT_WIDTH = 110
_MOST_NAMED = 5
_MOST_PLACES = 2
_ANY_FOLDER_HAS = ("index", "route", "page", "layout", "actions", "migration", "__init__")
_STEP_VERBS = {"create": "adds", "open": "adds", "drop": "drops", "rename": "renames"}


class WorkItems:
    def __init__(self, story: Story, work: StoryWork) -> None:
        self._story = story
        self._work = work
        self._endings = Counter(ending for file in work.files for ending in _endings(file.path))
        self._routes: list[Route] = []
        if work.mapped:
            routes = work.mapped.after.view(Routes)
            paths = [file.path for file in work.files if file.role == "product"]
            self._routes = [route for path in paths for route in routes.in_file(path) if route.path == path]

    def criteria(self) -> Iterator[Item]:
        by_path = self._work.change.by_path
        touched = [route for route in self._routes if by_path[route.path].touches(route.line, route.last_line)]
        found = carriers_of(self._story, self._work.files, touched)
        for criterion, carriers in zip(self._story.criteria, found, strict=False):
            text = quoted(criterion.text)
            whole = self._where(carriers, is_short=False)
            short = self._where(carriers, is_short=True)
            first = self._where(carriers.first_of_each(), is_short=True)
            if not (carriers.code or carriers.tests or carriers.of_its_tasks) and _is_in_another_script(text):
                whole = short = first = "no words in common with the code, so search the change"
            yield Item(
                "criterion",
                text=f"AC {criterion.id}: {text} → {whole}",
                short=f"AC {criterion.id}: {text} → {short}",
                unquoted=f"AC {criterion.id} → {first}",
                criterion=criterion.id,
                is_doubtful=not carriers.code,
            )

    def routes(self) -> Iterator[Item]:
        """Routes of one file that have the same guards share an item."""
        mapped = self._work.mapped
        if mapped is None:
            return
        routes = mapped.after.view(Routes)
        groups: defaultdict[tuple[bool, str, str], list[Route]] = defaultdict(list)
        for route in self._routes:
            earlier = []
            if self._work.change.by_path[route.path].status != "added":
                earlier = mapped.before.view(Routes).in_file(mapped.path_before(route.path))
            if all(route.title != other.title for other in earlier):
                groups[*_guarding(routes, route), route.path].append(route)
        for (_, guarding, path), members in sorted(groups.items()):
            label = "New server action" if members[0].method == ACTION else "New route"
            if len(members) > 1:
                label += "s"
            opening = f"{label} {_some([_code(route.title) for route in members])}"
            spot = Spot(path, members[0].line)
            yield Item(
                "route",
                text=f"{opening} ({self._place(spot, is_short=False)}): {guarding}",
                short=f"{opening} ({self._place(spot, is_short=True)}): {guarding}",
            )

    def migrations(self) -> Iterator[Item]:
        paths = {file.path for file in self._work.files}
        files = [file for file in changed_migrations(self._work.change) if file.path in paths]
        for file in files:
            effect = f"is {file.status}. Check that it had run nowhere"
            if file.status == "added":
                effect = self._effect(file.path)
            spot = Spot(file.path, None)
            yield Item(
                "migration",
                text=f"Migration {self._place(spot, is_short=False)} {effect}.",
                short=f"Migration {self._place(spot, is_short=True)} {effect}.",
            )

    def reminders(self) -> Iterator[Item]:
        flags = self._work.report.red_flags
        for reminder in self._work.report.reminders:
            # A flag for breaking a standard quotes it already.
            if any(f"`{reminder.source}`" in flag.message for flag in flags):
                continue
            spot = Spot(reminder.path, None)
            text = ". ".join(inline(line, _WIDTH).rstrip(".") for line in reminder.lines)
            yield Item(
                "reminder",
                text=signed(f"Reminder for {self._place(spot, is_short=False)}: {text}.", reminder.source),
                short=f"Reminder for {self._place(spot, is_short=True)}: {inline(reminder.lines[0], _SHORT_WIDTH)}",
            )

    def further_faults(self) -> Iterator[Item]:
        names = [kind.name for kind in self._work.further_faults[:_MOST_FAULTS_NAMED]]
        if names:
            yield Item("faults", f"Look for what earlier reviews found: {'; '.join(names)}.")

    def flags(self) -> Iterator[Item]:
        """The findings of one rule share an item."""
        by_rule: defaultdict[str, list[Finding]] = defaultdict(list)
        for finding in self._work.report.red_flags:
            by_rule[finding.rule].append(finding)
        for rule, findings in by_rule.items():
            yield Item(
                "flag",
                text=signed(self._flag(findings, _WIDTH, is_short=False), rule),
                short=signed(self._flag(findings, _SHORT_WIDTH, is_short=True), rule),
            )

    def _flag(self, findings: list[Finding], width: int, is_short: bool) -> str:
        places = [self._place(Spot(each.path, each.line), is_short) for each in findings if each.path]
        where = f" at {_some(places, _MOST_PLACES)}" if places else ""
        return f"Open flag{where}: {inline(findings[0].message, width)}"

    def _effect(self, path: str) -> str:
        steps: tuple[SchemaStep, ...] = ()
        if self._work.mapped:
            steps = self._work.mapped.after.view(History).migrations([path])[path].steps
        new_tables = {step.table for step in steps if step.action == "create" and not step.column}
        names: defaultdict[str, list[str]] = defaultdict(list)
        for step in steps:
            if not (step.column and step.table in new_tables):
                names[_STEP_VERBS[step.action]].append(_code(f"{step.table}.{step.column}".rstrip(".")))
        effect = "; ".join(f"{verb} {_some(names[verb])}" for verb in names) or "is new"
        if steps and all(step.table in new_tables for step in steps):
            return f"{effect}. Check its constraints and indexes"
        return f"{effect}. Check it against existing rows"

    def _where(self, carriers: Carriers, is_short: bool) -> str:
        code = ", ".join(self._place(spot, is_short) for spot in carriers.code)
        tests = ", ".join(self._place(spot, is_short) for spot in carriers.tests)
        if code and tests:
            return f"{code}; test {tests}"
        if code:
            return f"{code}; no test found"
        if tests:
            return f"no code found; test {tests}"
        nothing = "**no changed file or test seems to carry it**"
        if carriers.of_its_tasks:
            named = ", ".join(self._place(spot, is_short) for spot in carriers.of_its_tasks)
            return f"{nothing}; its tasks name {named}"
        return nothing

    def _place(self, spot: Spot, is_short: bool) -> str:
        """In short, a path is its shortest ending that no other changed file has."""
        path = spot.path
        if is_short:
            path = next((ending for ending in _endings(path) if self._endings[ending] == 1), path)
        return _code(f"{path}:{spot.line}" if spot.line else path)


def quoted(text: str) -> str:
    """Return a story's text, whole, as one line of an item."""
    line = plain(redact(text))
    return inline(line, len(line) + 1)


def _is_in_another_script(text: str) -> bool:
    """Tell whether most of a text's letters are not Latin, so that code which does what it says has other words."""
    letters = [letter for letter in fold(text) if letter.isalpha()]
    return 2 * sum(letter.isascii() for letter in letters) < len(letters)


def _guarding(routes: Routes, route: Route) -> tuple[bool, str]:
    """Return whether a route has a guard, and what to say of it."""
    guards = routes.guards(route)
    if guards is None:
        return False, "its guard could not be read. Check who may call it."
    if not guards:
        return False, "**no guard**. Check that anyone may call it."
    names = [_code(_last_two(guard.name)) if guard.name else "a check in the handler" for guard in guards]
    return True, f"guarded by {_some(names)}."


def _last_two(dotted_name: str) -> str:
    return ".".join(dotted_name.split(".")[-2:])


def _endings(path: str) -> list[str]:
    """Return the shortest ending of a path that tells what the file is, then each longer one."""
    parts = path.split("/")
    endings = ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
    if len(parts) > 1 and parts[-1].partition(".")[0] in _ANY_FOLDER_HAS:
        return endings[1:]
    return endings


def _some(names: list[str], limit: int = _MOST_NAMED) -> str:
    return first_few(list(dict.fromkeys(names)), limit)


def _code(text: str) -> str:
    return f"`{printable(redact(text)).replace('`', '')}`"
