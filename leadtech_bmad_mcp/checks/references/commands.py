"""A file or an npm script that a package's script, a Dockerfile or a workflow needs, and that does not exist."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.references.reporting import is_run, one_for_each_file
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above, joined
from leadtech_bmad_mcp.codebase.commands import holds_commands, read_needs
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.resolution.unlisted import may_exist_unlisted
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

_BUILT = re.compile(r"(?:^|/)(?:build|out|target|standalone|\.next|\.output)(?:/|$)")


def missing_in_commands(patch: Patch) -> Iterator[Hit]:
    files = patch.change.files
    suspects = [file.path for file in files if holds_commands(file.path)]
    removes_file = any(file.status == "deleted" or file.old_path for file in files)
    if not (suspects or removes_file) or patch.mapped is None:
        return
    after = patch.mapped.after
    if removes_file or any(file.path.endswith("package.json") and file.removed_text for file in files):
        suspects = list(filter(holds_commands, after.paths))
    own = [path for path in suspects if after.is_own(path) and is_run(path)]
    hits = new_faults(patch.mapped, own, _missing_in)
    yield from one_for_each_file([replace(hit, note=_is_still_to_come(patch.mapped, hit)) for hit in hits])


def _is_still_to_come(mapped: MappedChange, hit: Hit) -> bool:
    """Tell whether only new scripts name it, and it was not there before. An image or a pipeline needs it at once."""
    path = hit.path or ""
    earlier = _scripts_of(mapped.before, mapped.path_before(path))
    users = {name for name, command in _scripts_of(mapped.after, path).items() if hit.text in command}
    if not users or not users.isdisjoint(earlier):
        return False
    was_script = any(hit.text in _scripts_of(mapped.before, old.path) for old in mapped.before.view(Packages).of("npm"))
    was_file = f"/{joined('', hit.text).replace('../', '')}\n" in mapped.before.view(_listing)
    return not (was_script or was_file)


def _scripts_of(codebase: Codebase, path: str) -> dict[str, str]:
    for package in codebase.view(Packages).of("npm"):
        if package.path == path and package.manifest:
            return package.manifest.scripts
    return {}


def _missing_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    for needed in codebase.facts(read_needs, path) or ():
        if needed.kind == "script" and _lacks_script(codebase, needed.name):
            yield Fault(needed.name, needed.line, f"no package.json has the script `{needed.name}`", certain=False)
        if needed.kind == "path" and _lacks_path(codebase, path, needed.name):
            yield Fault(needed.name, needed.line, f"`{needed.name}` is nowhere in the project", certain=False)


def _lacks_script(codebase: Codebase, name: str) -> bool:
    manifests = [package.manifest for package in codebase.view(Packages).of("npm")]
    return bool(manifests) and all(manifest and name not in manifest.scripts for manifest in manifests)


def _lacks_path(codebase: Codebase, holder: str, written: str) -> bool:
    """Tell whether no path of the project ends in this way. A command may run in any folder."""
    name = joined("", written).replace("../", "")
    if name in ("", "..") or _BUILT.search(name):
        return False
    listing = codebase.view(_listing)
    if f"/{name}\n" in listing or f"/{name}/" in listing or f"/{name.removesuffix('.js')}.ts\n" in listing:
        return False
    folders = [*folders_above(holder), *(package.folder for package in codebase.view(Packages).of("npm"))]
    return not may_exist_unlisted(codebase, [joined(folder, name) + end for folder in folders for end in ("", "/")])


def _listing(codebase: Codebase) -> str:
    return "".join(f"/{path}\n" for path in codebase.paths)
