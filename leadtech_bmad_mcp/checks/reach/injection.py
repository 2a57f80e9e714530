"""A class that NestJS cannot give to the one that asks for it, so that the application does not start."""

import posixpath
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.reach.changes import product_modules
from leadtech_bmad_mcp.checks.references.reporting import with_others
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.definitions import read_definitions
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.reach.injection import Injection, NestModule, read_guards, read_injections, read_module
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch


def unresolved_providers(patch: Patch) -> Iterator[Hit]:
    files = [file for file in product_modules(patch.change) if "@nestjs/" in file.after]
    mapped = patch.mapped if files else None
    if mapped is None:
        return
    suspects = [file.path for file in files if "constructor" in file.after or "@Use" in file.added_text]
    for file in files:
        if "@Module(" in file.after:
            suspects += _files_imported_by(mapped.after, file.path)
    by_provider: dict[str, list[Hit]] = {}
    for hit in new_faults(mapped, suspects, _unresolved_in):
        by_provider.setdefault(hit.text, []).append(hit)
    for first, *others in by_provider.values():
        yield with_others(first, [f"in `{posixpath.basename(hit.path or '')}`" for hit in others])


def _files_imported_by(codebase: Codebase, path: str) -> list[str]:
    links = codebase.view(Imports).links(path)
    return [link.target.file for link in links if link.target.file and link.target.file.endswith(".ts")]


def _unresolved_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    for injection, subject in _needs_of(codebase, path):
        name = injection.provider
        for host_path, host in _modules_naming(codebase, injection.consumer).items():
            if host is None or injection.consumer not in host.members:
                continue
            if codebase.view(Imports).origin_of(host_path, injection.consumer).place != path:
                continue
            reason = _why_out_of_reach(codebase, host_path, host, name)
            if reason:
                yield Fault(name, injection.line, f"{subject} injects `{name}`, {reason}")


def _needs_of(codebase: Codebase, path: str) -> Iterator[tuple[Injection, str]]:
    """Yield the project's providers that a file's classes and their guards inject, each with the words for who does."""
    for injection in codebase.facts(read_injections, path) or ():
        if _is_own_provider(codebase, path, injection.provider):
            yield injection, f"`{injection.consumer}`"
    seen = set()
    for guard in codebase.facts(read_guards, path) or ():
        origin = codebase.view(Imports).origin_of(path, guard.provider)
        if origin.kind != "file" or (guard.consumer, origin) in seen:
            continue
        seen.add((guard.consumer, origin))
        for need in codebase.facts(read_injections, origin.place) or ():
            if need.consumer == origin.name and _is_own_provider(codebase, origin.place, need.provider):
                yield Injection(guard.consumer, need.provider, guard.line), f"`{guard.provider}` on `{guard.consumer}`"


def _is_own_provider(codebase: Codebase, path: str, name: str) -> bool:
    """Tell whether the name is that of one of the project's classes. A package may provide its own from anywhere."""
    origin = codebase.view(Imports).origin_of(path, name)
    if origin.kind != "file" or origin.name != name:
        return False
    definitions = codebase.facts(read_definitions, origin.place) or ()
    return any(each.name == name and each.kind == "class" for each in definitions)


def _modules_naming(codebase: Codebase, name: str) -> dict[str, NestModule | None]:
    """Return the product's files that may list the name. Where one is no module that can be read, it has None."""
    paths = codebase.files_with(f"{name} Module nestjs", f"{name} provide")
    paths = [path for path in paths if path.endswith(".ts") and codebase.role(path) != "test"]
    return codebase.facts_by_path(read_module, paths)


def _why_out_of_reach(codebase: Codebase, host_path: str, host: NestModule, name: str) -> str | None:
    """Return None where the module has the provider, or may have."""
    if name in host.provided or _has_unseen_parts(codebase, host_path, host):
        return None
    modules = _modules_naming(codebase, name)
    if any(f"provide: {name}" in (codebase.text(path) or "") for path in modules if modules[path] is None):
        return None
    owners = [module for module in modules.values() if module and (name in module.provided or module.is_open)]
    if not owners:
        return "which no module lists in its `providers`"
    for owner in owners:
        is_offered = name in owner.exported or owner.is_open
        if is_offered and (owner.is_global or owner.name in host.imported or _is_passed_on(codebase, owner)):
            return None
    owner = min(owners, key=lambda module: module.name not in host.imported)
    if name not in owner.exported:
        return f"which `{owner.name}` does not export"
    return f"and `{host.name}` does not import `{owner.name}`"


def _has_unseen_parts(codebase: Codebase, path: str, module: NestModule) -> bool:
    """Tell whether the module's lists are computed, or name a constant or a function that may stand for any class."""
    origins = [codebase.view(Imports).origin_of(path, name) for name in module.provided | module.imported]
    for origin in origins:
        definitions = codebase.facts(read_definitions, origin.place) if origin.kind == "file" else None
        if any(each.name == origin.name and each.kind != "class" for each in definitions or ()):
            return True
    return module.is_open


def _is_passed_on(codebase: Codebase, module: NestModule) -> bool:
    """Tell whether another module may export this one, and so offer it to its own importers."""
    others = _modules_naming(codebase, module.name).values()
    return any(other and (module.name in other.exported or other.is_open) for other in others)
