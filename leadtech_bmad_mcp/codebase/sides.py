"""The map on both sides of a change. A finding between files is what is broken after it and was not before."""

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Classifier
from leadtech_bmad_mcp.change.model import Change
from leadtech_bmad_mcp.change.snapshots import InMemory, Revision, Snapshot, WorkTree
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.store import Store
from leadtech_bmad_mcp.project.project import Project


class MappedChange(Struct, frozen=True):
    change: Change
    before: Codebase
    after: Codebase

    def path_before(self, path: str) -> str:
        """Where a file was before the change, which differs if it was renamed."""
        file = self.change.by_path.get(path)
        return file.old_path if file and file.old_path else path


def why_unmapped(change: Change) -> str | None:
    """Return why the files around this change are not known, or None if they are."""
    ground = _ground(change.after)
    if ground is not None and not ground.project.repositories:
        return "a diff without a repository does not show the rest of the project"
    if any(file.partial and file.kind in ("source", "test", "config") for file in change.files):
        return "the diff does not agree with the files on disk"
    return None


def map_change(change: Change) -> MappedChange | None:
    """Both sides share one listing of the files: the side before is the side after with the change undone."""
    if why_unmapped(change):
        return None
    after: dict[str, str | None] = {}
    before: dict[str, str | None] = {}
    for file in change.files:
        after[file.path] = None if file.status == "deleted" else file.after
        if file.status == "added" or file.old_path:
            before.setdefault(file.path, None)
        if file.old_path:
            after.setdefault(file.old_path, None)
        if file.old_path or file.status != "added":
            before[file.old_path or file.path] = file.before
    ground = _ground(change.after)
    store = store_of(ground.project) if ground else Store(None)
    return MappedChange(
        change,
        Codebase(change.after, before, change.classifier, store),
        Codebase(change.after, after, change.classifier, store),
    )


def map_work_tree(project: Project, files: WorkTree | None = None) -> Codebase:
    """The project as it is on disk. Outside a repository it has no files. Given `files`, it lists none anew."""
    return Codebase(files or WorkTree(project), {}, Classifier.of(project, project.config), store_of(project))


def store_of(project: Project) -> Store:
    """A repository's linked worktrees share its store."""
    return Store(project.repository.common_folder if project.repository else project.root)


def _ground(snapshot: Snapshot | None) -> WorkTree | Revision | None:
    """The files below a diff. A rule's example has none, since it is a whole project in itself."""
    while isinstance(snapshot, InMemory):
        snapshot = snapshot.below
    return snapshot
