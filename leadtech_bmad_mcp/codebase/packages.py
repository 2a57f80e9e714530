"""The project's own packages: where their manifests are, and which ones govern a file."""

import posixpath
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.manifests import Ecosystem, Manifest, manifest_reader

_MANIFEST_ENDINGS: dict[Ecosystem, tuple[str, ...]] = {
    "npm": ("package.json",),
    "python": ("pyproject.toml", "Pipfile", "setup.py", "setup.cfg", ".txt", ".in"),
    "dart": ("pubspec.yaml",),
}


class Package(Struct, frozen=True):
    path: str
    """Of the manifest."""
    manifest: Manifest | None
    """None if the file cannot be read, so that nothing is known of what it declares."""

    @property
    def folder(self) -> str:
        folder = posixpath.dirname(self.path)
        # The files of a `requirements` folder declare for the folder above it.
        if posixpath.basename(folder) == "requirements":
            return posixpath.dirname(folder)
        return folder


class Packages:
    """Get it with `codebase.view(Packages)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._by_ecosystem: dict[Ecosystem, list[Package]] = {}

    def of(self, ecosystem: Ecosystem) -> list[Package]:
        """Every manifest of this kind that is the project's own."""
        if ecosystem not in self._by_ecosystem:
            packages = []
            for path in self._codebase.files_ending(*_MANIFEST_ENDINGS[ecosystem]):
                reader = manifest_reader(path)
                if reader is not None:
                    packages.append(Package(path, self._codebase.facts(reader, path)))
            self._by_ecosystem[ecosystem] = packages
        return self._by_ecosystem[ecosystem]

    def above(self, path: str, ecosystem: Ecosystem) -> list[Package]:
        """The manifests in the file's folder and in those above it, the nearest first."""
        folders = folders_above(path)
        packages = [package for package in self.of(ecosystem) if package.folder in folders]
        return sorted(packages, key=lambda package: folders.index(package.folder))

    def prefix_of(self, path: str, ecosystem: Ecosystem) -> str:
        """How the paths of the file's own package start: `apps/web/`, or nothing at the root or outside a package."""
        packages = self.above(path, ecosystem)
        if packages and packages[0].folder:
            return f"{packages[0].folder}/"
        return ""

    def named(self, name: str, ecosystem: Ecosystem) -> list[Package]:
        return [package for package in self.of(ecosystem) if package.manifest and package.manifest.name == name]

    def declares(self, path: str, dependency: str, ecosystem: Ecosystem) -> bool:
        """Whether a manifest that governs the file lists this dependency."""
        manifests = [package.manifest for package in self.above(path, ecosystem)]
        return any(dependency in manifest.dependencies for manifest in manifests if manifest)

    @cached_property
    def dependencies(self) -> frozenset[str]:
        """What any manifest of the project declares, in any language."""
        manifests = [package.manifest for ecosystem in _MANIFEST_ENDINGS for package in self.of(ecosystem)]
        return frozenset(name for manifest in manifests if manifest for name in manifest.dependencies)
