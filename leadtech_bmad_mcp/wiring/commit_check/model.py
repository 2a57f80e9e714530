"""Where one repository's commit check belongs, and the command that it runs."""

import re
import shlex
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.wiring.clients import COMMAND, HOW_TO_INSTALL

CHECK = f"{COMMAND} check --staged"
PURPOSE = "the check before each commit"

Manager = Literal["git", "husky", "lefthook", "pre-commit"]
"""What writes the hook that git runs. With `git`, nothing does."""

_CALL = re.compile(rb"leadtech check|id: leadtech\b")
_ACTIVATION: dict[Manager, str] = {
    "git": "Run `chmod +x {path}`, so that git runs the check.",
    "husky": "Install the project's packages, which sets husky up, so that git runs {path}.",
    "lefthook": "Run `lefthook install`, so that git runs {path}.",
    "pre-commit": "Run `pre-commit install`, so that git runs {path}.",
}


class CommitCheck(Struct, frozen=True):
    repository: Repository
    manager: Manager
    path: str
    """The script or the configuration that holds the check, from the project's root."""
    git_hook: str
    """The file that git runs, from the project's root."""
    is_active: bool
    """git's hook leads to `path`. A fresh clone has a manager's file and not its hook."""

    @property
    def is_script(self) -> bool:
        return self.manager in ("git", "husky")

    @property
    def name(self) -> str:
        """What tells this project's check from that of another package of the repository."""
        return "-".join(["leadtech", *re.findall(r"\w+", self.repository.package)])

    @property
    def activation(self) -> str:
        return _ACTIVATION[self.manager].format(path=self.path)

    @property
    def command(self) -> str:
        """One line of shell, to be run at the repository's top, where git starts every hook."""
        advice = f"echo {COMMAND} is not installed. {HOW_TO_INSTALL} >&2"
        guard = f"if ! command -v {COMMAND} >/dev/null; then {advice}; exit 1; fi"
        if not self.repository.package:
            return f"{guard}; {CHECK}"
        # Another branch, or a sparse checkout, may lack the package.
        folder = shlex.quote(f"./{self.repository.package}")
        return f"test -d {folder} || exit 0; cd {folder}; {guard}; {CHECK}"


def runs_check(data: bytes) -> bool:
    """Tells whether a script or a manager's configuration calls the check, whoever added the call."""
    lines = [line for line in data.split(b"\n") if not line.lstrip().startswith(b"#")]
    return any(_CALL.search(line) for line in lines)
