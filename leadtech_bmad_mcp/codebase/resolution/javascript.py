"""Resolves an import as TypeScript, Node.js and the usual bundlers do between them."""

import functools
import posixpath
import re
from collections.abc import Iterable, Mapping

from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above, joined
from leadtech_bmad_mcp.codebase.packages import Package, Packages
from leadtech_bmad_mcp.codebase.resolution.target import UNKNOWN, Target
from leadtech_bmad_mcp.codebase.resolution.tsconfig import Aliases, TsConfigs, split_package
from leadtech_bmad_mcp.codebase.resolution.unlisted import may_exist_unlisted

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte", ".json")
# React Native's bundler chooses among these for each platform.
_PLATFORM_SUFFIXES = tuple(
    f".{name}{suffix}" for name in ("native", "ios", "android", "web") for suffix in _SUFFIXES[:4]
)
_COMPILED_SUFFIX = re.compile(r"\.(?:d\.[cm]?ts|[cm]?js|jsx)$")
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm|cjs|types|src)/)?")
_PACKAGE_NAME = re.compile(r"(?:@[a-z0-9][\w.-]*/)?[a-zA-Z0-9][\w.-]*")
# A generator fills these in when it copies its template.
_PLACEHOLDER = re.compile(r"\{\{|<%|\$\{|__[a-zA-Z@]+__[.-]")
_NODE_MODULES = frozenset(
    re.findall(
        r"\w+",
        "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "
        "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
        "stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib bun",
    )
)
# The files in which a bundler, a test runner or Deno can be told of more aliases.
_TOOL_CONFIG = re.compile(r"\.(?:config|conf)\.(?:\w+\.)?(?:[cm]?[jt]s|json)$|^\.babelrc|^package\.json$")
_SETS_ALIASES = re.compile(r"(?i)alias|moduleNameMapper|module-?resolver|modulePaths|moduleDirectories")
_OWN_RESOLVER = re.compile(
    r"^(?:(?:nuxt|svelte|astro|quasar|vue|docusaurus|wxt)\.config\.|deno\.json|import_map\.json)"
)


class JavaScriptResolver:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._packages = codebase.view(Packages)
        self._may_give_alias = functools.cache(self._reads_as_alias_in)

    def resolve(self, path: str, specifier: str) -> Target:
        # Vite takes options after the path, as in `./logo.svg?url`.
        specifier = specifier.partition("?")[0]
        if specifier.startswith(("node:", "bun:")):
            return Target("builtin", specifier)
        if re.search(r"^/|^$|[:!]", specifier) or _PLACEHOLDER.search(specifier):
            return UNKNOWN
        aliases = self._codebase.view(TsConfigs).aliases_of(path)
        if aliases is None and specifier.startswith(("@/", "~/")):
            usual = self._by_convention(path, specifier)
            if usual.file is not None:
                return usual
        aliases = aliases or Aliases()
        if specifier.partition("/")[0] in (".", ".."):
            return self._relative(path, specifier, aliases)
        aliased = _matching_targets(aliases.paths, specifier)
        from_base = [joined(base_url, specifier) for base_url in aliases.base_urls]
        file = self._first_file([*aliased, *from_base])
        if file is not None:
            return Target("file", file)
        return self._bare(path, specifier, aliases, aliased)

    def other_names(self, path: str) -> list[str]:
        """The names of the packages and the aliases that may lead to this file."""
        names = []
        for package in self._packages.above(path, "npm"):
            manifest = package.manifest
            if manifest is None:
                continue
            for key in manifest.entries:
                if self._entry(package, key).file == path:
                    names.append(key if key.startswith("#") else f"{manifest.name}{key[1:]}")
        for alias, targets in self._codebase.view(TsConfigs).whole_aliases:
            if self._first_file(targets) == path:
                names.append(alias)
        return names

    def _relative(self, path: str, specifier: str, aliases: Aliases) -> Target:
        stem = joined(posixpath.dirname(path), specifier)
        names_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        file = self._file_in_folder(stem) if names_folder else self._first_file([stem])
        if file is not None:
            return Target("file", file)
        # SvelteKit and React Router generate these beside each route.
        is_route_type = re.search(r"/(?:\$types|\+types)\b", specifier)
        if is_route_type or aliases.has_root_dirs:
            return UNKNOWN
        return self._absent([stem])

    def _bare(self, path: str, specifier: str, aliases: Aliases, aliased: list[str]) -> Target:
        """For an import that is not relative, and that no alias of tsconfig leads to a file."""
        name = split_package(specifier)[0]
        if name in _NODE_MODULES:
            return Target("builtin", name)
        if specifier.startswith("#"):
            return self._private_entry(path, specifier)
        own_packages = self._packages.named(name, "npm")
        if len(own_packages) == 1 and own_packages[0].folder:
            return self._in_own_package(path, own_packages[0], specifier, aliases)
        if own_packages:
            return UNKNOWN
        if self._packages.declares(path, name, "npm"):
            return Target("package", name)
        is_package_name = _PACKAGE_NAME.fullmatch(name) is not None
        # A catch-all alias leaves packages to be found in node_modules.
        if aliased and not (is_package_name and "*" in aliases.paths):
            return self._absent(aliased) if aliases.is_complete else UNKNOWN
        if not aliases.is_complete or self._may_have_other_alias(path, name):
            return self._by_convention(path, specifier)
        if any(joined(base_url, name) in self._codebase.folders for base_url in aliases.base_urls):
            return UNKNOWN
        if specifier.startswith("@/") or (aliases.paths and self._is_meant_as_alias(specifier)):
            return Target("missing", specifier)
        return Target("package", name) if is_package_name else UNKNOWN

    def _in_own_package(self, path: str, package: Package, specifier: str, aliases: Aliases) -> Target:
        """Resolve an import of one of the project's packages.

        Nothing is missing from a package without a scope, since a published one may share its name.
        """
        assert package.manifest is not None
        name, subpath = split_package(specifier)
        entry = self._entry(package, subpath)
        if entry.file or subpath == "." or not name.startswith("@"):
            return entry
        if not aliases.is_complete or self._may_have_other_alias(path, name):
            return UNKNOWN
        written = _matching_targets(package.manifest.entries, subpath) or [subpath]
        return self._absent([joined(package.folder, target) for target in written])

    def _is_meant_as_alias(self, specifier: str) -> bool:
        """Whether an import that looks like a package, such as `@shared/prices`, spells out a file of the project."""
        if not specifier.startswith("@") or "/" not in specifier:
            return False
        folder, _, rest = specifier[1:].partition("/")
        homes = [other for other in self._codebase.folders if posixpath.basename(other) == folder]
        stems = [f"{home}/{inner}{rest}" for home in homes for inner in ("", "src/")]
        return folder != "types" and self._first_file(stems) is not None

    def _private_entry(self, path: str, specifier: str) -> Target:
        """A key of `imports` in the nearest package.json."""
        for package in self._packages.above(path, "npm")[:1]:
            if package.manifest and _matching_targets(package.manifest.entries, specifier):
                return self._entry(package, specifier)
        return UNKNOWN

    def _entry(self, package: Package, subpath: str) -> Target:
        """A file of one of the project's own packages. Where the manifest names built files, their source."""
        assert package.manifest is not None
        written = _matching_targets(package.manifest.entries, subpath)
        stems = [_COMPILED_SUFFIX.sub("", target) for target in written]
        # A build that is committed may be stale, so its source comes first.
        sources = [_BUILD_FOLDER.sub("src/", stem) for stem in stems if _BUILD_FOLDER.match(stem)]
        choices = [*sources, *written, *(_BUILD_FOLDER.sub("", stem) for stem in stems)]
        if not written:
            choices = [subpath, posixpath.join("src", subpath), _BUILD_FOLDER.sub("src/", subpath)]
        file = self._first_file(joined(package.folder, choice) for choice in choices)
        return UNKNOWN if file is None else Target("file", file)

    def _by_convention(self, path: str, specifier: str) -> Target:
        """A tool's own aliases are code, which we do not run. The usual ones still show what a file is used by."""
        alias, _, rest = specifier.partition("/")
        folders = {"@": ("src", "app", "."), "~": ("src", "app", "."), "$lib": ("src/lib",)}.get(alias, ())
        root = next((package.folder for package in self._packages.above(path, "npm")), "")
        file = self._first_file(joined(root, f"{folder}/{rest}") for folder in folders)
        return UNKNOWN if file is None else Target("file", file)

    def _may_have_other_alias(self, path: str, name: str) -> bool:
        """Whether a tool's configuration above the file could give this first part of an import a meaning."""
        sign = name if _PACKAGE_NAME.fullmatch(name) else name.partition("/")[0]
        return any(self._may_give_alias(folder, sign) for folder in folders_above(path))

    def _reads_as_alias_in(self, folder: str, sign: str) -> bool:
        mention = rf"""(?:["'`/^]|[\s{{]){re.escape(sign)}(?:["'`/$(]|\\/|\s*:)"""
        # A bundler's settings name packages for many reasons. An alias is a key, or is what `find` looks for.
        if _PACKAGE_NAME.fullmatch(sign):
            name = re.escape(sign)
            mention = rf"""["'^\s{{]{name}(?:[/$(\\]\S*?)?["']?\]?\s*[:=]|(?:find:\s*|set\()["'/^]+{name}\b"""
        for file_name in self._codebase.folders.get(folder, ()):
            if _OWN_RESOLVER.search(file_name):
                return True
            if _TOOL_CONFIG.search(file_name):
                text = self._codebase.text(posixpath.join(folder, file_name)) or ""
                if _SETS_ALIASES.search(text) and re.search(mention, text):
                    return True
        return False

    def _absent(self, stems: list[str]) -> Target:
        sources = stems
        # Where git ignores every compiled file, only the source of `./cart.js` counts.
        if may_exist_unlisted(self._codebase, [joined(posixpath.dirname(stems[0]), "any.js")]):
            sources = [stem.removesuffix(".js") for stem in stems]
        as_files = [f"{stem}{ending}" for stem in sources for ending in ("", ".ts", "/index.ts")]
        return UNKNOWN if may_exist_unlisted(self._codebase, as_files) else Target("missing", stems[0])

    def _first_file(self, stems: Iterable[str]) -> str | None:
        for stem in stems:
            # TypeScript asks for the name of the compiled file, so `./cart.js` is `./cart.ts`.
            file = self._with_suffix(stem) or self._with_suffix(_COMPILED_SUFFIX.sub("", stem))
            file = file or self._file_in_folder(stem)
            if file is not None:
                return file
        return None

    def _file_in_folder(self, folder: str) -> str | None:
        index = self._with_suffix(posixpath.join(folder, "index"))
        if index is not None or posixpath.join(folder, "package.json") not in self._codebase.paths:
            return index
        for package in self._packages.of("npm"):
            if package.folder == folder and package.manifest:
                entries = (self._with_suffix(joined(folder, entry)) for entry in package.manifest.entries["."])
                return next(filter(None, entries), package.path)
        return None

    def _with_suffix(self, stem: str) -> str | None:
        paths = self._codebase.paths
        for suffix in ("", *_SUFFIXES, *_PLATFORM_SUFFIXES):
            if stem + suffix in paths:
                return stem + suffix
        return None


def _matching_targets(patterns: Mapping[str, list[str]], specifier: str) -> list[str]:
    """The targets of the exact key, or else of the key with `*` whose fixed start is longest."""
    if specifier in patterns:
        return patterns[specifier]
    for key in sorted(patterns, key=lambda key: key.find("*"), reverse=True):
        start, star, end = key.partition("*")
        if star and specifier.startswith(start) and specifier.endswith(end):
            middle = specifier[len(start) : len(specifier) - len(end)]
            return [posixpath.normpath(target.replace("*", middle)) for target in patterns[key]]
    return []
