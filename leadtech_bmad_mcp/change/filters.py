"""Files that git stores in another form than the one on disk, as it does for LFS and for encryption."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.git import output_of, output_up_to, start_git
from leadtech_bmad_mcp.project.repository import Repository

_LFS_POINTER = re.compile(rb"version https://\S+\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\n")
_ENCODED = re.compile(rb"[A-Za-z0-9+/=\r\n]{32,}")


def filters_of(repository: Repository, paths: Collection[str]) -> dict[str, str]:
    """The name of the filter of each of git's paths that has one."""
    paths = _maybe_filtered(repository, paths)
    if not paths:
        return {}
    process = start_git(repository.top, "check-attr", "-z", "--stdin", "filter")
    fields = os.fsdecode(output_of(process, os.fsencode("\0".join(paths)))).split("\0")
    values = zip(fields[::3], fields[2::3], strict=False)
    return {path: value for path, value in values if value not in ("unspecified", "unset", "set")}


def _maybe_filtered(repository: Repository, paths: Collection[str]) -> list[str]:
    """Return the paths that an attributes file could give a filter. Mostly there are none, which saves asking git."""
    texts = set(map(_text_of_matches, _filter_patterns(repository, paths)))
    if not texts:
        return []
    has_text = re.compile("|".join(map(re.escape, texts)), re.IGNORECASE).search
    return list(filter(has_text, paths))


def _text_of_matches(pattern: str) -> str:
    """Return a text that is in every path that the pattern matches. It is empty for a macro, a class or an escape."""
    if re.search(r'[\["\\]', pattern):
        return ""
    return max(re.split(r"[*?/]", pattern), key=len)


def _filter_patterns(repository: Repository, paths: Collection[str]) -> list[str]:
    """Return the pattern of each line that names a filter, in the attributes files above these paths."""
    folders: set[str] = set()
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    files = [f"{repository.top}/{folder}/.gitattributes" for folder in folders]
    if files:
        files.append(f"{repository.common_folder}/info/attributes")
    patterns = []
    for file in filter(os.path.isfile, files):
        lines = Path(file).read_text(encoding="utf-8-sig", errors="surrogateescape").split("\n")
        patterns += [line.split()[0] for line in lines if "filter=" in line]
    return patterns


def checked_out(repository: Repository, path: str, blob_id: str, name: str, limit: int) -> bytes:
    """A blob as the filter `name` would write it to disk, cut after `limit` bytes. It raises if the filter fails."""
    if name == "lfs":
        return repository.objects.blob(blob_id, limit) or b""
    return output_up_to(start_git(repository.top, "cat-file", "--filters", f"--path={path}", blob_id), limit)


def real_content(repository: Repository, data: bytes, name: str, limit: int) -> bytes:
    """What a checked-out file stands for. If that cannot be had here, the error gives the cause."""
    pointer = _LFS_POINTER.match(data)
    if pointer:
        return _lfs_content(repository, pointer[1].decode(), limit)
    if data.startswith(b"\0") or _ENCODED.fullmatch(data):
        raise LeadtechError(f"git's filter `{name}` does not decode it here: unlock the repository, or set up `{name}`")
    return data


def _lfs_content(repository: Repository, object_id: str, limit: int) -> bytes:
    """It is read from the local store, since the filter of LFS would download what is missing."""
    stored = repository.common_folder / "lfs/objects" / object_id[:2] / object_id[2:4] / object_id
    if not stored.is_file():
        raise LeadtechError("Git LFS has not fetched its content: run `git lfs pull`")
    with stored.open("rb") as file:
        return file.read(limit)
