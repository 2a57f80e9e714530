"""Checks on where Next.js runs a file. Each function here leaves at once in a project without Next.js."""

from collections.abc import Iterator

from leadtech_bmad_mcp.change.languages import JAVASCRIPT_LANGUAGES
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words


def client_code_on_server(patch: Patch, words: Words) -> Iterator[Hit]:
    paths = patch.once(_scripts_of_a_next_project)
    if paths and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.rendering.server_components import browser_uses_on_server

        yield from browser_uses_on_server(patch.mapped, paths, words)


def server_code_in_client(patch: Patch, words: Words) -> Iterator[Hit]:
    paths = patch.once(_scripts_of_a_next_project)
    if paths and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.rendering.bundles import server_modules_in_browser

        yield from server_modules_in_browser(patch.mapped, paths, words)


def node_code_on_edge(patch: Patch, words: Words) -> Iterator[Hit]:
    paths = patch.once(_scripts_of_a_next_project)
    if paths and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.rendering.bundles import node_modules_on_edge

        yield from node_modules_on_edge(patch.mapped, paths, words)


def unsuspended_search_params(patch: Patch, words: Words) -> Iterator[Hit]:
    paths = patch.once(_scripts_of_a_next_project)
    if paths and patch.mapped is not None:
        from leadtech_bmad_mcp.checks.rendering.suspense import pages_without_boundary

        yield from pages_without_boundary(patch.mapped, paths, words)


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
