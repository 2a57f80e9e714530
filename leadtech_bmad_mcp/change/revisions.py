"""From what a user calls a revision to a commit, or to a message that says what to fetch."""

from pathlib import Path

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git, git

_DEEPEN = "This clone is shallow: run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`)."
_DEFAULT_BRANCHES = (
    *(f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master")),
    *(f"refs/heads/{name}" for name in ("main", "master")),
)


def find_commit(root: Path, revision: str) -> str | None:
    if "\0" in revision:
        return None
    return ask_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")


def require_commit(root: Path, revision: str) -> str:
    if commit := find_commit(root, revision):
        return commit
    fetch = f"Check the name, or run `git fetch origin {revision.removeprefix('origin/')}`."
    raise LeadtechError(f"This repository has no revision `{revision}`. {fetch}{_shallow_advice(root)}")


def merge_base(root: Path, base: str, tip: str = "HEAD") -> str:
    if commit := ask_git(root, "merge-base", require_commit(root, base), tip):
        return commit
    raise LeadtechError(f"`{base}` and {tip} have no common commit here.{_shallow_advice(root)}")


def branch_start(root: Path, tip: str = "HEAD", unpushed: bool = False) -> str | None:
    """The merge base with the default branch, unless `tip` is on that branch.

    Commits there that are not pushed yet may be any story's work, so they count only with `unpushed`.
    """
    listing = git(root, "for-each-ref", "--format=%(refname) %(symref)", *_DEFAULT_BRANCHES)
    present = dict(line.split(" ") for line in listing.split("\n") if line)
    default = next((present[ref] or ref for ref in _DEFAULT_BRANCHES if ref in present), None)
    if default is None:
        return None
    local = [] if unpushed else list(filter(None, [find_commit(root, f"refs/heads/{default.rpartition('/')[2]}")]))
    # With several, git takes the merge base with a merge of them: the later of the two.
    start = ask_git(root, "merge-base", tip, default, *local)
    return start if start and start != find_commit(root, tip) else None


def parent_of(root: Path, commit: str) -> str:
    """The first parent, or the empty tree for a first commit."""
    if parent := ask_git(root, "rev-parse", "--verify", "--quiet", f"{commit}^"):
        return parent
    # A shallow clone hides the parent, and the whole project would look new.
    if "\nparent " in git(root, "cat-file", "commit", commit).partition("\n\n")[0]:
        raise LeadtechError(f"The parent of {commit[:12]} is missing. {_DEEPEN}")
    return empty_tree(root)


def empty_tree(root: Path) -> str:
    return git(root, "hash-object", "-t", "tree", "--stdin")


def merge_in_progress(root: Path) -> bool:
    folder = root / ".git"
    if folder.is_file():  # A linked worktree.
        folder = root / folder.read_text(errors="surrogateescape").removeprefix("gitdir:").strip()
    return (folder / "MERGE_HEAD").exists()


def _shallow_advice(root: Path) -> str:
    return f" {_DEEPEN}" if ask_git(root, "rev-parse", "--is-shallow-repository") == "true" else ""
