"""The files that run although nothing imports them by name."""

import posixpath
import re
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import has_test_name
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above, joined
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.reach.uses import read_named_paths
from leadtech_bmad_mcp.project.cache import cached
from leadtech_bmad_mcp.project.globs import glob_regex
from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.project.word_file import read_word_file

_CONVENTIONS = Path(__file__).with_name("loaded.yaml")
_FOLDER_READERS = (
    "glob",
    "require context",
    "readdir",
    "readdirSync",
    "iter_modules",
    "walk_packages",
    "listdir",
    "iterdir",
    "rglob",
)
_PYTHON_IMPORTERS = ("import_module", "__import__")


class _Convention(Struct, frozen=True):
    regex: str
    """It matches a path from the folder of the file's package."""
    packages: list[str]
    beside: list[str]


def is_loaded_by_convention(codebase: Codebase, path: str) -> bool:
    """Tell whether a framework, a tool or a platform loads the file because of its path."""
    import re2

    packages = codebase.view(Packages).above(path, ecosystem_of(path) or "npm")
    dependencies = {name for package in packages if package.manifest for name in package.manifest.dependencies}
    inside = path.removeprefix(f"{packages[0].folder}/") if packages else path
    for convention in codebase.view(_conventions):
        is_everywhere = not convention.packages and not convention.beside
        # A host's paths start at its configuration, even where the file has a nearer package.
        starts = [path.removeprefix(f"{folder}/") for folder in _folders_holding(codebase, path, convention.beside)]
        if is_everywhere or starts or dependencies.intersection(convention.packages):
            starts.append(inside)
        if any(re2.search(convention.regex, printable(start)) for start in starts):
            return True
    return False


def _folders_holding(codebase: Codebase, path: str, names: list[str]) -> list[str]:
    """Return the folders above a file that hold a file of one of these names."""
    if not names:
        return []
    return [folder for folder in folders_above(path) if any(joined(folder, name) in codebase.paths for name in names)]


def is_test(codebase: Codebase, path: str) -> bool:
    """Tell whether a file belongs to the tests. A route such as `app/api/test/route.ts` is served, so it does not."""
    if codebase.role(path) != "test":
        return False
    is_below_routes = re.search(r"(?:^|/)(?:app|pages|routes)/(?!.*__tests__)", path) is not None
    return has_test_name(path) or not is_below_routes or not is_loaded_by_convention(codebase, path)


def _conventions(_: Codebase) -> list[_Convention]:
    return cached("loaded", [_CONVENTIONS.read_bytes()], _read_conventions)


def _read_conventions() -> list[_Convention]:
    conventions = []
    for entry in read_word_file(_CONVENTIONS):
        globs = [glob if glob.startswith("/") else f"**/{glob}" for glob in entry["files"]]
        conventions.append(_Convention(glob_regex(globs), entry.get("packages", []), entry.get("beside", [])))
    return conventions


def is_in_private_library(codebase: Codebase, path: str) -> bool:
    """Tell whether the file's package is never published and others here depend on it, so all its users are here."""
    packages = codebase.view(Packages)
    own = packages.above(path, ecosystem_of(path) or "npm")
    manifest = own[0].manifest if own else None
    return manifest is not None and manifest.is_private and manifest.name in packages.dependencies


def is_package_entry(codebase: Codebase, path: str) -> bool:
    """Tell whether the file is one that its package offers to others, so that its users may be anywhere."""
    if is_in_private_library(codebase, path):
        return False
    ecosystem = ecosystem_of(path) or "npm"
    for package in codebase.view(Packages).above(path, ecosystem)[:1]:
        if package.manifest is None:
            return True
        inside = path.removeprefix(f"{package.folder}/")
        if ecosystem == "python":
            return re.fullmatch(r"(?:src/)?(?!(?:app|src|api)/)\w+/__init__\.py", inside) is not None
        if ecosystem == "dart":
            return posixpath.dirname(inside) == "lib" and joined(package.folder, "lib/main.dart") not in codebase.paths
        for key, targets in package.manifest.entries.items():
            if key.startswith(".") and any(_is_source_of(inside, target) for target in targets):
                return True
    return False


def _is_source_of(path: str, target: str) -> bool:
    """A manifest may name the source or the built file, and a `*` in it stands for any path."""
    target = re.sub(r"^(?:\./)?(?:(?:dist|build|lib|out|esm|cjs|src)/)*|(?:\.d)?\.\w+$", "", target)
    pattern = re.escape(target).replace(r"\*", ".*")
    return re.fullmatch(rf"(?:(?:src|lib)/)*{pattern}\.\w+", path) is not None


def is_named_in_a_string(codebase: Codebase, path: str) -> bool:
    """Tell whether a script, a page, a setting or a string names the file, as `python -m shop.sync` does."""
    folder, _, file_name = path.rpartition("/")
    stem = file_name.rpartition(".")[0]
    parent = posixpath.basename(folder)
    ways = [rf"(?:^\.|\b{re.escape(parent)})[/.]{re.escape(stem)}(?![\w-])"]
    if stem == "index":
        ways.append(rf"[^/]/{re.escape(parent)}$")
        holders = codebase.files_with(parent)
    else:
        ways.append(rf"(?<![\w.-]){re.escape(stem)}\.(?:[cm]?[jt]sx?|py|dart|vue|svelte|handler)\b")
        if path.endswith(".py"):
            ways.append(rf"(?<![\w.-]){re.escape(stem)}:\w")
        holders = codebase.files_with(stem)
    naming = re.compile("|".join(ways))
    holders = [holder for holder in holders if holder != path and codebase.role(holder) != "test"]
    for named in codebase.facts_by_path(read_named_paths, holders).values():
        if any(map(naming.search, named or ())):
            return True
    return False


def is_under_computed_import(codebase: Codebase, path: str) -> bool:
    """Tell whether an import with a computed path or a glob may lead to the file."""
    folders = folders_above(path)[:3]
    names = [posixpath.basename(folder) for folder in folders[:2] if folder]
    readers = codebase.files_with(*(f"{name} {reader}" for name in names for reader in _FOLDER_READERS))
    importers = codebase.files_with(*(f"{name} {importer}" for name in names for importer in _PYTHON_IMPORTERS))
    neighbours = [joined(folder, name) for folder in folders for name in codebase.folders.get(folder, ())]
    imports = codebase.view(Imports)
    for loader in dict.fromkeys([*readers, *importers, *neighbours]):
        if loader == path or ecosystem_of(loader) != ecosystem_of(path) or codebase.role(loader) == "test":
            continue
        module = imports.module(loader)
        for start in module.computed_imports if module else ():
            if start and _starts_path(loader, start, path):
                return True
            if not start and (loader in readers or posixpath.dirname(loader) == folders[0]):
                return True
    return False


def _starts_path(loader: str, start: str, path: str) -> bool:
    """Tell whether the fixed start of a computed import is also the start of this path."""
    if ecosystem_of(loader) == "python":
        return start.lstrip(".").replace(".", "/") in path
    if start.startswith("."):
        return path.startswith(joined(posixpath.dirname(loader), start))
    return start.lstrip("@~$").lstrip("/") in path
