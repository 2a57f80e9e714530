"""Where Next.js runs a file: among the server components, in the browser, or in the Edge runtime."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.import_graph import ImportGraph
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.routes.sites import Sites

_ENTRY = re.compile(r"(?:^|/)app/(?:[^_][^/]*/)*(?:page|layout|template|loading|not-found|default|route)\.[jt]sx?$")
_RUNTIME = re.compile(r"""(?m)^(?:export const runtime\b.*=|[^/*\n]*\bruntime:)\s*["'](?:experimental-)?(\w+)""")


def read_runtime(file: FileText) -> str:
    """Return the runtime that a route or a middleware asks for, or an empty string."""
    found = _RUNTIME.search(file.text)
    return found[1] if found else ""


class Rendering:
    """Get it with `codebase.view(Rendering)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._imports = codebase.view(Imports)
        self._graph = codebase.view(ImportGraph)

    def says(self, path: str, directive: str) -> bool:
        module = self._imports.module(path)
        return module is not None and directive in module.directives

    def is_entry(self, path: str) -> bool:
        """Tell whether the app router loads this file by its path."""
        site = self._codebase.view(Sites).site_of(path) if _ENTRY.search(path) else None
        return site is not None and site.framework == "next"

    def edge_files(self, changed: list[str]) -> list[str]:
        """Return the middleware, and those of the changed routes, that run in the Edge runtime."""
        files = []
        for site in self._codebase.view(Sites).all:
            # Its successor, `proxy.ts`, always runs in Node.js.
            middleware = [path for path in site.middleware_files if "middleware." in path and site.framework == "next"]
            files += [path for path in middleware if self._codebase.facts(read_runtime, path) != "nodejs"]
        entries = filter(self.is_entry, changed)
        return files + [path for path in entries if self._codebase.facts(read_runtime, path) == "edge"]

    def server_entry_of(self, path: str) -> str | None:
        """Return a page, a layout or a route that loads this file with no client component between them."""
        for file in self._users_up_to_a_client(path):
            if self.is_entry(file) and not self.says(file, "use client"):
                return file
        return None

    def client_of(self, path: str) -> str | None:
        """Return a file that says "use client" and takes this one into the browser."""
        clients = (file for file in self._users_up_to_a_client(path) if self.says(file, "use client"))
        return next(clients, None)

    def is_kept_off_the_server(self, path: str) -> bool:
        """Tell whether a dynamic import with `ssr: false` loads this file, or one that uses it."""
        files = [path]
        for file in files:
            for link in self._imports.importers(file):
                if link.statement.timing == "lazy" and "ssr: false" in (self._codebase.text(link.path) or ""):
                    return True
            files += [user for user in self._users_of(file) if user not in files]
        return False

    def ways_from(self, path: str) -> Iterator[list[Link]]:
        """Yield each import that loading a file brings about, as the last of the imports that lead to it.

        A directive ends a way: a server action stays on the server, and a client component answers for itself.
        """
        ways: dict[str, list[Link]] = {path: []}
        waiting = [path]
        for file in waiting:
            for link in self._imports.links(file):
                if link.statement.timing != "load":
                    continue
                yield [*ways[file], link]
                for target in self.files_behind(link):
                    if target not in ways and not self._is_boundary(target) and self._graph.runs(link):
                        ways[target] = [*ways[file], link]
                        waiting.append(target)

    def files_behind(self, link: Link) -> list[str]:
        """Return the files that an import takes its names from. A bundler may skip the rest of a barrel file."""
        target = link.target.file
        if target is None or link.statement.is_export or self._codebase.role(target) == "generated":
            return []
        module = self._imports.module(target)
        if module is None or module.directives or not any(statement.is_export for statement in module.imports):
            return [target]
        values = [binding for binding in link.statement.bindings if not self._graph.is_type(link, binding)]
        origins = [self._imports.origin_of_binding(link, binding) for binding in values]
        return [origin.place for origin in origins if origin.kind == "file"]

    def _is_boundary(self, path: str) -> bool:
        return self.says(path, "use client") or self.says(path, "use server")

    def _users_up_to_a_client(self, path: str) -> Iterator[str]:
        """Yield the file, then those that load it, and so on. A directive ends a chain."""
        files = [path]
        for file in files:
            yield file
            if not (self._is_boundary(file) or self.is_entry(file)):
                files += [user for user in self._users_of(file) if user not in files]

    def _users_of(self, path: str) -> list[str]:
        """Return the product's files that take a value from this one, directly or through barrel files."""
        users = []
        sources = [path]
        for source in sources:
            for link in self._imports.importers(source):
                if link.statement.timing != "load" or self._codebase.role(link.path) not in ("product", "scaffold"):
                    continue
                if link.statement.is_export and not self.says(link.path, "use client"):
                    if link.path not in sources:
                        sources.append(link.path)
                elif self._graph.runs(link) and (link.statement.is_export or path in self.files_behind(link)):
                    users.append(link.path)
        return list(dict.fromkeys(users))
