"""The files of a change that concern the schema. These questions need no map, so a check can leave at once."""

from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.codebase.schemas.migration_files import is_migration
from leadtech_bmad_mcp.project.regexes import compiled

_DECLARES_MODELS = (
    r"(?:pg|mysql|sqlite)Table\(|pgEnum\(|@Entity\(|"
    r"__tablename__|mapped_column\(|\bColumn\(|SQLModel|table=True|models\.[A-Z]"
)
TRANSACTION_WORDS = "(?i)transaction|atomic|begin"


def changed_migrations(change: Change) -> list[FileChange]:
    """Return the migrations that the change adds, edits, renames or deletes."""
    sources = [file for file in change.files if file.kind == "source"]
    return [file for file in sources if is_migration(file.path) or is_migration(file.old_path or "")]


def changed_model_files(change: Change) -> list[FileChange]:
    """Return the changed product files that may declare models, or did so before."""
    files = []
    for file in change.files:
        if file.role != "product" or is_migration(file.path):
            continue
        if file.language == "prisma" or _may_declare_models(file):
            files.append(file)
    return files


def _may_declare_models(file: FileChange) -> bool:
    if file.language not in ("python", "typescript", "javascript"):
        return False
    return compiled(_DECLARES_MODELS).search(file.after + file.removed_text) is not None
