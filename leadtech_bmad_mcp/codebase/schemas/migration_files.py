"""Which files are migrations, as their paths show, and which of them run as one sequence."""

import posixpath
import re

from leadtech_bmad_mcp.change.roles import is_archived
from leadtech_bmad_mcp.project.text import word_set

JOURNAL = "meta/_journal.json"
"""Drizzle's list of the migrations in the folder above it."""
_FOLDERS = word_set("migrations migration migrate drizzle flyway changelog")
_FOLDER_OF_ONE_DATABASE = re.compile(r"migrations[-_](?:postgres\w*|pg|sqlite|mysql)")
_ENDINGS = (".sql", ".py", ".ts", ".js", ".mjs", ".cjs", ".cs", ".php", ".rb")
_NOT_FORWARD_FOLDERS = word_set("down revert rollback rollbacks meta tests __tests__")
# It spares most of a project's paths the closer look.
_MAY_BE_MIGRATION = re.compile(r"igrat|versions/|\.sql$")
_WAY_BACK = re.compile(
    r"(?:^|[._-])(?:down|undo)\.\w+$|^[\d_-]*(?:rollback|undo)|rollback\.|^u\d.*__|\.(?:test|spec|d)\."
)


def is_migration(path: str) -> bool:
    """Tell whether a file is one that a tool runs to take a database forward."""
    if not path.endswith(_ENDINGS) or not _MAY_BE_MIGRATION.search(path):
        return False
    if is_way_back(path) or is_archived(path):
        return False
    *folders, name = path.lower().split("/")
    if name.endswith(".py") and folders[-1:] == ["versions"]:
        return name != "__init__.py" and (bool(re.search("alembic|migrat", path.lower())) or "db" in folders)
    if name.endswith(".sql") and any(map(_FOLDER_OF_ONE_DATABASE.fullmatch, folders)):
        return True
    if name.endswith(".sql"):
        return not _FOLDERS.isdisjoint(folders) or bool(re.match(r"v\d[\d._]*__|.*\.up\.sql$", name))
    # Beside the migrations lies the code that runs them.
    return not _FOLDERS.isdisjoint(folders) and bool(re.search(r"^\d|\d{8}", name))


def is_way_back(path: str) -> bool:
    """Tell whether a file undoes a migration, or only accompanies one."""
    *folders, name = path.lower().split("/")
    return not _NOT_FORWARD_FOLDERS.isdisjoint(folders) or bool(_WAY_BACK.search(name))


def sequence_of(path: str) -> str:
    """Return the folder whose migrations run one after the other. Prisma gives each a folder of its own in it."""
    folder, name = posixpath.split(path)
    return posixpath.dirname(folder) if name in ("migration.sql", "up.sql") else folder


def place_in_sequence(path: str) -> list[str]:
    """Return a key that sorts paths with their numbers compared as numbers."""
    # Dates of different lengths compare as text.
    return [part.zfill(7) if part.isdigit() else part for part in re.split(r"(\d+)", path)]
