"""Divides a project into what tests and what is tested."""

import json
import posixpath
import re
import tomllib
from fnmatch import fnmatch
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import enclosing_test_folder, is_code
from leadtech_bmad_mcp.change.snapshots import WorkTree, source_text
from leadtech_bmad_mcp.companions.snapshot import Code
from leadtech_bmad_mcp.project.cache import digest
from leadtech_bmad_mcp.project.config import CONFIG_PATH
from leadtech_bmad_mcp.project.customization import as_table
from leadtech_bmad_mcp.project.git import ask_git

# What the runners load by name, without any test asking for it.
_RUNNER_FILES = (
    *("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "sitecustomize.py", "usercustomize.py"),
    "pytest.py",
    *("vitest.config.*", "vitest.*.config.*", "vitest.workspace.*", "vite.config.*", "jest.config.*", ".npmrc"),
)
_SHARED_FILES = ("package.json", "pyproject.toml", "setup.cfg")
"""Only the runner's part of these belongs to the tests. A dependency may be added at any step."""
_IMPORTS_RUNNER = re.compile(
    r"""^\s*+(?:import|from) pytest\b|(?:from |require\()["'](?:vitest|@jest/globals)["']""", re.MULTILINE
)
_CALLS_A_MATCHER = re.compile(r"^\s*+(?:await |return )?expect\(.*\)\.(?:not\.|to[A-Z])", re.MULTILINE)
_HELPER_PATH = re.compile(r"^(?:testing|fixtures)/|(?:^|/)test[-_]?(?:util|helper|support)s?[./]", re.IGNORECASE)
_INLINE_TESTS = re.compile(r"^(?=if \(import\.meta\.vitest\)|#\[cfg\(test\)\])", re.MULTILINE)
_SETUP_SETTING = re.compile(r"""(?:setupFiles\w*+|globalSetup|pytest_plugins)["']?\s*+[:=]\s*+(\[[^\]]*+\]|.*)""")
_PLUGIN_OPTION = re.compile(r"""(?<![\w-])-p[ "',]*+([\w.]++)""")


class Sides(Struct, frozen=True):
    tests: dict[str, str]
    """The text of each test, helper, mock and `conftest.py`."""
    source: dict[str, str]
    support: dict[str, str] | None
    """A digest of what else decides a test's result: data, snapshots, the runner's settings. None if not recorded."""
    product: str | None
    """A digest of everything that is on neither of the tests' lists. None if not recorded."""

    def differing_tests(self, other: "Sides") -> list[str]:
        """Returns the paths of the test files and support files that are not exactly the same in both."""
        pairs = [(self.tests, other.tests)]
        if self.support is not None and other.support is not None:
            pairs.append((self.support, other.support))
        return sorted({path for one, two in pairs for path in {*one, *two} if one.get(path) != two.get(path)})


def is_runner_setting(path: str) -> bool:
    name = posixpath.basename(path)
    return path == CONFIG_PATH or name in _SHARED_FILES or any(fnmatch(name, each) for each in _RUNNER_FILES)


class Divider(Struct, frozen=True, dict=True):
    code: Code

    @cached_property
    def now(self) -> Sides:
        tests, source = self.divide(self.code.texts)
        return Sides(tests, source, self._support_digests(), self._product_digest(tests, source))

    def divide(self, texts: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
        """Returns the tests and the source among the code files of one moment."""
        tests, source = {}, {}
        for path, text in texts.items():
            if is_runner_setting(path):
                continue
            inline = _INLINE_TESTS.search(text)
            if self._is_test_code(path, text):
                tests[path] = text
            elif inline:
                source[path] = text[: inline.start()]
                tests[path] = text[inline.start() :]
            else:
                source[path] = text
        return tests, source

    def _is_test_code(self, path: str, text: str) -> bool:
        classifier = self.code.classifier
        if classifier.kind(path) == "test":
            return True
        if classifier.is_configured(path):
            return False
        if _HELPER_PATH.search(path) or _IMPORTS_RUNNER.search(text):
            return True
        if _CALLS_A_MATCHER.search(text) and not _INLINE_TESTS.search(text):
            return True
        return f"/{posixpath.splitext(path)[0]}".endswith(self._setup_stems)

    @cached_property
    def _setup_stems(self) -> tuple[str, ...]:
        """The files that the runner is told to load before the tests, each as `/path` without its ending."""
        conftests = [text for path, text in self.code.texts.items() if path.endswith("conftest.py")]
        text = "\n".join([*self._settings.values(), *conftests])
        names = _PLUGIN_OPTION.findall(text)
        for value in _SETUP_SETTING.findall(text):
            names += re.findall(r"""["'](?:<rootDir>)?[./]*+([^"']++)["']""", value)
        stems = [re.sub(r"\.[cm]?[jt]sx?$", "", name) for name in names]
        return tuple(f"/{form}" for stem in stems for form in (stem, stem.replace(".", "/")))

    @cached_property
    def _settings(self) -> dict[str, str]:
        """The runner's settings, and any script that `test_command` names."""
        words = [posixpath.normpath(word) for word in (self.code.project.config.settings.test_command or "").split()]
        scripts = {word for word in words if word.endswith(".sh")}
        if "make" in words:
            scripts.add("Makefile")
        settings = {}
        for path in [*self.code.paths, *self._ignored]:
            if (is_runner_setting(path) or path in scripts) and self.code.classifier.kind(path) != "opaque":
                settings[path] = _runner_part(posixpath.basename(path), source_text(self._read(path)))
        return {path: text for path, text in settings.items() if text}

    @cached_property
    def _ignored(self) -> list[str]:
        """The test code and the settings that git ignores. The runner loads them all the same."""
        root = self.code.project.root
        options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        paths = []
        for entry in filter(None, (ask_git(root, "ls-files", *options) or "").split("\0")):
            if not entry.endswith("/"):
                paths.append(entry)
            elif self.code.classifier.kind(f"{entry}any.py") == "test":
                paths += [file.relative_to(root).as_posix() for file in (root / entry).rglob("*")]
        return [path for path in paths if is_runner_setting(path) or self._is_ignored_test(path)]

    def _is_ignored_test(self, path: str) -> bool:
        return path.endswith(".snap") or (is_code(path) and self.code.classifier.kind(path) == "test")

    def _support_digests(self) -> dict[str, str]:
        digests = {path: _short_digest(text) for path, text in self._settings.items()}
        for path in [*filter(self._is_test_data, self.code.paths), *self._ignored]:
            if not is_runner_setting(path):
                digests[path] = _short_digest(self._read(path))
        return digests

    def _is_test_data(self, path: str) -> bool:
        if path in self.code.texts or self.code.classifier.kind(path) in ("test", "source", "artefact", "tooling"):
            return False
        if {"__pycache__", "node_modules"}.intersection(path.split("/")):
            return False
        is_snapshot = "__snapshots__/" in path or path.endswith(".snap")
        return is_snapshot or bool(enclosing_test_folder(path) or _HELPER_PATH.search(path))

    def _product_digest(self, tests: dict[str, str], source: dict[str, str]) -> str:
        parts: list[str | bytes] = []
        for path in self.code.paths:
            kind = self.code.classifier.kind(path)
            if path in source:
                parts += [path, source[path]]
            elif kind in ("artefact", "tooling", "test") or path in tests or self._is_test_data(path):
                continue
            elif kind != "opaque":
                parts += [path, self._read(path)]
            elif "__pycache__" not in path and "node_modules" not in path:
                parts.append(path)
        return digest(parts)[:16]

    def _read(self, path: str) -> bytes:
        return self._tree.read(path) or b""

    @cached_property
    def _tree(self) -> WorkTree:
        return WorkTree(self.code.project)


def _runner_part(name: str, text: str) -> str:
    """Returns what a settings file tells the runner. A file that does not parse is returned whole."""
    try:
        if name == "package.json":
            package = as_table(json.loads(text))
            scripts = {key: value for key, value in as_table(package.get("scripts")).items() if "test" in key}
            own = scripts | as_table(package.get("jest"))
        elif name == "pyproject.toml":
            own = as_table(as_table(tomllib.loads(text).get("tool")).get("pytest"))
        elif name == "setup.cfg":
            return text.partition("[tool:pytest]")[2].partition("\n[")[0]
        else:
            # An empty `pytest.ini` still overrides every other file.
            return f"{name}\n{text}"
    except ValueError:
        return text
    return json.dumps(own, sort_keys=True, default=str) if own else ""


def _short_digest(content: str | bytes) -> str:
    return digest([content])[:16]
