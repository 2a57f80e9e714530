"""Resolves a Python import. Where the program starts is not written down, so every likely root is tried."""

import posixpath
import sys
from functools import cached_property

from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above, joined
from leadtech_bmad_mcp.codebase.manifests import python_package_name
from leadtech_bmad_mcp.codebase.modules.reader import read_module
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.resolution.target import UNKNOWN, Target
from leadtech_bmad_mcp.codebase.resolution.unlisted import may_exist_unlisted

# The verdict must not depend on the Python that runs us, so what other versions have is named too.
_IN_SOME_VERSIONS = (
    "aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3 "
    "mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sunau telnetlib uu xdrlib "
    "__main__ _typeshed"
)
_STANDARD_LIBRARY = sys.stdlib_module_names | set(_IN_SOME_VERSIONS.split())
_MODULE_ENDINGS = ("/__init__.py", ".py", ".pyi", ".pyx", "/__init__.pyi")


class PythonResolver:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._packages = codebase.view(Packages)

    def other_names(self, path: str) -> list[str]:
        return []

    def resolve(self, path: str, specifier: str) -> Target:
        """A package without `__init__.py` is no file, so it is unknown. Its modules are found."""
        dotted = specifier.lstrip(".")
        inside = dotted.replace(".", "/")
        levels = len(specifier) - len(dotted)
        if levels:
            folder = joined(posixpath.dirname(path), "../" * (levels - 1))
            return self._found_in([folder], inside) or self._absent(joined(folder, inside))
        top = dotted.partition(".")[0]
        if top in _STANDARD_LIBRARY:
            return Target("builtin", top)
        # A project's `alembic/` folder or `redis.py` does not hide the package of that name.
        if python_package_name(top) in self._packages.dependencies and top not in self._own_names:
            return Target("package", top)
        roots = [root for root in self._roots(path) if self._holds(root, top)]
        if roots and self._wraps_package(roots[0], top):
            return Target("package", top)
        found = self._found_in(roots, inside)
        if found is not None:
            return found
        sure_roots = [root for root in roots if self._is_sure_root(root, top, inside)]
        if sure_roots:
            return self._absent(joined(sure_roots[0], inside))
        # The program may add any folder to `sys.path`.
        return UNKNOWN if top in self._module_names else Target("package", top)

    def _roots(self, path: str) -> list[str]:
        """The nearest first. A package's own folder comes last, since only a script's neighbours are found there."""
        folders = [*folders_above(path), *(package.folder for package in self._packages.of("python"))]
        roots = dict.fromkeys(joined(folder, layout) for folder in folders for layout in ("", "src"))
        # No program starts in a package that lies inside another.
        outer = [root for root in roots if not (self._is_package(root) and self._is_inside_package(root))]
        return sorted(outer, key=self._is_package)

    def _is_inside_package(self, folder: str) -> bool:
        return bool(folder) and self._is_package(posixpath.dirname(folder))

    def _holds(self, root: str, name: str) -> bool:
        stem = joined(root, name)
        return stem in self._code_folders or f"{stem}.py" in self._codebase.paths

    def _wraps_package(self, root: str, name: str) -> bool:
        """Tell whether a package's module imports its own name, as `shop/celery.py` does, and so means another's."""
        if not self._is_package(root):
            return False
        module = self._codebase.facts(read_module, joined(root, f"{name}.py"))
        return module is not None and any(each.specifier.partition(".")[0] == name for each in module.imports)

    def _is_sure_root(self, root: str, name: str, inside: str) -> bool:
        """Tell whether a module that the package lacks under this root is missing.

        A package without `__init__.py` may go on in another folder, so its module must be in none.
        """
        if self._is_package(root):
            return False
        if self._is_package(joined(root, name)):
            return True
        is_anywhere = self._codebase.files_ending(*(f"/{inside}{ending}" for ending in _MODULE_ENDINGS))
        return joined(root, name) in self._code_folders and not is_anywhere

    def _is_package(self, folder: str) -> bool:
        return posixpath.join(folder, "__init__.py") in self._codebase.paths

    def _found_in(self, roots: list[str], inside: str) -> Target | None:
        stems = [joined(root, inside) for root in roots]
        for stem in stems:
            for ending in _MODULE_ENDINGS:
                file = f"{stem}{ending}".removeprefix("/")
                if file in self._codebase.paths:
                    return Target("file", file)
        return UNKNOWN if any(stem in self._codebase.folders for stem in stems) else None

    def _absent(self, stem: str) -> Target:
        # A build writes a package's version module and its compiled extensions, whose names start so.
        is_private = posixpath.basename(stem).startswith("_")
        if is_private or may_exist_unlisted(self._codebase, [f"{stem}.py", f"{stem}/__init__.py"]):
            return UNKNOWN
        return Target("missing", stem)

    @cached_property
    def _own_names(self) -> set[str]:
        """One package of a workspace lists another as a dependency."""
        manifests = [package.manifest for package in self._packages.of("python")]
        return {manifest.name.replace("-", "_") for manifest in manifests if manifest and manifest.name}

    @cached_property
    def _modules(self) -> list[str]:
        """The files that can be imported. Alembic's are left out, since it loads them by their paths."""
        paths = self._codebase.files_ending(*_MODULE_ENDINGS)
        return [path for path in paths if "/alembic/" not in f"/{path}"]

    @cached_property
    def _code_folders(self) -> set[str]:
        return {folder for path in self._modules for folder in folders_above(path)}

    @cached_property
    def _module_names(self) -> set[str]:
        """A script may put vendored code on its path too."""
        sources = [path for path in self._codebase.paths if path.endswith(".py")]
        vendored = [path for path in sources if self._codebase.role(path) == "vendored"]
        return {name for path in [*self._modules, *vendored] for name in path.removesuffix(".py").split("/")}
