"""The role of a file in its project, as its path gives it. A role divides a kind more finely."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from leadtech_bmad_mcp.change.languages import PATHS_REMEMBERED
from leadtech_bmad_mcp.project.text import word_set

if TYPE_CHECKING:
    from leadtech_bmad_mcp.change.kinds import Kind

Role = Literal[
    # The kind `source`.
    "product",
    "script",
    "mock",
    "scaffold",
    "archived",
    "copy",
    # Code that is kept to be read, and is neither built nor run. A test that was put aside is one too.
    "sketch",
    # The kind `foreign`. A script that is compiled beside its source is `generated` too, and stays source.
    "generated",
    "vendored",
    # Of any kind: a log, a patch, a tool's cache, or what an editor, a system or a client leaves behind.
    "stray",
    # The kinds that are not divided.
    "test",
    "config",
    "docs",
    "artefact",
    "tooling",
    "opaque",
]

_STRAY_FOLDERS = word_set(
    ".idea .vs .history __macosx __pycache__ .pytest_cache .mypy_cache .ruff_cache .nyc_output .turbo .playwright-mcp "
    "test-results playwright-report htmlcov lcov-report"
)
_STRAY_NAMES = word_set(
    ".ds_store thumbs.db ehthumbs.db desktop.ini .directory nohup.out nul .coverage coverage.xml coverage.out "
    "coverage-final.json lcov.info junit.xml .eslintcache .codex session.vim .netrwhist core scheduled_tasks.lock"
)
_STRAY_ENDINGS = tuple(
    word_set(
        ".log .orig .rej .bak .old .tmp .temp .swp .swo .swn .pid .stackdump .tsbuildinfo .iml .suo ~ # "
        ":zone.identifier .local .local.json .local.md .local.toml .local.yaml .local.yml "
        ".dmp .cpuprofile .heapsnapshot .sublime-workspace"
    )
)
_STRAY_STARTS = ("._", ".#", "~$", ".~lock.", ".aider.chat.", ".aider.input.", ".nfs", ".fuse_hidden")
# Only at the root: `locales/logs/` and `docs/temp/` can hold a story's work.
_STRAY_TOP_FOLDERS = word_set("log logs tmp .tmp temp")
_SAVED_OUTPUT = re.compile(r"\.log\.[\d.-]+$|(?:^|[._-])(?:log|out|output|results?)s?\.txt$")

_VENDOR_FOLDERS = word_set("vendor third_party third-party pods .yarn vendored")

_SCRIPT_FOLDERS = word_set("script seeds seeders .github scripts benchmarks .husky")
_BROWSER_FOLDERS = word_set("public static assets www wwwroot")
_SHELL_SUFFIXES = (".sh", ".bash", ".zsh", ".ps1", ".bat")
_SEED_NAME = re.compile(r"(?:^|[._-])seed(?:s|er)?[._-]")
_CHORE_NAME = re.compile(
    r"(?:apply|backfill|check|cleanup|debug|fix|generate|init|migrate|reset|run|update|verify)[_-]"
)
_PRODUCT_FOLDERS = word_set(
    "src app pages components features modules routes lib services api server internal pkg functions"
)

_MOCK_FOLDERS = word_set("mock mocks mock-server mock-api mock-data fakes stubs fixtures demo demos examples")
_MOCK_NAME = re.compile(r"(?:^|[._-])(?i:mock|fake|demo)s?(?:[._-]|[A-Z])|[a-z](?:Mock|Demo|Example)s?\.")

_PUT_ASIDE = r"(?:archived?|old|backups?|bak)"
_ARCHIVE_FOLDER = re.compile(
    rf"[._]?{_PUT_ASIDE}(?:[._-](?:migrations?|[\d._-]+))?|migrations?[._-]{_PUT_ASIDE}[\d._-]*"
)
_ROLLBACK_NAME = re.compile(r"[\d_-]*rollback")

# What a file manager or a syncing tool adds to a name: `cart 2.ts`, `cart copy.ts`, `cart - Copy.ts`, `cart (1).ts`.
_COPY_MARK = re.compile(r"(?: (?:- )?[cC]opy(?: \d+| \(\d+\))?| \d+| \(\d+\))(?=\.\w+$)")

_DESIGN_FOLDER = re.compile(
    r"(?:^|[._-])(?:mock-?ups?|wireframes?|maquettes?|prototypes)$|^(?:u[ix][_-])?designs?$"
    r"|^v0[_-].*design|^design[_-](?:ref|handoff)"
)
# Only the languages whose imports can show that the product uses the file after all.
_SKETCH_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte", ".py", ".html", ".css")
_SKETCH_NAME = re.compile(r"\.(?:example|sample|old|bak|orig)\.\w+$")
_DOCUMENTS = re.compile(r"(?:docs?|openspec|specs/\d[^/]*)(?=/)")
# A plain `archive` is often a feature's folder, and a router may serve a folder that starts with an underscore.
_ATTIC = re.compile(
    r"(?:attic|old|deprecated)(?=/)"
    r"|(?:scripts/|(?:(?!routes/|pages/)[^/]+/)*_+)(?:attic|archived?|old|deprecated)(?=/)"
)
_WORKSPACE_FOLDERS = word_set("apps packages libs")

_SCAFFOLD_NAMES = word_set("manage.py asgi.py wsgi.py gradlew.bat vite-env.d.ts reportwebvitals.js")
_SHADCN_COMPONENTS = word_set(
    "accordion alert alert-dialog aspect-ratio avatar badge breadcrumb button button-group calendar card carousel "
    "chart checkbox collapsible command context-menu dialog drawer dropdown-menu empty field form hover-card input "
    "input-group input-otp item kbd label menubar navigation-menu pagination popover progress radio-group resizable "
    "scroll-area select separator sheet sidebar skeleton slider sonner spinner switch table tabs textarea toast "
    "toaster toggle toggle-group tooltip use-toast"
)


@functools.lru_cache(maxsize=PATHS_REMEMBERED)
def role_of(path: str, kind: "Kind") -> Role:
    """Return the role of a file of this kind, from its path alone."""
    *folders, name = path.lower().split("/")
    if kind in ("source", "test") and name.endswith(_SKETCH_SUFFIXES) and _ATTIC.match(path.lower()):
        return "sketch"
    if kind == "source":
        return "stray" if _is_in_stray_place(folders, name) else _source_role(path, folders, name)
    if kind != "artefact" and _is_stray(folders, name):
        return "stray"
    if kind == "foreign":
        return "generated" if _VENDOR_FOLDERS.isdisjoint(folders) else "vendored"
    return kind


def is_surely_script(path: str) -> bool:
    """Tell whether a script is in a language or a place from which product code imports nothing."""
    *folders, name = path.lower().split("/")
    if name.endswith((*_SHELL_SUFFIXES, ".sql")):
        return True
    return not _SCRIPT_FOLDERS.isdisjoint(folders) and _PRODUCT_FOLDERS.isdisjoint(folders)


def is_archived(path: str) -> bool:
    """Tell whether a migration or another file of SQL was put aside. Databases may have run it before that."""
    return any(map(_ARCHIVE_FOLDER.fullmatch, path.lower().split("/")[:-1]))


def sketch_folder(path: str) -> str | None:
    """Return the folder of documents, or the attic, that holds the file."""
    found = _DOCUMENTS.match(path.lower()) or _ATTIC.match(path.lower())
    return path[: found.end()] if found else None


def derived_role(path: str, exists: Callable[[str], bool]) -> Role | None:
    """Return the role of a file that was compiled or copied from one beside it, or None for any other file."""
    stem, _, ending = path.rpartition(".")
    if ending in ("js", "jsx") and (exists(f"{stem}.ts") or exists(f"{stem}.tsx")):
        return "generated"
    original = _original_of(path)
    if original and exists(original):
        return "copy"
    return None


def _original_of(path: str) -> str | None:
    """Return the path that a file was copied from, if its name is a copy's. A migration runs under any name."""
    if " " not in path or path.endswith(".sql") or _is_among_migrations(path.lower().split("/")[:-1]):
        return None
    original = _COPY_MARK.sub("", path)
    return None if original == path else original


def is_shadcn_component(path: str) -> bool:
    *folders, name = path.split("/")
    return folders[-2:] == ["components", "ui"] and name.partition(".")[0] in _SHADCN_COMPONENTS


def _is_in_stray_place(folders: list[str], name: str) -> bool:
    return name.startswith(_STRAY_STARTS) or ".history" in folders


def _is_stray(folders: list[str], name: str) -> bool:
    if name.endswith((".patch", ".diff")):
        # Package managers apply the patches of this folder.
        return "patches" not in folders
    if name in _STRAY_NAMES or name.endswith(_STRAY_ENDINGS) or name.startswith(_STRAY_STARTS):
        return True
    if folders and folders[0] in _STRAY_TOP_FOLDERS:
        return True
    if folders[-1:] == [".vscode"] and name == "settings.json":
        return True
    return not _STRAY_FOLDERS.isdisjoint(folders) or bool(_SAVED_OUTPUT.search(name))


def _source_role(path: str, folders: list[str], name: str) -> Role:
    if name in _SCAFFOLD_NAMES or is_shadcn_component(path):
        return "scaffold"
    if name.endswith(".sql") and (is_archived(path) or _ROLLBACK_NAME.match(name)):
        return "archived"
    # A migration runs in production, whatever it is called.
    if _is_among_migrations(folders):
        return "product"
    if _is_script(folders, name):
        return "script"
    if not _MOCK_FOLDERS.isdisjoint(folders) or _MOCK_NAME.search(path.rpartition("/")[2]):
        return "mock"
    if _is_design_reference(folders):
        return "mock"
    if name.endswith(_SKETCH_SUFFIXES) and (_SKETCH_NAME.search(name) or _DOCUMENTS.match(path.lower())):
        return "sketch"
    return "product"


def _is_among_migrations(folders: list[str]) -> bool:
    return "migrations" in folders or "migration" in folders or "versions" in folders


def _is_design_reference(folders: list[str]) -> bool:
    """Tell whether a folder of mock-ups holds the file. Inside the product's code, such a name is a feature's."""
    for folder in folders:
        if folder in _PRODUCT_FOLDERS or folder in _WORKSPACE_FOLDERS:
            return False
        if _DESIGN_FOLDER.search(folder):
            return True
    return False


def _is_script(folders: list[str], name: str) -> bool:
    if name.endswith(_SHELL_SUFFIXES) or _SEED_NAME.search(name):
        return True
    if not _SCRIPT_FOLDERS.isdisjoint(folders):
        return _BROWSER_FOLDERS.isdisjoint(folders)
    # Compilers leave hidden folders out, so one at the root belongs to a tool.
    if folders and folders[0].startswith(".") and folders[0] != "..":
        return True
    return _PRODUCT_FOLDERS.isdisjoint(folders) and bool(_CHORE_NAME.match(name))
