"""Finds what, in one changed file, brings a precedent back."""

import re
from collections.abc import Iterator, Set
from enum import IntEnum

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.changed_code import ChangedCode
from leadtech_bmad_mcp.knowledge.faults import fault_kinds, harvest_marks
from leadtech_bmad_mcp.knowledge.precedent import Precedent
from leadtech_bmad_mcp.knowledge.quotes import Quote
from leadtech_bmad_mcp.knowledge.relevance import is_same_file
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms_of_list
from leadtech_bmad_mcp.project.globs import glob_regex
from leadtech_bmad_mcp.project.project import MEMORY_FILES
from leadtech_bmad_mcp.project.records import replace

# A statement of more specific words than this shares one with any file.
_SHORT_STATEMENT = 6
_FEW_WORDS = 3
_LINES_OF_A_SHORT_ADDITION = 40
_FEWEST_SHARED_TERMS = 2
# So much of a quote does not match by chance: `lock_timeout = '3s'`.
_SIZE_OF_AN_EXPRESSION = 5


class Strength(IntEnum):
    FAINT = 0
    """The code shares a word or a file with it. A long piece of code does so by chance."""
    HINT = 1
    """The code is on its subject. Among many precedents, some always are."""
    LIKELY = 2
    """The code can have its fault, and shows no care for it."""
    SURE = 3
    """Such code most often has the fault."""
    REPEAT = 4
    """A line that can have its fault is the very code that it quotes."""
    BREACH = 5
    """The code holds what it bans."""
    CHOSEN = 6
    """The team gave it globs, or said that it always applies."""


class Cue(Struct, frozen=True):
    strength: Strength
    line: int | None = None
    is_of_its_kind: bool = False
    """The code shows the precedent's kind of fault, which need not be in the precedent's own words."""


def best_cues(precedent: Precedent, files: list[ChangedCode], is_one_of_few: bool) -> Iterator[tuple[ChangedCode, Cue]]:
    """Yield each file's strongest cue, where that is more than chance would give among so many precedents."""
    if precedent.entry.globs or precedent.entry.is_always:
        yield from ((code, Cue(Strength.CHOSEN)) for code in files if _is_in_scope(precedent, code))
        return
    if precedent.finding and not is_one_of_few:
        files = _files_worth_a_look(precedent, files)
    finders = {"review": _cues_of_finding, "knowledge": _cues_of_lesson, "standard": _cues_of_standard}
    for code in files:
        if not _can_concern(precedent, code):
            continue
        cues = finders[precedent.entry.origin](precedent, code)
        best = max(cues, key=lambda cue: cue.strength, default=None)
        if best and best.strength >= _weakest_to_count(code, is_one_of_few):
            yield code, best


def _weakest_to_count(code: ChangedCode, is_one_of_few: bool) -> Strength:
    if not is_one_of_few:
        return Strength.LIKELY
    return Strength.FAINT if code.code.count("\n") <= _LINES_OF_A_SHORT_ADDITION else Strength.HINT


def _files_worth_a_look(finding: Precedent, files: list[ChangedCode]) -> list[ChangedCode]:
    """Return the files that may hold more than a hint. Most findings of a large project have none."""
    kind = fault_kinds().get(finding.kind or "")
    if kind and finding.title_names_kind and not kind.is_in_a_name:
        return [code for code in files if code.has_room_for(kind)]
    if not (kind or _is_open(finding)):
        return []
    names = {quote.name for quote in finding.statement.subjects}
    return [code for code in files if not names.isdisjoint(code.names)]


def _is_open(finding: Precedent) -> bool:
    return finding.finding is not None and finding.finding.state != "fixed"


def _cues_of_finding(finding: Precedent, code: ChangedCode) -> Iterator[Cue]:
    cues_of_kind = list(_cues_of_kind(finding, code)) if finding.title_names_kind else []
    yield from cues_of_kind
    quoted = [quote for quote in finding.statement.subjects if quote.name in code.names]
    if _names_file(finding, code):
        if _is_open(finding):
            yield Cue(Strength.HINT)
        # The mended code still has what the finding quoted.
        elif not quoted:
            yield Cue(Strength.FAINT)
        return
    if not finding.terms.isdisjoint(code.package_terms):
        yield Cue(Strength.FAINT)
    for quote in quoted:
        line = code.line_of_quote(quote)
        if line is None or code.had(quote) or code.declares(quote):
            continue
        if quote.size > 1 and any(cue.line == line for cue in cues_of_kind):
            yield Cue(Strength.REPEAT, line, is_of_its_kind=True)
        elif _is_open(finding) and _is_written_again(finding, quote, code, line):
            yield Cue(Strength.LIKELY, line)
        elif quote.size > 1 or code.uses(quote):
            yield Cue(Strength.HINT, line)


def _is_written_again(finding: Precedent, quote: Quote, code: ChangedCode, line: int) -> bool:
    """Tell whether the line is the expression that a finding is about, or makes its call for the same purpose."""
    is_expression = quote.size >= _SIZE_OF_AN_EXPRESSION and (quote.is_a_call or quote.is_an_assignment)
    if is_expression and quote.name in finding.entry.title:
        return True
    # An entry with no state, such as a retrospective's, often names a call without blaming it.
    has_a_state = finding.finding is not None and finding.finding.state is not None
    return has_a_state and quote.is_a_call and _is_about_the_place(finding, code, line)


def _cues_of_lesson(lesson: Precedent, code: ChangedCode) -> Iterator[Cue]:
    yield from (Cue(Strength.BREACH, line) for _, line in _banned_code(lesson, code))
    for cue in _cues_of_kind(lesson, code):
        yield cue if _speaks_for_its_kind(lesson, code, cue) else replace(cue, strength=Strength.HINT)
    if _names_file(lesson, code):
        yield Cue(Strength.LIKELY if len(lesson.entry.paths) == 1 else Strength.HINT)
    for quote in (*lesson.statement.subjects, *lesson.statement.prescribed, *lesson.statement.scope.enclosing):
        line = code.line_of_quote(quote)
        if line is None:
            continue
        is_likely = code.uses(quote) and _is_about_the_place(lesson, code, line)
        yield Cue(Strength.LIKELY if is_likely else Strength.HINT, line)
    yield from _cues_of_words(lesson, code)


def _cues_of_words(lesson: Precedent, code: ChangedCode) -> Iterator[Cue]:
    """Words count where they say what the file is about or what it calls, or where several stand in one line."""
    specific = lesson.all_terms - common_terms()
    if specific.isdisjoint(code.terms):
        return
    shared = lesson.terms & code.terms
    is_on_its_subject = not shared.isdisjoint(code.subject_terms)
    line, together = code.line_with_most(specific)
    if is_on_its_subject and len(together) >= _FEW_WORDS and _has_most_of(lesson.terms, together):
        yield Cue(Strength.LIKELY, line)
    if len(together) >= _FEWEST_SHARED_TERMS and not together.isdisjoint(shared):
        yield Cue(Strength.HINT, line)
    if is_on_its_subject and len(shared) >= _FEWEST_SHARED_TERMS:
        yield Cue(Strength.HINT)
    if is_on_its_subject or not shared.isdisjoint(code.call_terms):
        yield Cue(Strength.FAINT)
    line, together = code.line_with_most(lesson.all_terms)
    if len(together) >= _FEW_WORDS and not together.isdisjoint(specific):
        yield Cue(Strength.FAINT, line)


def _cues_of_standard(standard: Precedent, code: ChangedCode) -> Iterator[Cue]:
    scope = standard.statement.scope
    for cue in _cues_in_any_place(standard, code):
        if not scope.other_places or scope.is_named_by(code.terms_around(cue.line or 1)):
            yield cue


def _cues_in_any_place(precedent: Precedent, code: ChangedCode) -> Iterator[Cue]:
    statement = precedent.statement
    for quote, breach in _banned_code(precedent, code):
        # A ban that many files break is dead, or has a condition that only a reader can tell.
        if not code.is_a_habit(quote, statement.scope):
            yield Cue(Strength.BREACH, breach)
    # Code that does not hold what is banned follows the standard.
    if any(not quote.is_only_as_a_call for quote in statement.banned):
        return
    if statement.is_conditional or statement.scope.enclosing:
        return
    is_followed = any(map(code.has_name, statement.prescribed))
    kind = fault_kinds().get(precedent.kind or "")
    # A maxim such as "avoid duplication" adds nothing to the flag that a rule has raised, and a standard that
    # quotes code is about that code.
    if kind and precedent.title_names_kind and (kind.code or kind.room) and not (statement.subjects or is_followed):
        yield from (cue for cue in _cues_of_kind(precedent, code) if _speaks_for_its_kind(precedent, code, cue))
    if len(precedent.terms - precedent.name_terms) > _SHORT_STATEMENT:
        return
    is_neglected = bool(statement.prescribed) and not is_followed
    for quote in (*statement.subjects, *statement.prescribed):
        line = code.line_of_quote(quote)
        if line is not None and code.calls(quote):
            yield Cue(Strength.LIKELY if is_neglected else Strength.HINT, line)
    if statement.banned or not statement.is_firm:
        return
    words = statement.subject_words
    if len(words) >= _FEWEST_SHARED_TERMS and words <= code.terms and not words.isdisjoint(code.path_terms):
        if is_neglected:
            yield Cue(Strength.LIKELY if statement.is_universal else Strength.HINT)
        yield Cue(Strength.FAINT)
    if not precedent.terms.isdisjoint(words & code.subject_terms):
        yield Cue(Strength.FAINT)


def _banned_code(precedent: Precedent, code: ChangedCode) -> Iterator[tuple[Quote, int]]:
    """Yield each banned quote that the file holds in a place where it is banned, with its line."""
    scope = precedent.statement.scope
    for quote in precedent.statement.banned:
        line = code.line_of_quote(quote)
        if line is None or not scope.includes(code.file.path):
            continue
        if not scope.enclosing or any(code.has_around(line, outer) for outer in scope.enclosing):
            yield quote, line


def _cues_of_kind(precedent: Precedent, code: ChangedCode) -> Iterator[Cue]:
    kind = fault_kinds().get(precedent.kind or "")
    if kind is None:
        return
    if kind.is_in_a_name:
        for quote in (*precedent.statement.banned, *precedent.statement.subjects):
            line = code.line_of_quote(quote)
            if line is not None and quote.name not in code.packages and not code.declares(quote):
                yield Cue(Strength.SURE, line, is_of_its_kind=True)
    line = code.line_of_flag(kind)
    if line is not None:
        yield Cue(Strength.SURE, line, is_of_its_kind=True)
    room = code.line_of_room(kind)
    if room is None or code.takes_care_of(kind):
        return
    yield Cue(Strength.HINT, room, is_of_its_kind=True)
    line = code.line_of_fault(kind)
    if line is not None:
        yield Cue(Strength.SURE if kind.is_narrow else Strength.LIKELY, line, is_of_its_kind=True)


def _is_about_the_place(precedent: Precedent, code: ChangedCode, line: int) -> bool:
    """Tell whether the lines around a quote also have the plain words of the precedent."""
    words = precedent.terms - precedent.name_terms
    shared = words & code.terms_around(line)
    return len(shared) >= min(len(words), _FEWEST_SHARED_TERMS) and _has_most_of(words, shared)


def _speaks_for_its_kind(precedent: Precedent, code: ChangedCode, cue: Cue) -> bool:
    """Tell whether a standard or a lesson says of this line what its kind would.

    It is shown in its own words, which may be about one case of the kind, or only mention it.
    """
    kind = fault_kinds()[precedent.kind or ""]
    words = precedent.terms - precedent.name_terms
    if precedent.title_names_kind and (len(words) <= _FEW_WORDS or kind.id in harvest_marks(precedent.entry.text)):
        return True
    known = code.terms_around(cue.line or 1) | terms_of_list(f"{kind.name} {kind.lesson}")
    return bool(words) and _has_most_of(words, known)


def _has_most_of(wanted: frozenset[str], present: Set[str]) -> bool:
    return 2 * len(wanted & present) >= len(wanted)


def _is_in_scope(precedent: Precedent, code: ChangedCode) -> bool:
    if not precedent.entry.globs:
        return code.file.kind in ("source", "test")
    try:
        return re.search(glob_regex(list(precedent.entry.globs)), code.file.path) is not None
    except ValueError:
        return False


def _can_concern(precedent: Precedent, code: ChangedCode) -> bool:
    """Tell whether a precedent is for this sort of file: in its folder and its language, a test or the product."""
    entry = precedent.entry
    kind = fault_kinds().get(precedent.kind or "")
    if kind and kind.files == "story":
        return False
    if entry.origin == "standard" and not _is_surely_for(precedent, code):
        return False
    if _names_file(precedent, code):
        return True
    if code.file.kind not in ("source", "test") or (precedent.families and code.family not in precedent.families):
        return False
    if entry.origin == "standard" and entry.source.endswith(MEMORY_FILES):
        folder = entry.source[: entry.source.rfind("/") + 1]
        if not code.file.path.startswith(folder):
            return False
    if code.file.kind == "test":
        return precedent.is_about_tests or bool(kind and kind.files == "test")
    return not precedent.is_about_tests or bool(kind and kind.files == "any")


def _is_surely_for(standard: Precedent, code: ChangedCode) -> bool:
    """Tell whether a standard holds in a file. It does not in a tool, nor in the file that it sends others to."""
    statement = standard.statement
    if statement.scope.excepts(code.file.path) or not statement.scope.includes(code.file.path):
        return False
    if statement.scope.paths:
        return True
    if code.is_a_tool or _names_file(standard, code):
        return False
    # "Go through the config" is not for `config/mail.ts`.
    return not statement.banned or statement.prescribed_words.isdisjoint(code.place_terms)


def _names_file(precedent: Precedent, code: ChangedCode) -> bool:
    if code.file_name not in precedent.file_names:
        return False
    return any(is_same_file(code.file.path, path) for path in precedent.entry.paths)
