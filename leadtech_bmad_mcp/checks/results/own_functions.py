"""A call to one of the project's functions that drops its failure, or does not wait for its result."""

import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.methods.view import Owners, read_methods
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.results.functions import Call, Function, read_calls, read_functions
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_PROMISE_FIELDS = frozenset({"then", "catch", "finally", "close", "send"})
_PAYLOAD_FIELDS = frozenset({"data", "json", "text", "blob"})
_DEEPEST_BASE = 4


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
    yield from new_faults(mapped, products, finder.faults_in)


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
        for call in codebase.facts(read_calls, path) or ():
            if call.name not in self.names or (call.use.is_awaited and not _leaves_outcome_unread(call)):
                continue
            callee = _callee(codebase, path, call)
            fault = self._fault(path, call, callee) if callee else None
            if fault is not None:
                yield fault

    def _fault(self, path: str, call: Call, callee: _Callee) -> Fault | None:
        subject = f"{call.caller} {call.receiver}.{call.name}"
        if callee.function.is_async and not call.use.is_awaited:
            return self._unawaited(call, callee, f"{subject} await")
        if not _drops_failure(call, callee.function):
            return None
        field = min(callee.function.failure_fields)
        detail = f"`{call.name}` ({callee.place}) reports a failure in its result's `{field}`"
        needs_answer = self._needs_answer(path, call)
        return Fault(subject, call.line, detail, certain=needs_answer, note=not needs_answer)

    def _unawaited(self, call: Call, callee: _Callee, subject: str) -> Fault | None:
        detail = f"`{call.name}` is async ({callee.place}), and this call is not awaited"
        fault = Fault(subject, call.line, detail)
        if not call.use.is_dropped:
            return fault if call.use.fields.isdisjoint(_PROMISE_FIELDS) else None
        # A promise runs whether or not it is awaited. A coroutine does not.
        if ecosystem_of(callee.path) == "python":
            return fault
        if (callee.path, callee.name) in self.made_async:
            # A handler that ends by starting some work need not wait for it.
            is_harmless = not call.next_code and not call.is_in_async_function
            return replace(fault, certain=not is_harmless, note=is_harmless)
        if callee.function.may_reject and self._counts_on(call):
            return replace(fault, certain=False)
        return None

    def _counts_on(self, call: Call) -> bool:
        """Tell whether the caller goes on as if the check had passed, or the write were done."""
        if self.words.regex("best_effort").search(call.name):
            return False
        is_awaitable = call.is_in_async_function or self.words.regex("success_reports").search(call.next_code)
        return bool(is_awaitable and self.words.regex("awaited_names").match(call.name))

    def _needs_answer(self, path: str, call: Call) -> bool:
        """Tell whether a user waits for the outcome: a screen makes the call, or a success is reported next."""
        if not call.use.is_dropped or call.may_fail_unheard or self.words.regex("best_effort").search(call.name):
            return False
        is_screen = path.endswith(COMPONENT_ENDINGS)
        return is_screen or self.words.regex("success_reports").search(call.next_code) is not None


def _leaves_outcome_unread(call: Call) -> bool:
    return call.use.is_dropped or (call.use.fields <= _PAYLOAD_FIELDS and not call.use.is_tested)


def _drops_failure(call: Call, function: Function) -> bool:
    # The `error` that a hook returns is its state, and no outcome of the call.
    if re.match(r"use[A-Z]", call.name) or not _leaves_outcome_unread(call):
        return False
    return bool(function.failure_fields)


def _callee(codebase: Codebase, path: str, call: Call) -> _Callee | None:
    """Return the project's function that a call leads to, if the map shows it."""
    if not call.receiver:
        origin = codebase.view(Imports).origin_of(path, call.name)
        return _function_in(codebase, origin.place, origin.name) if origin.kind == "file" else None
    methods = codebase.facts(read_methods, path)
    for known in methods.uses if methods else ():
        if (known.line, known.member) == (call.line, call.name):
            return _method(codebase, path, known.owner, call.name, _DEEPEST_BASE)
    return None


def _method(codebase: Codebase, path: str, owner: str, name: str, depth: int) -> _Callee | None:
    """Return a function of a module, a class or an object, as the file at `path` names that."""
    owners = codebase.view(Owners)
    home = owners.home_of(path, owner)
    if home is None or not depth:
        return None
    if home.name == WHOLE_MODULE:
        origin = codebase.view(Imports).exported(home.path, name)
        return _function_in(codebase, origin.place, origin.name) if origin.kind == "file" else None
    for shape in owners.shapes_of(home):
        if len(shape.bases) == 1 and name not in shape.members:
            inherited = _method(codebase, home.path, shape.bases[0], name, depth - 1)
            if inherited:
                return inherited
    return _function_in(codebase, home.path, f"{home.name.removesuffix('()')}.{name}")


def _function_in(codebase: Codebase, path: str, name: str) -> _Callee | None:
    function = (codebase.facts(read_functions, path) or {}).get(name)
    return _Callee(path, name, function) if function else None
