"""What git's history shows of how long a migration has existed."""

from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.snapshots import InMemory
from leadtech_bmad_mcp.project.git import ask_git
from leadtech_bmad_mcp.project.repository import Repository
from leadtech_bmad_mcp.rulebook.source import Source

SHORT_HISTORY = 20
SECONDS_IN_A_DAY = 24 * 3600
_FEWEST_COMMITS = 5
_SECONDS_OF_AN_IMPORT = 600


class Past(Struct, frozen=True, dict=True):
    """The commits before the one that is judged, in the repository that holds the migration."""

    repository: Repository
    git_path: str
    tip: str

    def log(self, placeholder: str, *options: str, paths: tuple[str, ...] = ()) -> list[str]:
        """Return one of git's placeholders for each commit, the newest first."""
        parent = self.tip if self.tip == "HEAD" else f"{self.tip}^"
        arguments = ("log", "--no-show-signature", f"--format={placeholder}", *options, parent, "--", *paths)
        return (ask_git(self.repository.top, *arguments) or "").split()

    @cached_property
    def latest_times(self) -> list[int]:
        """When the latest commits were made. It is empty for a history too short to tell anything."""
        times = list(map(int, self.log("%ct", f"--max-count={SHORT_HISTORY}")))
        return times if len(times) >= _FEWEST_COMMITS else []

    @cached_property
    def edit_times(self) -> list[int]:
        return list(map(int, self.log("%ct", "--no-follow", paths=(self.git_path,))))

    def age(self) -> int | None:
        """Return the seconds from the migration's first commit to the latest commit, or None if that is unknown."""
        times = self.latest_times
        # Commits that were all made at once, as by an import, tell nothing by their dates.
        if not times or times[0] - times[-1] <= _SECONDS_OF_AN_IMPORT or not self.edit_times:
            return None
        return times[0] - self.edit_times[-1]


def past_of(source: Source, path: str) -> Past | None:
    files = source.project
    if isinstance(files, InMemory):
        return None
    located = files.project.locate(path)
    if located is None:
        return None
    repository, git_path = located
    return Past(repository, git_path, files.tip_in(repository))
