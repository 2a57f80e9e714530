"""Writes that depend on each other, and that are committed one by one."""

import functools
import itertools
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.schemas.changed import TRANSACTION_WORDS
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.model import Write, WritingFunction, snake_case
from leadtech_bmad_mcp.codebase.schemas.queries import read_writes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.words import Words

_TRANSACTIONS = frozenset({"tx", "trx", "txn", "transaction", "manager"})
_DELETING = ("delete", "remove")
_CREATING = ("create", "insert")
_TEST_FOR_NOTHING = re.compile(r"\(?(?:(?:!|not )[\w.?]+|[\w.]+ (?:is None|===? null))\)?")
_CALLS_FOLLOWED = 2
_WRITES_COMPARED = 30


def new_split_writes(mapped: MappedChange, paths: list[str], words: Words) -> Iterator[Hit]:
    reported = set()
    for path in paths:
        for hit in _lost_transactions(mapped, path):
            reported.add((path, hit.text.partition(" ")[0]))
            yield hit
    for hit in new_faults(mapped, paths, functools.partial(_split_writes, words=words)):
        function = hit.text.partition(" ")[0]
        if (hit.path, function) not in reported:
            yield hit


def _lost_transactions(mapped: MappedChange, path: str) -> Iterator[Hit]:
    """Yield a hit for each function that keeps two writes and loses the transaction that held them together."""
    if not re.search(TRANSACTION_WORDS, mapped.change.by_path[path].removed_text):
        return
    may_have_moved = any(re.search(TRANSACTION_WORDS, file.added_text) for file in mapped.change.files)
    earlier = mapped.before.facts(read_writes, mapped.path_before(path)) or []
    for function in mapped.after.facts(read_writes, path) or ():
        if any(map(_is_in_transaction, function.writes)):
            continue
        namesakes = [write for old in earlier if old.name == function.name for write in old.writes]
        held = {write.target for write in namesakes if _is_in_transaction(write)}
        held -= {write.target for write in namesakes if not _is_in_transaction(write) and not function.name}
        writes = [write for write in function.writes if write.target in held and _changes_rows(write)]
        for first, second in itertools.combinations(writes[:_WRITES_COMPARED], 2):
            if may_have_moved and _may_run_in_transaction(mapped.after, path, function, first):
                break
            if _may_follow(first, second):
                detail = (
                    f"the change removes the transaction around `{first.target}` at line {first.line} "
                    f"and `{second.target}` at line {second.line}"
                )
                subject = f"{function.name} {first.target} {second.target}"
                yield Hit(path, first.line, detail, mapped.after.line(path, first.line), subject, certain=False)
                break


def _is_in_transaction(write: Write) -> bool:
    return write.is_in_transaction or not _TRANSACTIONS.isdisjoint(write.inputs)


def _changes_rows(write: Write) -> bool:
    verb = snake_case(write.target).partition("_")[0]
    return not write.is_recovery and (write.action != "call" or verb in (*_DELETING, *_CREATING, "update", "save"))


def _may_follow(first: Write, second: Write) -> bool:
    return second.branches[: len(first.branches)] == first.branches


def _split_writes(codebase: Codebase, path: str, words: Words) -> Iterator[Fault]:
    """Yield the first pair of dependent writes in each function."""
    # A route or an edge function has its name from its folder.
    place = re.sub(r"\W", "_", snake_case("/".join(path.split("/")[-2:])))
    for function in codebase.facts(read_writes, path) or ():
        name = f"{place}_{snake_case(function.name)}"
        if words.regex("not_product_functions").search(name):
            continue
        writes = _separate_writes(codebase, function, words)
        # A function that writes after a failure has its own way to put the data right.
        if any(write.is_recovery for write in writes):
            continue
        for first, second in itertools.combinations(writes[:_WRITES_COMPARED], 2):
            harm = _harm(first, second, words)
            if harm and not _may_run_in_transaction(codebase, path, function, first):
                detail = f"if the write at line {second.line} fails after the one at line {first.line}, {harm}"
                if function.name:
                    detail = f"in `{function.name}`, {detail}"
                # Another run computes the rows again, and a user can choose a default again.
                is_repeatable = first.action == "delete" and bool(words.regex("deriving").search(name))
                is_note = is_repeatable or _unset_mark(first, second, words) is not None
                yield Fault(f"{function.name} {first.target}", first.line, detail, certain=False, note=is_note)
                break


def _separate_writes(codebase: Codebase, function: WritingFunction, words: Words) -> list[Write]:
    """Return the writes that commit by themselves, those of the helpers that it calls included."""
    writes = [write for write in function.writes if not _is_in_transaction(write)]
    if len(writes) < 2:
        return []
    follows_calls = _names_suggest_harm(writes, words)
    separate = []
    for write in writes:
        if write.action != "call":
            separate.append(write)
        elif follows_calls and not words.regex("find_or_make").search(snake_case(write.target)):
            made = _write_behind(codebase, write.target, words, _CALLS_FOLLOWED)
            if made is not None:
                # A pair such as `deletePlan` and `createPlan` is about one table, whatever its variables are called.
                verb, _, noun = snake_case(write.target).partition("_")
                if verb in (*_DELETING, *_CREATING):
                    made = replace(made, target=noun)
                separate.append(
                    replace(write, action=made.action, target=made.target, text=made.text, results=frozenset())
                )
    return [write for write in separate if not _is_side_record(write, words)]


def _is_side_record(write: Write, words: Words) -> bool:
    return not write.target or bool(words.regex("side_records").search(snake_case(write.target)))


def _names_suggest_harm(writes: list[Write], words: Words) -> bool:
    """Tell whether the helpers' names speak of an amount, or of deleting and creating one thing."""
    names = [snake_case(write.target) for write in writes if write.action == "call"]
    phrases = [name.partition("_") for name in names]
    deleted = {noun for verb, _, noun in phrases if noun and verb in _DELETING}
    created = {noun for verb, _, noun in phrases if verb in _CREATING}
    return bool(deleted & created) or any(_is_about_amount(name, words) for name in names)


def _is_about_amount(text: str, words: Words) -> bool:
    return bool(words.regex("amounts").search(snake_case(text).replace("_", " ")))


def _write_behind(codebase: Codebase, name: str, words: Words, depth: int) -> Write | None:
    """Return the write that a helper commits, if the project has one function of this name."""
    # A name of one word, such as `update`, is any library's.
    if depth == 0 or "_" not in snake_case(name).strip("_"):
        return None
    paths = [path for path in codebase.files_with(name) if codebase.role(path) == "product"]
    facts = codebase.facts_by_path(read_writes, paths).values()
    named = [function for functions in facts for function in functions or () if function.name == name]
    committing = [function for function in named if any(write.action != "call" for write in function.writes)] or named
    if len(committing) != 1:
        return None
    made = []
    for write in committing[0].writes:
        behind = _write_behind(codebase, write.target, words, depth - 1) if write.action == "call" else write
        if behind is not None and not _is_side_record(behind, words):
            made.append(behind)
    adjustments = [write for write in made if _adjusts_amount(write, words)]
    return next(iter(adjustments + made), None)


def _adjusts_amount(write: Write, words: Words) -> bool:
    """Tell whether a write adds to, or takes from, something like a balance or a stock."""
    if write.action == "delete":
        return False
    sums = [line for line in write.text.split("\n") if re.search(r"\s[-+]=?\s|[a-z]crement", line)]
    is_update = write.action == "update" or ".save(" in write.text
    return is_update and any(_is_about_amount(f"{write.target} {line}", words) for line in sums)


def _harm(first: Write, second: Write, words: Words) -> str | None:
    """Return what is left behind if the second write fails, or None where the two do not plainly belong together."""
    if not _may_follow(first, second):
        return None
    if first.action == "delete" and second.action == "insert" and _same_table(first, second):
        # Rows that are picked by their own ids or by their age are meant to go, whatever else is added.
        if words.regex("chosen_rows").search(first.text):
            return None
        # A toggle inserts only where it found nothing to delete.
        if first.results.intersection(re.findall(r"\w+", " ".join(second.conditions))):
            return None
        return f"the old rows of `{first.target}` are gone and nothing replaces them"
    mark = _unset_mark(first, second, words)
    if mark:
        return f"no row of `{first.target}` is left with `{mark}`"
    if _adjusts_amount(first, words):
        return f"the amount in `{first.target}` has changed without the write to `{second.target}`"
    if _is_made_where_missing(first, second):
        return None
    if _adjusts_amount(second, words) and not (first.action == "insert" and _same_table(first, second)):
        return f"`{first.target}` is written and the amount in `{second.target}` is not adjusted"
    is_child = first.action == second.action == "insert" and first.results & second.inputs
    if is_child and not _same_table(first, second) and not _is_optional(second, first):
        return f"the new `{first.target}` row is left without its `{second.target}`"
    return None


def _unset_mark(first: Write, second: Write, words: Words) -> str | None:
    """Return the mark, such as `isDefault`, that the first write takes from a row so that another can get it."""
    if first.action != "update" or second.action == "delete" or not _same_table(first, second):
        return None
    unset = words.regex("unset_marks").search(first.text)
    return re.split(r"\W", unset[0])[0] if unset else None


def _is_made_where_missing(first: Write, second: Write) -> bool:
    """Tell whether the first write only supplies a row that was not found, which a second attempt then finds."""
    tests = [test for test in first.conditions if test not in second.conditions]
    return any(_TEST_FOR_NOTHING.fullmatch(test) for test in tests)


def _is_optional(child: Write, parent: Write) -> bool:
    """Tell whether the code also leaves the parent without this child."""
    if child.may_fail:
        return True
    for test in child.conditions:
        if test in parent.conditions:
            continue
        variables = set(re.findall(r"(?<![\w.])\w+", test)) - parent.results
        if any("err" not in variable.lower() for variable in variables):
            return True
    return False


def _same_table(first: Write, second: Write) -> bool:
    return first.target.lower() == second.target.lower()


def _may_run_in_transaction(codebase: Codebase, path: str, function: WritingFunction, write: Write) -> bool:
    """Tell whether a caller or a setting may hold a transaction open around the function."""
    if write.client == "django":
        if codebase.files_with("ATOMIC_REQUESTS True"):
            return True
    elif write.client not in function.parameters or path.endswith(".py"):
        return False
    phrases = [f"{function.name} {word}" for word in ("transaction", "$transaction", "atomic", "begin")]
    # Middleware can open one for the whole request, and hand it on as the client.
    if write.client == "db":
        phrases.append("transaction tx next")
    callers = {caller for caller in codebase.files_with(*phrases) if codebase.role(caller) == "product"}
    # Its own file names it once to define it.
    if len(re.findall(rf"\b{re.escape(function.name)}\(", codebase.text(path) or "")) < 2:
        callers.discard(path)
    return bool(callers)
