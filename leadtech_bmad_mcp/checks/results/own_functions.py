"""A call to one of the project's functions that drops its failure, or does not wait for its result."""

import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports, Origin
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.results.functions import OWN_OBJECT, Call, Function, read_calls, read_functions
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_PROMISE_FIELDS = frozenset({"then", "catch", "finally", "close", "send"})


class _Callee(Struct, frozen=True):
    path: str
    name: str
    function: Function

    @property
    def place(self) -> str:
        return f"`{self.path}:{self.function.line}`"


def mishandled_results(patch: Patch, words: Words) -> Iterator[Hit]:
    files = [file for file in patch.change.files if _may_matter(file)]
    if not files or patch.mapped is None:
        return
    mapped = patch.mapped
    made_async = {(file.path, name) for file in files for name in _made_async(mapped, file)}
    names = {name.rpartition(".")[2] for _, name in made_async}
    paths = {file.path for file in files} | set(mapped.after.files_with(*names))
    for file in files:
        names.update(re.findall(r"[\w$]+", file.added_text + file.removed_text))
    finder = _Finder(words, names, made_async)
    products = [path for path in paths if mapped.after.role(path) == "product" and _is_readable(path)]
    for hit in new_faults(mapped, products, finder.faults_in):
        yield replace(hit, note=not hit.certain)


def _is_readable(path: str) -> bool:
    return ecosystem_of(path) in ("npm", "python")


def _may_matter(file: FileChange) -> bool:
    if file.kind != "source" or file.status == "deleted" or not _is_readable(file.path):
        return False
    return "(" in file.added_text or "(" in file.removed_text


def _made_async(mapped: MappedChange, file: FileChange) -> list[str]:
    if "async" not in file.added_text or not file.removed_text:
        return []
    before = mapped.before.facts(read_functions, mapped.path_before(file.path)) or {}
    after = mapped.after.facts(read_functions, file.path) or {}
    return [name for name in before if name in after and after[name].is_async and not before[name].is_async]


class _Finder(Struct, frozen=True):
    words: Words
    names: set[str]
    """The words of the changed lines. Only functions of these names are looked up."""
    made_async: set[tuple[str, str]]

    def faults_in(self, codebase: Codebase, path: str) -> Iterator[Fault]:
        """A fault that is not certain is a note."""
        for call in codebase.facts(read_calls, path) or ():
            if call.callee.rpartition(".")[2] not in self.names:
                continue
            callee = _callee(codebase, path, call.callee)
            if callee is None:
                continue
            subject = f"{call.caller} {call.callee}"
            name = callee.name.rpartition(".")[2]
            if callee.function.is_async and not call.use.is_awaited:
                if self._needs_await(call, callee):
                    detail = f"`{name}` is async ({callee.place}), and this call is not awaited"
                    # In JavaScript, a handler that ends by starting some work need not wait for it.
                    is_last_step = call.use.is_dropped and not call.next_code and not call.is_in_async_function
                    is_harmless = is_last_step and ecosystem_of(path) == "npm"
                    yield Fault(f"{subject} await", call.line, detail, certain=not is_harmless)
            elif self._drops_failure(call, callee.function):
                detail = f"`{name}` ({callee.place}) {_how_it_fails(callee.function)}"
                yield Fault(subject, call.line, detail, certain=self._needs_answer(call, name, callee.function))

    def _needs_await(self, call: Call, callee: _Callee) -> bool:
        if not call.use.is_dropped:
            return call.use.fields.isdisjoint(_PROMISE_FIELDS)
        # A promise runs whether or not it is awaited. A coroutine does not.
        return ecosystem_of(callee.path) == "python" or (callee.path, callee.name) in self.made_async

    def _drops_failure(self, call: Call, function: Function) -> bool:
        # The `error` that a hook returns is its state, and no outcome of the call.
        if re.match(r"use[A-Z]", call.callee):
            return False
        if call.use.is_dropped:
            return bool(function.failure_fields) or function.fails_with_false
        return bool(function.failure_fields) and call.use.fields == {"data"}

    def _needs_answer(self, call: Call, name: str, function: Function) -> bool:
        if not call.use.is_dropped or call.handles_failure or self.words.regex("best_effort").search(name):
            return False
        if self.words.regex("success_reports").search(call.next_code):
            return True
        # A function that catches its own exception has mostly reported it too.
        return bool(function.failure_fields)


def _how_it_fails(function: Function) -> str:
    if function.failure_fields:
        return f"reports a failure in its result's `{min(function.failure_fields)}`"
    return "reports a failure by returning false"


def _callee(codebase: Codebase, path: str, callee: str) -> _Callee | None:
    """Return the project's function that a call leads to, if the map shows it."""
    origin = _origin(codebase.view(Imports), path, callee)
    if origin.kind != "file":
        return None
    function = (codebase.facts(read_functions, origin.place) or {}).get(origin.name)
    return _Callee(origin.place, origin.name, function) if function else None


def _origin(imports: Imports, path: str, callee: str) -> Origin:
    owner, _, member = callee.partition(".")
    if owner == OWN_OBJECT:
        return Origin("file", path, callee)
    origin = imports.origin_of(path, owner)
    if not member or origin.kind != "file":
        return origin
    if origin.name == WHOLE_MODULE:
        return imports.exported(origin.place, member)
    module = imports.module(origin.place)
    classes = [declared.name for declared in module.declarations if declared.kind == "class"] if module else []
    # Methods are known by their file, so the class must be the only one there.
    if classes == [origin.name]:
        return Origin("file", origin.place, f"{OWN_OBJECT}.{member}")
    return Origin("unknown")
