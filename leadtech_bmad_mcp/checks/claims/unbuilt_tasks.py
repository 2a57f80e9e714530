"""Ticked tasks that promise a route, a symbol, a status code, a test or a deletion which the code does not show."""

import re
from collections.abc import Iterator
from functools import cached_property
from http import HTTPStatus

from msgspec import Struct

from leadtech_bmad_mcp.checks.claims.state import new_claims, story_hit
from leadtech_bmad_mcp.checks.claims.task_text import first_list, lead_of, prose_of
from leadtech_bmad_mcp.checks.claims.unbuilt_names import SYMBOL, Names, name_in, promised_names
from leadtech_bmad_mcp.checks.claims.unknown_paths import hedge_absence
from leadtech_bmad_mcp.checks.claims.work import notes_on, ticked_tasks
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Claim, Patch
from leadtech_bmad_mcp.rulebook.words import Words
from leadtech_bmad_mcp.story.locate import PathIndex
from leadtech_bmad_mcp.story.model import Story, Task

_ROUTE = re.compile(r"\b(GET|POST|PUT|PATCH|DELETE)`? `?(/[\w/:{}\[\]<>-]*[\w}\]>])(?![\w.]*\w)")
_BARE_PATH = re.compile(r"`(/[\w/:{}\[\]<>-]*[\w}\]>])(?=`)")
_TESTED_NAME = re.compile(r"`([A-Za-z_]\w{3,})(?:[.(][^`]*)?`|(?<![\w`./-])([A-Za-z][a-z]+[A-Z_]\w+)(?![./-]?\w)")
_STATUS = re.compile(r"(?<![\w.#-])([24]\d\d)\b(?![.,]?\d)")
_LONGEST_TASK = 2000
_CHARACTERS_OF_A_REMARK = 60


class _Lack(Struct, frozen=True):
    name: str
    """What the task promises, as it writes it."""
    detail: str
    is_sure: bool = True
    """False where the work has something like it."""
    is_leftover: bool = False
    """True for something that should be gone."""


def unbuilt(patch: Patch, words: Words) -> Iterator[Hit]:
    for claim in new_claims(patch):
        tasks = [task for task in ticked_tasks(claim.story) if not task.follow_up and len(task.text) <= _LONGEST_TASK]
        tasks = [task for task in tasks if not words.holds("hedges", prose_of(task))]
        if not tasks or patch.codebase is None or claim.work.change.is_bookkeeping or claim.work.change.gaps:
            continue
        code = _Code(claim, patch.codebase, words)
        reported = set()
        for task in tasks:
            lack = code.lack_of(task)
            if lack is None or lack.name in reported or code.is_excused(lack):
                continue
            reported.add(lack.name)
            hit = story_hit(claim, task.line, lack.detail, f"{lack.name} {task.text}")
            hit = replace(hit, note=not lack.is_sure)
            yield hit if lack.is_leftover else hedge_absence(patch, hit)


class _Code(Struct, frozen=True, dict=True):
    """The project after a story's work, asked for what the story's tasks promise."""

    claim: Claim
    codebase: Codebase
    words: Words

    def lack_of(self, task: Task) -> _Lack | None:
        if self.words.holds("conditions", prose_of(task)):
            return self._status_code(task)
        leftover = self._route_deletion(task) or self._deletion(task)
        if leftover:
            return replace(leftover, is_leftover=True)
        return self._route(task) or self._symbol(task) or self._status_code(task) or self._test(task)

    def is_excused(self, lack: _Lack) -> bool:
        """Tell whether the story says what became of it. A note that only repeats the task's claim does not."""
        for remark in _remarks_on(self.claim.story, lack.name):
            if self.words.holds("departures", remark):
                return True
            if not lack.is_leftover and self.words.holds("removals", remark):
                return True
        return False

    def _leads_to(self, name: str, task: Task, position: int) -> bool:
        """Tell whether all that the task says before this position is a lead of the list."""
        return self.words.holds(name, lead_of(task, position))

    def _deletion(self, task: Task) -> _Lack | None:
        if task.files and self._deletes_its_file(task):
            return self._file_deletion(task.files[0])
        symbol = SYMBOL.search(task.text)
        if symbol is None or not self._leads_to("deleting", task, symbol.start()):
            return None
        name = name_in(symbol)
        for path in self._places_to_delete_from(task, name, task.text[symbol.end() :]):
            module = self.codebase.view(Imports).module(path)
            for declaration in module.declarations if module else ():
                if declaration.name == name:
                    return _Lack(name, f"`{name}` is still in {path}:{declaration.line}")
            if module and name in (module.common_js_exports or ()):
                return _Lack(name, f"`{name}` is still in {path}")
        return None

    def _places_to_delete_from(self, task: Task, name: str, rest: str) -> list[str]:
        """Return the file that the task names. If it speaks of the name alone, return every product file with it."""
        if task.files and self.words.holds("deleted_from", rest):
            found = self._paths.find(task.files[0])
            return found if len(found) == 1 else []
        is_removed_somewhere = any(name in file.removed_text for file in self.claim.work.change.files)
        if is_removed_somewhere or not self.words.holds("whole_thing", rest):
            return []
        return [path for path in self.codebase.files_with(name) if self.codebase.role(path) == "product"]

    def _deletes_its_file(self, task: Task) -> bool:
        before, _, after = task.text.partition(task.files[0])
        if not lead_of(task, len(before)):
            return self.words.holds("deleted", after)
        return self._leads_to("deleting", task, len(before)) and self.words.holds("whole_thing", after)

    def _file_deletion(self, written: str) -> _Lack | None:
        found = self._paths.find(written)
        # A file that the work rewrote, or one of the same name that it deleted, may be what the task meant.
        if len(found) != 1 or self._changed_paths.has_like(written):
            return None
        return _Lack(written.rpartition("/")[2], f"{found[0]} still exists")

    def _route_deletion(self, task: Task) -> _Lack | None:
        found = _ROUTE.search(task.text)
        if found is None or not self._leads_to("deleting", task, found.start()):
            return None
        method, url = found.groups()
        # The task may mean a request to the route, which the work did remove.
        is_removed_somewhere = any(url in file.removed_text for file in self.claim.work.change.files)
        if is_removed_somewhere or not self.words.holds("whole_thing", task.text[found.end() :]):
            return None
        from leadtech_bmad_mcp.checks.claims.unbuilt_routes import route_at

        route = route_at(self.codebase, method, url)
        if route is None:
            return None
        return _Lack(url, f"{method} {url} is still served by {route.path}:{route.line}")

    def _endpoint(self, task: Task) -> _Lack | None:
        """Look for a route that the task names by its path alone."""
        found = _BARE_PATH.search(task.text)
        if found is None or not self._leads_to("serving", task, found.start()):
            return None
        if not self.words.holds("endpoint", task.text[found.end() :]):
            return None
        from leadtech_bmad_mcp.checks.claims.unbuilt_routes import METHODS, has_unplanned_route, is_unserved

        url = found[1]
        if not all(is_unserved(self.codebase, method, url) for method in METHODS):
            return None
        work = self.claim.work.change
        is_renamed = any(has_unplanned_route(self.codebase, work, method, self.claim.story.plan) for method in METHODS)
        return _Lack(url, f"no route serves {url}", is_sure=not is_renamed)

    def _route(self, task: Task) -> _Lack | None:
        found = _ROUTE.search(task.text)
        if found is None:
            return self._endpoint(task)
        if not self._leads_to("serving", task, found.start()):
            return None
        from leadtech_bmad_mcp.checks.claims.unbuilt_routes import has_unplanned_route, is_unserved

        for listed in first_list(_ROUTE, task.text):
            method, url = listed.groups()
            if is_unserved(self.codebase, method, url):
                is_renamed = has_unplanned_route(self.codebase, self.claim.work.change, method, self.claim.story.plan)
                return _Lack(url, f"no route serves {method} {url}", is_sure=not is_renamed)
        return None

    def _symbol(self, task: Task) -> _Lack | None:
        for name in promised_names(task, self.words):
            if not self._names.has(name):
                return _Lack(name, f"no code has `{name}`", is_sure=not self._names.has_stand_in(name))
        return None

    def _test(self, task: Task) -> _Lack | None:
        found = _TESTED_NAME.search(task.text)
        if found is None or not self._leads_to("testing", task, found.start()):
            return None
        from leadtech_bmad_mcp.checks.claims.unwritten_tests import untested_home

        name = found[1] or found[2]
        home = untested_home(self.codebase, name)
        if home is None:
            return None
        return _Lack(name, f"no test runs `{name}`, which is in {home}")

    def _status_code(self, task: Task) -> _Lack | None:
        for found in _STATUS.finditer(task.text):
            code = found[1]
            if code not in self.words["status_codes"] or not self._leads_to("answering", task, found.start()):
                continue
            before, after = task.text[: found.start()], task.text[found.end() :]
            if self.words.holds("conditions", before) or self.words.holds("units", after):
                continue
            if not self.codebase.files_with(*_spellings(code, self.words)):
                return _Lack(code, f"no code answers with the status {code}")
        return None

    @cached_property
    def _paths(self) -> PathIndex:
        return PathIndex(self.codebase.paths)

    @cached_property
    def _changed_paths(self) -> PathIndex:
        return PathIndex(file.path for file in self.claim.work.change.files)

    @cached_property
    def _names(self) -> Names:
        return Names(self.claim, self.codebase, self.words)


def _remarks_on(story: Story, name: str) -> Iterator[str]:
    """Yield the words around each mention in the notes, since one long note speaks of many things."""
    around = f"[^;]{{0,{_CHARACTERS_OF_A_REMARK}}}"
    mention = re.compile(rf"(?i){around}(?<![a-z]){re.escape(name)}(?![a-z]){around}")
    for note in notes_on(story, name):
        for remark in mention.findall(note):
            yield remark.replace(name, " ")


def _spellings(code: str, words: Words) -> list[str]:
    """Return the words by which frameworks name a status: `409`, `CONFLICT`, `ConflictException` and their like."""
    constant = HTTPStatus(int(code)).name
    compact = constant.replace("_", "")
    spellings = [code, constant, compact, f"HTTP_{code}_{constant}", f"Status{code}{compact}", f"Status{compact}"]
    spellings += [f"{compact}Exception", f"{compact}Error", f"HttpResponse{compact}", f"Http{code}"]
    for entry in words["status_sources"]:
        status, *sources = entry.split()
        if status == code:
            spellings += sources
    return spellings
