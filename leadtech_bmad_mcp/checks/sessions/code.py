"""One file as the session check reads it: its text, what its tree holds, and the rule's words."""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from ast_grep_py import SgNode
from msgspec import Struct

from leadtech_bmad_mcp.change.brackets import missing_closers
from leadtech_bmad_mcp.change.masks import hunk_spans
from leadtech_bmad_mcp.change.syntax import grammar_of, span_of
from leadtech_bmad_mcp.checks.sessions import constructs
from leadtech_bmad_mcp.checks.sessions.constructs import Assignment, Call, Class, Field, Kinds
from leadtech_bmad_mcp.checks.sessions.vocabulary import SessionWords
from leadtech_bmad_mcp.codebase.nodes import FUNCTION_KINDS, field_text
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.source import Source

# Of a file past the limits, the lines around each mention are parsed.
_NEAR_A_SESSION = r"(?i)(?:^.*\n){0,10}.*(?:sess|token|jwt|cookie).*(?:\n.*){0,40}"
# They are searched as text, since a diff's hunk or a broken file has them too.
_IMPORTS = (
    r"""(?i)\b(?:import|const|let|var)\b[^;'"()]*\bNAME\b[^;'"()]*(?:from|require\()\s*['"]([^'"]+)""",
    r"(?im)^from ([\w.]+) import (?:\([^()]*|.*)\bNAME\b",
    r"(?m)^import (NAME\.[\w.]+)",
)
_MOST_PIECES = 200
_MOST_PUTS = 50
"""No record has this many fields, and the bound keeps the work linear in a file with thousands of sites."""


class Code(Struct, frozen=True, dict=True):
    source: Source
    vocabulary: SessionWords

    @property
    def text(self) -> str:
        """The file with its comments blanked."""
        return self.source.view("code-and-strings")

    @property
    def bare(self) -> str:
        """The file with its comments and strings blanked."""
        return self.source.view("code")

    def text_of(self, node: SgNode) -> str:
        start, end = span_of(node)
        return self.text[start:end]

    @cached_property
    def kinds(self) -> Kinds | None:
        """The grammar's kinds of node, or None if the file has no grammar or is too large to parse."""
        if not self.text or self.source.limit:
            return None
        return constructs.KINDS.get(grammar_of(self.source.language) or "")

    @cached_property
    def calls(self) -> dict[SgNode, Call]:
        if self.kinds is None:
            return {}
        return {call.node: call for call in constructs.calls_in(self.source.tree, self.kinds, self.text)}

    def calls_listed(self, name: str) -> Iterator[tuple[Call, int]]:
        """Yield each call whose callee ends with an entry of the rule's list, and where that entry starts."""
        regex = compiled(rf"{self.vocabulary.words.pattern(name)}\b")
        starts = {found.end(): found.start() for found in regex.finditer(self.text)}
        for call in self.calls.values():
            end = call.callee_start + len(call.callee)
            if end in starts:
                yield call, starts[end]

    def calls_between(self, start: int, end: int) -> list[Call]:
        """Return the calls whose arguments open between these positions."""
        calls = self._calls_in_order
        first = bisect.bisect_left(calls, start, key=_opening)
        last = bisect.bisect_left(calls, end, key=_opening)
        return calls[first:last]

    def saves(self, made: Call) -> bool:
        """Return whether a call that saves things is given this new object, or its variable, or is its method."""
        for ancestor in made.node.ancestors():
            if ancestor.kind() in FUNCTION_KINDS:
                break
            if ancestor in self.calls and self.vocabulary.lists("savers", self.calls[ancestor].method):
                return True
        holder = self.holder_of(made)
        return holder is not None and holder.target.rpartition(".")[2] in self._saved_names

    @cached_property
    def _saved_names(self) -> set[str]:
        names: set[str] = set()
        for call in self.calls.values():
            if self.vocabulary.lists("savers", call.method):
                names.update(call.names, re.findall(r"\w+", call.argument_text(0)), [call.argument_text(1)])
        return names

    @cached_property
    def classes(self) -> list[Class]:
        if self.kinds is None:
            return []
        return list(constructs.classes_in(self.source.tree, self.kinds, self.bare))

    def fields(self, node: SgNode | None = None, key: str = "") -> list[Field]:
        """Return the fields at any depth of a node or of the whole file. With `key`, only those that have it."""
        if self.kinds is None or key not in self.text:
            return []
        found = constructs.fields_in(node or self.source.tree, self.kinds)
        return [field for field in found if not key or field.key == key]

    def module_of(self, name: str) -> str:
        """Return the module from which the file imports a name, in any case. It is empty if no import shows."""
        for pattern in _IMPORTS:
            found = compiled(pattern.replace("NAME", re.escape(name))).search(self.text)
            if found:
                return found[1]
        return ""

    def definitions_of(self, name: str) -> list[str]:
        """Return the text of each class, and of each object that is written out, that has this name."""
        nodes = [found.node for found in self.classes if found.name == name]
        nodes += [found.value for found in self._assignments_by_target.get(name, []) if found.value.kind() == "object"]
        return [self.text_of(node) for node in nodes]

    def function_around(self, position: int) -> SgNode | None:
        if self.kinds is None:
            return None
        return self.source.outline.function_at(position)

    def assignments_to(self, name: str, position: int) -> tuple[list[Assignment], Assignment | None]:
        """Return the last two assignments to a name that start above a position, and the first one below it."""
        assignments = self._assignments_by_target.get(name, [])
        index = bisect.bisect_left(assignments, position, key=lambda assignment: span_of(assignment.node)[0])
        following = assignments[index] if index < len(assignments) else None
        return assignments[max(index - 2, 0) : index], following

    def holder_of(self, call: Call) -> Assignment | None:
        """Return the assignment that keeps a call's result, unless another call or a function takes it first."""
        for ancestor in call.node.ancestors():
            if ancestor.kind() in FUNCTION_KINDS:
                return None
            if ancestor in self._assignments:
                return self._assignments[ancestor]
            outer = self.calls.get(ancestor)
            if outer and _opening(outer) <= call.callee_start:
                return None
        return None

    def puts_into(self, name: str, start: int, end: int) -> list[str]:
        """Return the assignments and calls between these positions that put something into a variable."""
        puts = self._puts.get(name.rpartition(".")[2], [])
        first = bisect.bisect_left(puts, (start,))
        last = min(bisect.bisect_left(puts, (end,)), first + _MOST_PUTS)
        return [self.text[put_start:put_end] for put_start, put_end in puts[first:last]]

    @cached_property
    def _calls_in_order(self) -> list[Call]:
        return list(self.calls.values())

    @cached_property
    def _assignments(self) -> dict[SgNode, Assignment]:
        if self.kinds is None:
            return {}
        return {found.node: found for found in constructs.assignments_in(self.source.tree, self.kinds)}

    @cached_property
    def _assignments_by_target(self) -> dict[str, list[Assignment]]:
        by_target = defaultdict(list)
        for assignment in self._assignments.values():
            by_target[assignment.target].append(assignment)
        return by_target

    @cached_property
    def _puts(self) -> dict[str, list[tuple[int, int]]]:
        puts = defaultdict(list)
        for assignment in self._assignments.values():
            # Every name but the last may be the variable: `(row as any).end`, `this.row.end`, `row["end"]`.
            for name in re.findall(r"\w+", assignment.target)[:-1]:
                puts[name].append(span_of(assignment.node))
        if self.kinds:
            for merge in constructs.merges_in(self.source.tree, self.kinds):
                puts[field_text(merge, "left").rpartition(".")[2]].append(span_of(merge))
        for call in self.calls.values():
            if call.names == ["Object", "assign"]:
                puts[call.argument_text(0)].append(span_of(call.node))
            elif self.vocabulary.lists("setters", call.method):
                for name in call.names[:-1]:
                    puts[name].append(span_of(call.node))
        return {name: sorted(spans) for name, spans in puts.items()}


def _opening(call: Call) -> int:
    return span_of(call.argument_list)[0]


def pieces_of(source: Source, vocabulary: SessionWords) -> Iterator[tuple[Code, int, int]]:
    """Yield the whole file or, where it cannot be parsed whole, its pieces. Each comes with its start and its end."""
    whole = Code(source, vocabulary)
    if source.file.partial:
        spans = hunk_spans(source.text)
    elif whole.text and source.limit:
        mentions = compiled(_NEAR_A_SESSION).finditer(whole.text)
        spans = [found.span() for found in islice(mentions, _MOST_PIECES)]
    else:
        yield whole, 0, len(source.text)
        return
    for start, end in spans:
        text = f"{whole.text[start:end]}\n{missing_closers(whole.bare[start:end])}"
        yield Code(Source(text, source.file, source.project), vocabulary), start, end
