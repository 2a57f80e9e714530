"""An import of a package that no manifest declares."""

import functools
import posixpath
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.providers import Providers
from leadtech_bmad_mcp.checks.references.reporting import code_paths, one_block_for_each_cause, was_wrong_elsewhere
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.manifests import Ecosystem, manifest_reader
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Package, Packages
from leadtech_bmad_mcp.codebase.resolution.tsconfig import TsConfigs, split_package
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_LOCK_FILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "pubspec.lock")
_PYTHON_LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock")
_PYTHON_LOCK_ENTRY = re.compile(r'(?m)^name = "([\w.-]+)"|^ +"([\w.-]+)": \{')
_BROAD_EXTRA = re.compile(r"\[.*\b(?:all|full|standard|complete)\b")
_CONDA_FILES = ("environment.yml", "environment.yaml", "pixi.toml")
_SEVERAL_PACKAGES = 3


def undeclared_packages(patch: Patch, words: Words) -> Iterator[Hit]:
    suspects = code_paths(patch.change, "npm", "python", "dart")
    suspects += [file.path for file in patch.change.files if file.path.endswith(".css") and "@" in file.added_text]
    manifests = [file.path for file in patch.change.files if file.removed_text and manifest_reader(file.path)]
    if not (suspects or manifests) or patch.mapped is None:
        return
    mapped = patch.mapped
    providers = Providers(words)
    for path in manifests:
        suspects += _users_of_removed_packages(mapped, providers, path)
    find = functools.partial(_undeclared_in, providers, mapped.before)
    hits = []
    for hit in new_faults(mapped, suspects, find):
        if ecosystem_of(hit.path or "") == "python":
            is_run_by_hand = mapped.after.role(hit.path or "") == "script"
            is_note = is_run_by_hand or _may_come_with_another(mapped, providers, hit)
        else:
            # Where another package installs it, it matters only as a new need of code that runs.
            is_minor = _takes_hoisted_types(mapped.after, hit) or was_wrong_elsewhere(mapped, hit, find)
            is_note = is_minor and _is_locked(mapped.after, hit)
        hits.append(replace(hit, note=hit.note or is_note))
    yield from one_block_for_each_cause(hits)


def _may_come_with_another(mapped: MappedChange, providers: Providers, hit: Hit) -> bool:
    """Tell whether a Python lock file has the package or, with no such file, an extra such as `[all]` may."""
    path = hit.path or ""
    locks = _files_above(mapped.after, path, *_PYTHON_LOCK_FILES)
    # Until it is written anew, a lock file still has what the change takes out of the manifest.
    was_declared = providers.gives(_declared_by(mapped.before.view(Packages).above(path, "python")), hit.text, "python")
    if was_declared and not any(lock in mapped.change.by_path for lock in locks):
        return False
    if locks:
        entries = _PYTHON_LOCK_ENTRY.findall(mapped.after.text(locks[0]) or "")
        return providers.gives({"".join(entry) for entry in entries}, hit.text, "python")
    declared = _declared_by(mapped.after.view(Packages).above(path, "python"))
    return any(_BROAD_EXTRA.search(package) and not providers.knows_package(package) for package in declared)


def _takes_hoisted_types(codebase: Codebase, hit: Hit) -> bool:
    """Tell whether the import takes only types. pnpm hides what other packages install."""
    path = hit.path or ""
    if _files_above(codebase, path, "pnpm-lock.yaml"):
        return False
    statements = [link.statement for link in _links_of(codebase, path) if link.statement.line == hit.line]
    return all(statement.timing == "types" for statement in statements)


def _is_locked(codebase: Codebase, hit: Hit) -> bool:
    """Tell whether a lock file above the import has an entry for its package."""
    entry = re.compile(rf"""(?m)(?:node_modules/|^\s*["'/]?)(?:@types/)?{re.escape(hit.text)}["@:]""")
    locks = _files_above(codebase, hit.path or "", *_LOCK_FILES)
    return any(entry.search(codebase.text(lock) or "") for lock in locks)


def _users_of_removed_packages(mapped: MappedChange, providers: Providers, path: str) -> list[str]:
    reader = manifest_reader(path)
    assert reader is not None
    before = mapped.before.facts(reader, mapped.path_before(path))
    after = mapped.after.facts(reader, path)
    if before is None:
        return []
    removed = before.dependencies - (after.dependencies if after else frozenset())
    names = [name for package in removed for name in providers.import_names(package, before.ecosystem)]
    return mapped.after.files_with(*names)


def _undeclared_in(providers: Providers, before: Codebase, codebase: Codebase, path: str) -> Iterator[Fault]:
    ecosystem = "npm" if path.endswith(".css") else ecosystem_of(path)
    if ecosystem is None or codebase.role(path) in ("generated", "vendored"):
        return
    governing = codebase.view(Packages).above(path, ecosystem)
    if not _are_whole(governing):
        return
    declared = _declared_by(governing)
    # Whoever runs the tests has their runner.
    if ecosystem == "python" and codebase.role(path) == "test":
        declared.add("pytest")
    for link in _links_of(codebase, path):
        name = _package_of(codebase, link)
        if name is None or providers.gives(declared, name, ecosystem):
            continue
        is_only_types = link.statement.timing == "types" or path.endswith(".d.ts")
        if is_only_types and f"@types/{name.lstrip('@').replace('/', '__')}" in declared:
            continue
        if ecosystem == "python" and _may_be_declared_otherwise(providers, before, codebase, path, name):
            continue
        fault = _fault_of(codebase, ecosystem, governing, link, providers.package_of(name, ecosystem))
        if fault:
            yield replace(fault, subject=name, note=is_only_types and codebase.role(path) == "test")


def _links_of(codebase: Codebase, path: str) -> list[Link]:
    if not path.endswith(".css"):
        return codebase.view(Imports).links(path)
    from leadtech_bmad_mcp.codebase.stylesheets import package_links

    return package_links(codebase, path)


def _are_whole(governing: list[Package]) -> bool:
    """Tell whether these manifests list all that is installed. A pyproject.toml may hold only tools' settings."""
    manifests = [package.manifest for package in governing]
    if not all(manifest and manifest.is_complete for manifest in manifests):
        return False
    return any(_lists_packages(package) for package in governing)


def _lists_packages(package: Package) -> bool:
    if package.manifest and (package.manifest.name or package.manifest.dependencies):
        return True
    return not package.path.endswith(("pyproject.toml", "setup.py", "setup.cfg"))


def _declared_by(packages: list[Package]) -> set[str]:
    manifests = [package.manifest for package in packages if package.manifest]
    return {name for manifest in manifests for name in manifest.dependencies | manifest.extras}


def _package_of(codebase: Codebase, link: Link) -> str | None:
    """Return the package that an import needs to be installed, if it needs one."""
    if link.statement.is_optional or link.statement.timing == "mock":
        return None
    if link.target.kind == "package":
        return link.target.name
    # npm and Yarn link every package of a workspace. pnpm links only those that a manifest names.
    name = split_package(link.statement.specifier)[0]
    if name.startswith(".") or not link.target.file or not _files_above(codebase, link.path, "pnpm-workspace.yaml"):
        return None
    aliases = codebase.view(TsConfigs).aliases_of(link.path)
    if aliases and any(alias.rstrip("/*") in (name, name.partition("/")[0]) for alias in aliases.paths):
        return None
    for package in codebase.view(Packages).named(name, "npm"):
        if package.folder not in folders_above(link.path):
            return name
    return None


def _files_above(codebase: Codebase, path: str, *names: str) -> list[str]:
    candidates = [posixpath.join(folder, name) for folder in folders_above(path) for name in names]
    return [candidate for candidate in candidates if candidate in codebase.paths]


def _may_be_declared_otherwise(
    providers: Providers, before: Codebase, codebase: Codebase, path: str, name: str
) -> bool:
    """Python has more places to declare a package, and a package that we do not know may have any import name."""
    if _files_above(codebase, path, *_CONDA_FILES) or "# /// script" in (codebase.text(path) or ""):
        return True
    # One requirements file may include another, wherever it is.
    declared = _declared_by(codebase.view(Packages).of("python"))
    if providers.gives(declared, name, "python"):
        return True
    if providers.knows_import(name):
        return False
    # A test may be written before the project's own module of this name.
    if codebase.role(path) == "test":
        return True
    # Once code uses several of the declared packages, one that it never imported is a tool or a driver.
    earlier = _declared_by(before.view(Packages).of("python"))
    used = [package for package in earlier if _is_imported(before, package)]
    if len(used) >= _SEVERAL_PACKAGES and not _is_imported(before, name):
        declared -= earlier
    unknown = [package for package in declared if "[" not in package and not providers.knows_package(package)]
    return not all(_is_imported(codebase, package) for package in unknown)


def _is_imported(codebase: Codebase, name: str) -> bool:
    return any(path.endswith(".py") for path in codebase.files_with(f"import {name.replace('-', '_')}"))


def _fault_of(
    codebase: Codebase, ecosystem: Ecosystem, governing: list[Package], link: Link, name: str
) -> Fault | None:
    nearest = next(filter(_lists_packages, governing))
    line = link.statement.line
    detail = f"`{name}` is imported, and `{nearest.path}` does not declare it"
    if link.target.kind == "package" and name != link.target.name:
        detail = f"`{link.target.name}` is imported, and `{nearest.path}` does not declare its package, `{name}`"
    others = [package for package in codebase.view(Packages).of(ecosystem) if name in _declared_by([package])]
    if not others:
        return Fault(name, line, detail, certain=ecosystem != "python")
    if link.statement.timing == "types":
        return None
    # A script or a test beside the workspaces is run with what they install.
    if any(nearest.folder in folders_above(package.path) for package in others):
        return None
    declaring = f"only `{others[0].path}` does"
    if len(others) > 1:
        declaring = f"{len(others)} other manifests do, such as `{others[0].path}`"
    return Fault(name, line, f"{detail}; {declaring}", certain=False)
