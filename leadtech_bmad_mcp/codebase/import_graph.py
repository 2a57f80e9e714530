"""Which files, and which packages of a workspace, need each other as they load."""

from functools import cached_property

from leadtech_bmad_mcp.change.languages import language_of
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.imports import Imports, Link
from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE, Binding
from leadtech_bmad_mcp.codebase.names.javascript import read_names_needed_at_load, read_names_needed_at_run_time
from leadtech_bmad_mcp.codebase.packages import Package, Packages


class ImportGraph:
    """Get it with `codebase.view(ImportGraph)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._imports = codebase.view(Imports)
        self._loaded: dict[str, list[str]] = {}

    def loaded_by(self, path: str) -> list[Link]:
        """Return the imports of other files that are written to happen as this one loads."""
        links = self._imports.links(path)
        return [link for link in links if link.statement.timing == "load" and link.target.file not in (None, path)]

    def files_loaded_by(self, path: str) -> list[str]:
        """Return the files of the same workspace package that this one loads."""
        if path not in self._loaded:
            files = [link.target.name for link in self.loaded_by(path)]
            self._loaded[path] = [file for file in files if self.workspace_of(file) == self.workspace_of(path)]
        return self._loaded[path]

    def files_run_by(self, path: str) -> list[str]:
        """Like `files_loaded_by`, without the imports that do not run. It reads more."""
        files = self.files_loaded_by(path)
        return [link.target.name for link in self.loaded_by(path) if link.target.name in files and self.runs(link)]

    def runs(self, link: Link) -> bool:
        """Tell whether an import needs its file at run time. TypeScript drops one that only gives types."""
        bindings = link.statement.bindings
        language = language_of(link.path)
        # A bundler gives the file's text, its address or a worker for `./job?worker` and its like.
        if "?" in link.statement.specifier:
            return False
        if not bindings:
            return True
        if language == "python":
            is_needed = any(self._needs_python_module(link, binding) for binding in bindings)
            return is_needed and not self._follows_every_definition(link)
        if link.statement.is_export or language in ("vue", "svelte"):
            return not all(self.is_type(link, binding) for binding in bindings)
        needed = self._codebase.facts(read_names_needed_at_run_time, link.path) or frozenset()
        used = [binding for binding in bindings if binding.alias in needed or not binding.alias]
        return not all(self.is_type(link, binding) for binding in used)

    def is_used_at_load(self, link: Link) -> bool:
        """Tell whether a JavaScript import is used before any function is called. A component's script is one."""
        if language_of(link.path) in ("vue", "svelte") or link.statement.is_export:
            return False
        needed = self._codebase.facts(read_names_needed_at_load, link.path) or frozenset()
        return any(binding.alias in needed or not binding.alias for binding in link.statement.bindings)

    def workspace_of(self, path: str) -> str:
        """Return the name of the npm package below the root that holds the file, or an empty string."""
        for folder in folders_above(path):
            if folder in self._names_by_folder:
                return self._names_by_folder[folder]
        return ""

    def declared_workspaces(self, name: str) -> list[str]:
        """Return the project's packages that this one declares for run time."""
        package = self._workspaces.get(name)
        if package is None or package.manifest is None:
            return []
        return sorted(package.manifest.run_time_dependencies & self._workspaces.keys())

    def needed_workspaces(self, name: str) -> list[str]:
        """Return the project's packages that this one declares for run time, or that its product code imports."""
        needed = self.declared_workspaces(name)
        if name not in self._workspaces:
            return needed
        inside = f"{self._workspaces[name].folder}/"
        for other in sorted(self._workspaces.keys() - {name, *needed}):
            holders = [path for path in self._codebase.files_with(other) if path.startswith(inside)]
            if any(self._runs_workspace(path, other) for path in holders):
                needed.append(other)
        return needed

    def _runs_workspace(self, path: str, name: str) -> bool:
        if self._codebase.role(path) != "product":
            return False
        return any(self.workspace_of(link.target.name) == name and self.runs(link) for link in self.loaded_by(path))

    def _follows_every_definition(self, link: Link) -> bool:
        """An import at the end of a module is Python's way to let two modules name each other safely."""
        module = self._imports.module(link.path)
        lines = [declared.line for declared in module.declarations] if module else []
        return bool(lines) and max(lines) < link.statement.line

    def _needs_python_module(self, link: Link, binding: Binding) -> bool:
        """`from . import cart` takes a module beside the file, and needs nothing of the package's `__init__.py`."""
        origin = self._imports.origin_of_binding(link, binding)
        return binding.name == WHOLE_MODULE or origin.name != WHOLE_MODULE

    def is_type(self, link: Link, binding: Binding) -> bool:
        """Tell whether an imported name is seen to be only a type or an interface."""
        origin = self._imports.origin_of_binding(link, binding)
        module = self._imports.module(origin.place) if origin.kind == "file" else None
        if module is None:
            return False
        kinds = {declared.kind for declared in module.declarations if declared.name == origin.name}
        return bool(kinds) and kinds <= {"type", "interface"}

    @cached_property
    def _workspaces(self) -> dict[str, Package]:
        workspaces = {}
        for package in self._codebase.view(Packages).of("npm"):
            if package.folder and package.manifest and package.manifest.name:
                workspaces[package.manifest.name] = package
        return workspaces

    @cached_property
    def _names_by_folder(self) -> dict[str, str]:
        return {package.folder: name for name, package in self._workspaces.items()}
