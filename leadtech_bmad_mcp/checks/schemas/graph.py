"""Migrations that their tool cannot put in one order: a repeated id, a missing parent or a second head."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.schemas.migration_files import JOURNAL
from leadtech_bmad_mcp.codebase.schemas.migrations import JournalEntry, read_journal
from leadtech_bmad_mcp.codebase.schemas.model import Migration
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.enumerations import in_a_sentence, in_backticks
from leadtech_bmad_mcp.rulebook.hit import Hit

_NUMBER = re.compile(r"V(\d[\d._]*?)__|(\d+)[_-]")
_DATE = re.compile(r"20\d\d(?:\d{4})?")


class _Disorder(Struct, frozen=True):
    kind: str
    subject: str
    lines_by_path: dict[str, int]
    """The files that take part in it."""
    detail: str
    certain: bool = True

    @property
    def shares_a_day(self) -> bool:
        """Whether it is about files that are numbered by their date alone."""
        return self.kind == "repeated" and _DATE.fullmatch(self.subject) is not None

    def is_part_of(self, other: "_Disorder") -> bool:
        same = (self.kind, self.subject) == (other.kind, other.subject)
        return same and len(self.lines_by_path) <= len(other.lines_by_path)


def new_disorders(mapped: MappedChange, sequences: set[str]) -> Iterator[Hit]:
    history = mapped.after.view(History)
    # A Django migration may have its parent in any app.
    if any(file.path.endswith(".py") and file.status in ("deleted", "renamed") for file in mapped.change.files):
        sequences = sequences | set(filter(history.is_django, history.sequences))
    for sequence in sorted(sequences):
        if _is_lone_revision(mapped, sequence):
            continue
        disorders = list(_disorders(mapped.after, sequence))
        known = list(_disorders(mapped.before, _sequence_before(mapped, sequence))) if disorders else []
        for disorder in disorders:
            if not any(disorder.is_part_of(old) for old in known):
                yield _hit(mapped, disorder, _is_habit(disorder, known))


def _is_habit(disorder: _Disorder, known: list[_Disorder]) -> bool:
    """Tell whether the tool would have refused or skipped earlier files too, so the project runs them another way."""
    if disorder.kind == "unlisted":
        return sum(old.kind == "unlisted" for old in known) > 1
    if disorder.kind == "repeated" and not disorder.certain:
        return any(old.kind == "repeated" for old in known)
    return disorder.shares_a_day and any(old.shares_a_day for old in known)


def _is_lone_revision(mapped: MappedChange, sequence: str) -> bool:
    """Tell whether one revision is all that the repository has ever had of Alembic, so its history is elsewhere."""
    history = mapped.after.view(History)
    paths = history.sequences.get(sequence, [])
    if len(paths) != 1 or not paths[0].endswith(".py") or sequence in mapped.before.folders:
        return False
    return not history.is_django(sequence) and not mapped.after.files_ending("alembic.ini", "/env.py")


def _sequence_before(mapped: MappedChange, sequence: str) -> str:
    """Return where the folder was, if the change moved it."""
    paths = mapped.after.view(History).sequences.get(sequence)
    if not paths or sequence in mapped.before.folders:
        return sequence
    return posixpath.dirname(mapped.path_before(paths[0]))


def _hit(mapped: MappedChange, disorder: _Disorder, is_habit: bool) -> Hit:
    paths = list(disorder.lines_by_path)
    changed = [path for path in paths if path in mapped.change.by_path]
    path = (changed or paths)[-1]
    line = disorder.lines_by_path[path]
    excerpt = mapped.after.line(path, line)
    text = f"{disorder.kind} {disorder.subject}"
    return Hit(path, line, disorder.detail, excerpt, text, disorder.certain, note=is_habit)


def _disorders(codebase: Codebase, sequence: str) -> Iterator[_Disorder]:
    history = codebase.view(History)
    paths = history.sequences.get(sequence, [])
    migrations = history.migrations(path for path in paths if path.endswith(".py"))
    journal = f"{sequence}/{JOURNAL}"
    if journal in codebase.paths and not _is_run_by_wrangler(codebase, sequence):
        entries = codebase.facts(read_journal, journal)
        if entries is not None:
            # The journal makes its folder one of migrations, whatever that is called.
            listed = [f"{sequence}/{entry.tag}.sql" for entry in entries]
            yield from _journal_disorders(journal, entries, paths + [path for path in listed if path in codebase.paths])
    elif not migrations:
        yield from _repeated_numbers(sequence, paths)
    elif not any(migration.has_unknown_parents for migration in migrations.values()):
        if history.is_django(sequence):
            yield from _django_disorders(codebase, sequence, _of_tool(migrations, "django"))
        else:
            yield from _alembic_disorders(codebase, _of_tool(migrations, "alembic"))


def _is_run_by_wrangler(codebase: Codebase, sequence: str) -> bool:
    """Wrangler runs every file in its `migrations_dir` by name, whatever Drizzle's journal says."""
    for path in codebase.files_ending("wrangler.toml", "wrangler.json", "wrangler.jsonc"):
        for folder in re.findall(r"""migrations_dir"?\s*[=:]\s*["']([^"']+)""", codebase.text(path) or ""):
            if posixpath.normpath(posixpath.join(posixpath.dirname(path), folder)) == sequence:
                return True
    return False


def _of_tool(migrations: Mapping[str, Migration], tool: str) -> dict[str, Migration]:
    return {path: migration for path, migration in migrations.items() if migration.tool == tool}


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _all_of(names: list[str]) -> str:
    return in_a_sentence(in_backticks(names), most=len(names))


def _repeated_numbers(sequence: str, paths: list[str]) -> Iterator[_Disorder]:
    is_supabase = "supabase" in sequence.split("/")
    paths_by_number: dict[str, list[str]] = {}
    for path in paths:
        numbered = _NUMBER.match(posixpath.basename(path))
        if numbered and path.endswith(".sql"):
            paths_by_number.setdefault(numbered[1] or numbered[2], []).append(path)
    repeated = {number: twins for number, twins in paths_by_number.items() if len(twins) > 1}
    for number, twins in repeated.items():
        # Supabase and Flyway refuse a repeated number. Others may go by the whole name, which may start with a date.
        is_refused = is_supabase or posixpath.basename(twins[0]).startswith("V")
        if is_refused or not _DATE.fullmatch(number):
            detail = f"{_all_of([posixpath.basename(path) for path in twins])} have the same number, {number}"
            yield _Disorder("repeated", number, dict.fromkeys(twins, 1), detail, certain=is_refused)


def _journal_disorders(journal: str, entries: list[JournalEntry], paths: list[str]) -> Iterator[_Disorder]:
    files = {_stem(path): path for path in paths if path.endswith(".sql")}
    tags = {entry.tag for entry in entries}
    unlisted = [tag for tag in files if tag not in tags]
    for tag in unlisted:
        detail = f"`{tag}.sql` is not in `{journal}`, so Drizzle never runs it"
        yield _Disorder("unlisted", tag, {files[tag]: 1}, detail, certain=False)
    indexes = Counter(entry.index for entry in entries)
    latest = None
    for entry in entries:
        place = {journal: entry.line}
        if entry.tag not in files:
            yield _Disorder(
                "missing", entry.tag, place, f"the journal lists `{entry.tag}`, and that file does not exist"
            )
        if latest is not None and indexes[entry.index] > 1 and latest.index == entry.index:
            detail = f"`{latest.tag}` and `{entry.tag}` have the same index, {entry.index}"
            yield _Disorder("repeated", entry.tag, place, detail, certain=False)
        elif latest is not None and entry.time <= latest.time:
            detail = (
                f"`{entry.tag}` is dated no later than `{latest.tag}`, so a database that has run that one skips it"
            )
            yield _Disorder("skipped", entry.tag, place, detail, certain=False)
        if latest is None or entry.time > latest.time:
            latest = entry


def _alembic_disorders(codebase: Codebase, migrations: Mapping[str, Migration]) -> Iterator[_Disorder]:
    paths_by_id: dict[str, list[str]] = {}
    for path, migration in migrations.items():
        paths_by_id.setdefault(migration.id, []).append(path)
    for revision, twins in paths_by_id.items():
        if len(twins) > 1:
            detail = f"{_all_of([posixpath.basename(path) for path in twins])} have the same revision, `{revision}`"
            yield _Disorder("repeated", revision, {path: migrations[path].line for path in twins}, detail)
    parents = {parent.id for migration in migrations.values() for parent in migration.parents}
    # `version_locations` can spread the revisions over several folders.
    is_spread = any(_has_version_locations(codebase, path) for path in codebase.files_ending("alembic.ini"))
    for path, migration in migrations.items():
        for parent in migration.parents:
            if parent.id not in paths_by_id and not is_spread:
                detail = f"`{migration.id}` follows the revision `{parent.id}`, which does not exist"
                yield _Disorder("missing", parent.id, {path: parent.line}, detail)
    is_branched_on_purpose = any(migration.is_labelled_branch for migration in migrations.values())
    if parents <= paths_by_id.keys() and not is_branched_on_purpose and not is_spread:
        heads = {paths[0]: revision for revision, paths in paths_by_id.items() if revision not in parents}
        yield from _several_heads(heads, migrations, "alembic upgrade head")


def _has_version_locations(codebase: Codebase, path: str) -> bool:
    return bool(
        re.search(
            r"(?m)^(?:version_locations\s*=\s*\S+[ :;]+\S|recursive_version_locations\s*=\s*true)",
            codebase.text(path) or "",
        )
    )


def _django_disorders(codebase: Codebase, sequence: str, migrations: Mapping[str, Migration]) -> Iterator[_Disorder]:
    history = codebase.view(History)
    apps: dict[str, list[str]] = {}
    for folder in filter(history.is_django, history.sequences):
        apps.setdefault(posixpath.basename(posixpath.dirname(folder)), []).append(folder)
    own_app = posixpath.basename(posixpath.dirname(sequence))
    is_whole = True
    for path, migration in migrations.items():
        for parent in migration.parents:
            # An app that is not the project's is a library's.
            if (
                parent.app in apps
                and not parent.id.startswith("__")
                and not _is_django_migration(codebase, apps[parent.app], parent.id)
            ):
                is_whole = False
                detail = f"`{_stem(path)}` depends on `{parent.app}.{parent.id}`, which does not exist"
                yield _Disorder("missing", parent.id, {path: parent.line}, detail, certain=parent.app == own_app)
    if not is_whole or any(migration.replaces for migration in migrations.values()):
        return
    named = [parent for migration in migrations.values() for parent in migration.parents]
    # An app whose label is not its folder's name shows no parents of its own.
    followed = {parent.id for parent in named if parent.app == own_app}
    if followed:
        heads = {path: _stem(path) for path in migrations if _stem(path) not in followed}
        yield from _several_heads(heads, migrations, "migrate")


def _is_django_migration(codebase: Codebase, folders: list[str], name: str) -> bool:
    """Tell whether one of these folders has the migration, or one into which it was squashed."""
    if any(f"{folder}/{name}.py" in codebase.paths for folder in folders):
        return True
    history = codebase.view(History)
    siblings = history.migrations(path for folder in folders for path in history.sequences[folder])
    return any(name in migration.replaces for migration in siblings.values())


def _several_heads(heads: Mapping[str, str], migrations: Mapping[str, Migration], command: str) -> Iterator[_Disorder]:
    if len(heads) > 1:
        lines = {}
        for path in heads:
            parents = migrations[path].parents
            lines[path] = parents[0].line if parents else migrations[path].line
        detail = f"there are {len(heads)} heads, {_all_of(list(heads.values()))}, so `{command}` stops"
        yield _Disorder("heads", "", lines, detail)
