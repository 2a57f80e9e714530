"""The samples and the schemas that declare the variables of a file."""

from functools import cached_property

from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.environment.model import EnvFacts
from leadtech_bmad_mcp.codebase.environment.readers import (
    is_compose_file,
    is_configuration,
    is_sample,
    read_environment,
    read_sample,
)
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages

_SCHEMA_SIGNS = (
    "BaseSettings",
    "createEnv",
    "cleanEnv",
    "envSchema",
    "EnvironmentVariables",
    "Joi object required",
    "zod object process env parse",
    "zod object process env safeParse",
)
_IDLE_WORDS = ("BASE", "")
_SYNONYMS = {"URI": "URL", "DB": "DATABASE", "PASS": "PASSWORD", "USERNAME": "USER"}


class Environment:
    """Get it with `codebase.view(Environment)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def facts(self, path: str) -> EnvFacts:
        facts = None
        if ecosystem_of(path) in ("npm", "python") or is_configuration(path):
            facts = self._codebase.facts(read_environment, path)
        return facts or EnvFacts()

    def samples_of(self, path: str) -> list[str]:
        """Return the samples of the file's package and of those above it, the nearest first, and of its users."""
        # Compose starts every package, and may be told to read their files.
        if is_compose_file(path):
            return sorted(self._samples, key=len)
        return self._governing(self._samples, path) + self._samples_of_users(path)

    def _samples_of_users(self, path: str) -> list[str]:
        """A library of the workspace runs with the variables of the packages that depend on it."""
        packages = self._codebase.view(Packages)
        own = {package.manifest.name for package in packages.above(path, "npm")[:1] if package.manifest}
        users = [package for package in packages.of("npm") if package.manifest and own & package.manifest.dependencies]
        folders = {package.folder for package in users}
        return [sample for sample in self._samples if self._package_folder(sample) in folders]

    def is_in_sample(self, name: str, path: str) -> bool:
        """A sample that cannot be read may hold any name. pydantic spells a nested setting as `NAME__PART`."""
        for sample in self.samples_of(path):
            names = self._codebase.facts(read_sample, sample)
            if names is None or name in names or any(other.startswith(f"{name}__") for other in names):
                return True
        return False

    def twin_in_sample(self, name: str, path: str) -> tuple[str, str] | None:
        """Return a sample, and a name in it that differs from this one only by a word such as `BASE`."""
        for sample in self.samples_of(path):
            for other in sorted(self._codebase.facts(read_sample, sample) or ()):
                if other != name and _telling_words(other) == _telling_words(name):
                    return sample, other
        return None

    def schemas_of(self, path: str) -> list[str]:
        """Return the files with a schema, in the file's language and in its package or one above it."""
        holders = self._governing(self._codebase.files_with(*_SCHEMA_SIGNS), path)
        own = [other for other in holders if ecosystem_of(other) == ecosystem_of(path)]
        return [other for other in own if self._codebase.role(other) != "test" and self.facts(other).schema]

    def _governing(self, candidates: list[str], path: str) -> list[str]:
        folders = folders_above(path)
        governing = [other for other in candidates if self._package_folder(other) in folders]
        return sorted(governing, key=lambda other: (folders.index(self._package_folder(other)), len(other), other))

    def _package_folder(self, path: str) -> str:
        return next(folder for folder in folders_above(path) if folder in self._package_folders)

    @cached_property
    def _package_folders(self) -> set[str]:
        packages = self._codebase.view(Packages)
        return {"", *(package.folder for package in [*packages.of("npm"), *packages.of("python")])}

    @cached_property
    def _samples(self) -> list[str]:
        paths = [path for path in self._codebase.paths if "env" in path.lower() and is_sample(path)]
        return sorted(path for path in paths if self._codebase.role(path) in ("config", "docs", "stray"))


def _telling_words(name: str) -> list[str]:
    return sorted(_SYNONYMS.get(word, word) for word in name.split("_") if word not in _IDLE_WORDS)
