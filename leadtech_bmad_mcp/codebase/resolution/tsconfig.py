"""The import aliases that tsconfig.json and jsconfig.json give a file."""

import posixpath
from fnmatch import fnmatchcase
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above, joined
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.manifests import strings_in, table_at
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.project.jsonc import parse_jsonc


class TsConfig(Struct, frozen=True):
    """One file, as it is written."""

    extends: list[str]
    references: list[str]
    base_url: str | None
    paths: dict[str, list[str]] | None
    has_root_dirs: bool
    no_unused_locals: bool | None
    """None where it leaves that option to the file that it extends."""
    include: list[str]
    exclude: list[str]


class Aliases(Struct, frozen=True):
    """What holds for a folder once `extends` is followed. Paths are from the project's root."""

    paths: dict[str, list[str]] = {}
    base_urls: list[str] = []
    has_root_dirs: bool = False
    """Several folders count as one, so a relative import may lead into any of them."""
    is_complete: bool = True
    """False if a file in the chain is unreadable, or is generated and not in the project."""


def read_tsconfig(file: FileText) -> TsConfig | None:
    try:
        config = table_at(parse_jsonc(file.text))
    except ValueError:
        return None
    options = table_at(config, "compilerOptions")
    paths = None
    if "paths" in options:
        paths = {alias: list(strings_in(targets)) for alias, targets in table_at(options, "paths").items()}
    base_url = next(strings_in(options.get("baseUrl")), None)
    extends = list(strings_in(config.get("extends")))
    references = list(strings_in(config.get("references")))
    include = list(strings_in(config.get("include")))
    exclude = list(strings_in(config.get("exclude")))
    has_root_dirs = "rootDirs" in options
    no_unused_locals = options.get("noUnusedLocals")
    return TsConfig(extends, references, base_url, paths, has_root_dirs, no_unused_locals, include, exclude)


class TsConfigs:
    """Get it with `codebase.view(TsConfigs)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._by_config: dict[str, Aliases] = {}

    def aliases_of(self, path: str) -> Aliases | None:
        """By the nearest configuration above the file, or None if there is none."""
        for folder in folders_above(path):
            for name in ("tsconfig.json", "jsconfig.json"):
                config_path = posixpath.join(folder, name)
                if config_path in self._codebase.paths:
                    return self._aliases_from(config_path)
        return None

    def refusing_unused_names(self, path: str) -> str | None:
        """Return the configuration that turns `noUnusedLocals` on for a file, if one does."""
        names = ("tsconfig.app.json", "tsconfig.json")
        candidates = [posixpath.join(folder, name) for folder in folders_above(path) for name in names]
        nearest = next(filter(self._codebase.paths.__contains__, candidates), None)
        if nearest is None:
            return None
        refusing = None
        is_included = True
        is_excluded = False
        for source, config in self._chain(nearest, set()):
            if config is None:
                continue
            if config.no_unused_locals is not None:
                refusing = source if config.no_unused_locals else None
            if config.include:
                is_included = _is_listed(path, config.include, source, nearest)
            if config.exclude:
                is_excluded = _is_listed(path, config.exclude, source, nearest)
        return refusing if is_included and not is_excluded else None

    @cached_property
    def whole_aliases(self) -> list[tuple[str, list[str]]]:
        """Every alias of the project that has no `*`, with its targets."""
        configs = self._codebase.files_ending("tsconfig.json", "jsconfig.json")
        found = [entry for path in configs for entry in self._aliases_from(path).paths.items()]
        return [(alias, targets) for alias, targets in found if "*" not in alias]

    def _aliases_from(self, config_path: str) -> Aliases:
        if config_path not in self._by_config:
            self._by_config[config_path] = self._with_references(config_path)
        return self._by_config[config_path]

    def _with_references(self, path: str) -> Aliases:
        """Vite's tsconfig.json only refers to the files beside it, which hold the options."""
        config = self._codebase.facts(read_tsconfig, path)
        folder = posixpath.dirname(path)
        referenced = [joined(folder, reference) for reference in config.references] if config else []
        beside = [other for other in referenced if other.endswith(".json") and posixpath.dirname(other) == folder]
        parts = [self._aliases(each) for each in (path, *beside)]
        paths: dict[str, list[str]] = {}
        for part in parts:
            for alias, targets in part.paths.items():
                paths.setdefault(alias, []).extend(targets)
        return Aliases(
            paths,
            [base_url for part in parts for base_url in part.base_urls],
            any(part.has_root_dirs for part in parts),
            all(part.is_complete for part in parts),
        )

    def _aliases(self, path: str) -> Aliases:
        base_url = None
        paths: dict[str, list[str]] = {}
        paths_folder = ""
        has_root_dirs = False
        is_complete = True
        for source, config in self._chain(path, set()):
            if config is None:
                is_complete = False
                continue
            if config.base_url is not None:
                base_url = _located(config.base_url, posixpath.dirname(source), path)
            if config.paths is not None:
                paths, paths_folder = config.paths, posixpath.dirname(source)
            has_root_dirs |= config.has_root_dirs
        start = paths_folder if base_url is None else base_url
        located = {alias: [_located(target, start, path) for target in targets] for alias, targets in paths.items()}
        return Aliases(located, [] if base_url is None else [base_url], has_root_dirs, is_complete)

    def _chain(self, path: str, seen: set[str]) -> list[tuple[str, TsConfig | None]]:
        """The file and those that it extends, the weakest first."""
        if path in seen:
            return []
        seen.add(path)
        config = self._codebase.facts(read_tsconfig, path)
        chain = []
        for extended in config.extends if config else ():
            parent = self._extended_file(posixpath.dirname(path), extended)
            if parent is not None:
                chain += self._chain(parent, seen)
        return [*chain, (path, config)]

    def _extended_file(self, folder: str, extended: str) -> str | None:
        """None for a published preset, which cannot name the project's folders."""
        if extended.startswith("."):
            stem = joined(folder, extended)
        else:
            name, subpath = split_package(extended)
            packages = self._codebase.view(Packages).named(name, "npm")
            if not packages:
                return None
            stem = joined(packages[0].folder, subpath)
        choices = [stem, f"{stem}.json", joined(stem, "tsconfig.json")]
        return next((choice for choice in choices if choice in self._codebase.paths), stem)


def split_package(specifier: str) -> tuple[str, str]:
    """The package's name and the path inside it: `@shop/ui/button` gives `@shop/ui` and `./button`."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


def _is_listed(path: str, patterns: list[str], source: str, config_path: str) -> bool:
    """Tell whether an `include` or an `exclude` of the file `source` names the path, or a folder above it."""
    for pattern in patterns:
        located = _located(pattern, posixpath.dirname(source), config_path).replace("**/", "*")
        if not located or fnmatchcase(path, located) or fnmatchcase(path, f"{located}/*"):
            return True
    return False


def _located(written: str, folder: str, config_path: str) -> str:
    """`${configDir}` is the folder of the configuration that the compiler started from."""
    if written.startswith("${configDir}"):
        return joined(posixpath.dirname(config_path), "." + written.removeprefix("${configDir}"))
    return joined(folder, written)
