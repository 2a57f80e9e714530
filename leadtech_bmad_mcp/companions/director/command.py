"""The command that runs a project's tests: the configured one, else the one that its files imply."""

import importlib.util
import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.config import CONFIG_PATH
from leadtech_bmad_mcp.project.customization import as_table
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import read_text

Framework = Literal["pytest", "vitest", "jest"]

_FRAMEWORKS: tuple[Framework, ...] = ("pytest", "vitest", "jest")
REPORT = "{report}"
_NODE_FLAGS: dict[Framework, str] = {
    "vitest": f"--run --reporter=json --outputFile={REPORT}",
    "jest": f"--watchAll=false --json --outputFile={REPORT}",
}
_JUNIT_OPTION = re.compile(r"""--junit-?xml[= ](?:"[^"]*"|'[^']*'|[^\s;&|]+)""")
_MANIFESTS = ("package.json", "pyproject.toml", "pytest.ini")
_PYTHON_SIGNS = ("pytest.ini", "conftest.py", "pyproject.toml", "setup.py", "test_*.py", "test*/**/*.py")


class Command(Struct, frozen=True):
    line: str
    """For `sh`. `{report}` stands for the file that the runner writes; pytest is told through its environment."""
    framework: Framework | None


def command_for(project: Project) -> Command:
    """Return the command that runs the project's tests and writes a report of them."""
    configured = (project.config.settings.test_command or "").strip()
    if configured:
        return _with_report(configured, _framework_of_line(project.root, configured))
    folder, framework = _tested_package(project.root)
    line = _usual_line(folder, framework)
    if folder != project.root:
        place = shlex.quote(f"./{project.relative(folder)}")
        line = f"cd {place} && {line}"
    return _with_report(line, framework)


def _framework_of_line(root: Path, line: str) -> Framework | None:
    """Return the framework that a command names, or else that of the folder in which it runs."""
    folder = root
    moved = re.match(r"cd ([\w./-]+) *&&", line)
    if moved:
        folder = root / moved[1]
    return _framework_named_in(line) or _framework_of_folder(folder)


def _with_report(line: str, framework: Framework | None) -> Command:
    if REPORT in line:
        return Command(line, framework)
    if framework not in _NODE_FLAGS:
        # pytest writes one report, and the command line wins over its environment.
        return Command(_JUNIT_OPTION.sub(f"--junitxml={REPORT}", line), framework)
    words = line.rpartition("&&")[2].split()
    if "npm" in words and "--" not in words:
        line += " --"  # npm keeps for itself the flags that come before this.
    return Command(f"{line} {_NODE_FLAGS[framework]}", framework)


def _framework_named_in(text: str) -> Framework | None:
    for framework in _FRAMEWORKS:
        if framework in text:
            return framework
    return None


def _tested_package(root: Path) -> tuple[Path, Framework]:
    """Return the root if it has tests, or else the only package below it that has some.

    Several such packages are an error, since a part of a project's tests must not pass for all of them.
    """
    framework = _framework_of_folder(root)
    if framework:
        return root, framework
    tested = {}
    for folder in _package_folders(root):
        framework = _framework_of_folder(root / folder)
        if framework:
            tested[folder] = framework
    if len(tested) == 1:
        folder, framework = tested.popitem()
        return root / folder, framework
    cause = "No pytest, Vitest or Jest was found."
    if tested:
        names = [str(folder) for folder in tested]
        cause = f"Several packages have tests: {', '.join(names[:10])}."
    raise LeadtechError(f"{cause} Set `test_command` in {CONFIG_PATH}.")


def _package_folders(root: Path) -> list[Path]:
    """Return the project's own folders, one or two levels down, that hold a manifest."""
    folders = set()
    for name in _MANIFESTS:
        for manifest in [*root.glob(f"*/{name}"), *root.glob(f"*/*/{name}")]:
            folder = manifest.parent.relative_to(root)
            is_hidden = any(part.startswith((".", "_")) for part in folder.parts)
            if not is_hidden and "node_modules" not in folder.parts:
                folders.add(folder)
    return sorted(folders)


def _framework_of_folder(folder: Path) -> Framework | None:
    package = _package(folder)
    dependencies = {*as_table(package.get("dependencies")), *as_table(package.get("devDependencies"))}
    installed = " ".join(dependencies & _NODE_FLAGS.keys())
    named = _framework_named_in(_test_script(package)) or _framework_named_in(installed)
    if named:
        return named
    for sign in _PYTHON_SIGNS:
        if any(folder.glob(sign)):
            return "pytest"
    return None


def _usual_line(folder: Path, framework: Framework) -> str:
    if framework == "pytest":
        return f"{_python_for(folder)} -m pytest"
    last_step = _test_script(_package(folder)).rpartition("&&")[2]
    if framework in last_step:
        return "npm test"
    return f"node_modules/.bin/{framework}"


def _python_for(folder: Path) -> str:
    for python in (".venv/bin/python", "venv/bin/python"):
        if (folder / python).exists():
            return python
    # The server has pytest only where it was installed into the project's own environment.
    if importlib.util.find_spec("pytest"):
        return shlex.quote(sys.executable)
    return "python3"


def _package(root: Path) -> dict[str, Any]:
    path = root / "package.json"
    try:
        package = json.loads(read_text(path)) if path.is_file() else {}
    except ValueError as error:
        raise LeadtechError(f"{path} is not valid JSON: {error}.") from error
    return as_table(package)


def _test_script(package: dict[str, Any]) -> str:
    return str(as_table(package.get("scripts")).get("test", ""))
