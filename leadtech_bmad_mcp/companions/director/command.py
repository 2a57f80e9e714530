"""The command that runs a project's tests: the configured one, else the one that its files imply."""

import importlib.util
import json
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from leadtech_bmad_mcp.project.config import CONFIG_PATH
from leadtech_bmad_mcp.project.customization import as_table
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import read_text

Framework = Literal["pytest", "vitest", "jest"]

REPORT = "{report}"
_NODE_FLAGS: dict[Framework, str] = {
    "vitest": f"--run --reporter=json --outputFile={REPORT}",
    "jest": f"--watchAll=false --json --outputFile={REPORT}",
}
_JUNIT_OPTION = re.compile(r"""--junit-?xml[= ](?:"[^"]*"|'[^']*'|[^\s;&|]+)""")
_MANIFESTS = ("package.json", "pyproject.toml", "pytest.ini")
_PYTHON_SIGNS = ("pytest.ini", "conftest.py", "pyproject.toml", "setup.py", "test_*.py", "test*/**/*.py")


@dataclass(frozen=True)
class Command:
    line: str
    """For `sh`. `{report}` stands for the file that the runner writes; pytest is told through its environment."""
    framework: Framework | None


def command_for(project: Project) -> Command:
    line = (project.config.settings.test_command or "").strip()
    if line:
        moved = re.match(r"cd ([\w./-]+) *&&", line)
        framework = _named_in(line) or _detected(project.root / moved[1] if moved else project.root)
    else:
        folder, framework = _tested_package(project.root)
        prefix = "" if folder == project.root else f"cd {shlex.quote(f'./{project.relative(folder)}')} && "
        line = prefix + _usual_line(folder, framework)
    if REPORT in line:
        return Command(line, framework)
    if framework not in _NODE_FLAGS:
        # pytest writes one report, and the command line wins over its environment.
        return Command(_JUNIT_OPTION.sub(f"--junitxml={REPORT}", line), framework)
    words = line.rpartition("&&")[2].split()
    # npm keeps for itself the flags that come before a `--`.
    separator = " --" if "npm" in words and "--" not in words else ""
    return Command(f"{line}{separator} {_NODE_FLAGS[framework]}", framework)


def _named_in(text: str) -> Framework | None:
    names: tuple[Framework, ...] = ("pytest", "vitest", "jest")
    return next((name for name in names if name in text), None)


def _tested_package(root: Path) -> tuple[Path, Framework]:
    """The root, else the only package below it that has tests. Part of a project's tests must not pass for all."""
    if framework := _detected(root):
        return root, framework
    manifests = (path for depth in ("*", "*/*") for name in _MANIFESTS for path in root.glob(f"{depth}/{name}"))
    folders = {path.parent.relative_to(root) for path in manifests}
    own = sorted(each for each in folders if not any(part[0] in "._" or part == "node_modules" for part in each.parts))
    found = [(folder, framework) for folder in own if (framework := _detected(root / folder))]
    if len(found) == 1:
        return root / found[0][0], found[0][1]
    cause = f"Several packages have tests: {', '.join(str(folder) for folder, _ in found[:10])}."
    raise LeadtechError(
        f"{cause if found else 'No pytest, Vitest or Jest was found.'} Set `test_command` in {CONFIG_PATH}."
    )


def _detected(root: Path) -> Framework | None:
    package = _package(root)
    dependencies = {*as_table(package.get("dependencies")), *as_table(package.get("devDependencies"))}
    return (
        _named_in(_test_script(package))
        or _named_in(" ".join(dependencies & _NODE_FLAGS.keys()))
        or ("pytest" if any(any(root.glob(sign)) for sign in _PYTHON_SIGNS) else None)
    )


def _usual_line(root: Path, framework: Framework) -> str:
    if framework != "pytest":
        ends_with_runner = framework in _test_script(_package(root)).rpartition("&&")[2]
        return "npm test" if ends_with_runner else f"node_modules/.bin/{framework}"
    own = (python for python in (".venv/bin/python", "venv/bin/python") if (root / python).exists())
    # The server has pytest only where it was installed into the project's own environment.
    python = next(own, shlex.quote(sys.executable) if importlib.util.find_spec("pytest") else "python3")
    return f"{python} -m pytest"


def _package(root: Path) -> dict[str, Any]:
    path = root / "package.json"
    try:
        package = json.loads(read_text(path)) if path.is_file() else {}
    except ValueError as error:
        raise LeadtechError(f"{path} is not valid JSON: {error}.") from error
    return as_table(package)


def _test_script(package: dict[str, Any]) -> str:
    return str(as_table(package.get("scripts")).get("test", ""))
