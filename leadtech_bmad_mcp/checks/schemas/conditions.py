"""Whether a project changes its database through migrations."""

import re

from leadtech_bmad_mcp.checks.schemas.changed import changed_migrations
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.schemas.history import History
from leadtech_bmad_mcp.codebase.sides import map_work_tree
from leadtech_bmad_mcp.rulebook.subjects import Patch, Plan

_SETUP_FILES = ("alembic.ini", "migrations/__init__.py", "migration_lock.toml")
_RUNS_MIGRATIONS = re.compile(r"prisma migrate|drizzle-kit (?:generate|migrate)|migration:run")
_PUSHES_SCHEMA = re.compile(r"\b(?:prisma db|drizzle-kit) push\b")
_DEPLOYING_SCRIPT = re.compile(r"(?:pre|post|vercel-)?(?:build|deploy)")
_APPLIES_MIGRATIONS = re.compile(r"prisma migrate deploy|drizzle-kit migrate|migration:run|alembic upgrade")
_WRITES_MIGRATIONS = re.compile(r"prisma migrate dev|drizzle-kit generate")
_INSTRUCTIONS = re.compile(
    r"(?:^README\.md|package\.json|Dockerfile|Makefile|Procfile|\.sh|\.toml|(?:workflows/|compose)[^/]*\.ya?ml)$"
)


def has_migrations(subject: Patch | Plan) -> bool:
    """Tell whether the project has a migration, or it or its story runs them. With only a diff, it may have."""
    if isinstance(subject, Plan):
        return _has_migrations(map_work_tree(subject.project))
    if any(_RUNS_MIGRATIONS.search(claim.story.plan) for claim in subject.claims):
        return True
    if subject.mapped is None or _has_migrations(subject.mapped.after):
        return True
    # The change may delete the only migration.
    return bool(changed_migrations(subject.change))


def _has_migrations(codebase: Codebase) -> bool:
    if codebase.view(History).sequences or codebase.files_ending(*_SETUP_FILES):
        return True
    manifests = [path for path in codebase.files_with("migrate", "migration") if path.endswith("package.json")]
    scripts = "".join(codebase.text(path) or "" for path in manifests)
    return bool(_RUNS_MIGRATIONS.search(scripts)) and not _PUSHES_SCHEMA.search(scripts)


def pushes_schema(codebase: Codebase, path: str) -> bool:
    """Tell whether a schema goes straight to the database: with each build, or as the only way that is named."""
    for package in codebase.view(Packages).above(path, "npm"):
        scripts = package.manifest.scripts if package.manifest else {}
        if any(
            _DEPLOYING_SCRIPT.fullmatch(name) and _PUSHES_SCHEMA.search(command) for name, command in scripts.items()
        ):
            return True
    commands = codebase.view(_instructions)
    is_migrated = _APPLIES_MIGRATIONS.search(commands) or _WRITES_MIGRATIONS.search(commands)
    return bool(_PUSHES_SCHEMA.search(commands)) and not is_migrated


def deploys_migrations(codebase: Codebase) -> bool:
    return bool(_APPLIES_MIGRATIONS.search(codebase.view(_instructions)))


def _instructions(codebase: Codebase) -> str:
    """Return the text of the project's scripts and pipelines, and of its README."""
    paths = [path for path in codebase.paths if _INSTRUCTIONS.search(path) and codebase.is_own(path)]
    return "\n".join(codebase.text(path) or "" for path in paths)
