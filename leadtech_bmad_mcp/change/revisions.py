"""From what a user calls a revision to a commit, or to a message that says what to fetch."""

from pathlib import Path

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import ask_git, git

_DEEPEN = "This clone is shallow: run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`)."
_DEFAULT_BRANCHES = (
    "remotes/origin/HEAD",
    "remotes/origin/main",
    "remotes/origin/master",
    "heads/main",
    "heads/master",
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


def branch_start(root: Path, tip: str = "HEAD") -> str | None:
    """The merge base with the default branch, unless `tip` is on that branch."""
    refs = [f"refs/{name}" for name in _DEFAULT_BRANCHES]
    present = git(root, "for-each-ref", "--format=%(refname)", *refs).split("\n")
    default = next((ref for ref in refs if ref in present), None)
    start = default and ask_git(root, "merge-base", default, tip)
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
