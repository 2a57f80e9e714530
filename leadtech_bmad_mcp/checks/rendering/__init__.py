"""Checks on where Next.js runs a file. In a project without Next.js, their modules are not even imported."""

import pkgutil
from collections.abc import Iterator
from functools import partial

from leadtech_bmad_mcp.change.languages import JAVASCRIPT_LANGUAGES
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words


def _in_a_next_project(function: str, patch: Patch, words: Words) -> Iterator[Hit]:
    """Run a function of this package, named as `module:function`, on the changed scripts."""
    paths = patch.once(_scripts_of_a_next_project)
    if paths and patch.mapped is not None:
        check = pkgutil.resolve_name(f"{__name__}.{function}")
        yield from check(patch.mapped, paths, words)


client_code_on_server = partial(_in_a_next_project, "server_components:browser_uses_on_server")
server_code_in_client = partial(_in_a_next_project, "bundles:server_modules_in_browser")
node_code_on_edge = partial(_in_a_next_project, "bundles:node_modules_on_edge")
unsuspended_search_params = partial(_in_a_next_project, "suspense:pages_without_boundary")


def _scripts_of_a_next_project(patch: Patch) -> list[str]:
    files = [file for file in patch.change.files if file.role in ("product", "scaffold") and file.status != "deleted"]
    paths = [file.path for file in files if file.language in JAVASCRIPT_LANGUAGES]
    if not paths or patch.codebase is None:
        return []
    # A sketch of a few files may have no manifest.
    packages = patch.codebase.view(Packages).of("npm")
    manifests = [package.manifest for package in packages if package.manifest]
    has_next = any("next" in manifest.dependencies for manifest in manifests)
    return paths if has_next or not packages else []
