"""The lines of a diff that say which file changed, and how."""

import os
import re

from msgspec import Struct

from leadtech_bmad_mcp.change.model import Status

_ESCAPES = {b"a": b"\a", b"b": b"\b", b"t": b"\t", b"n": b"\n", b"v": b"\v", b"f": b"\f", b"r": b"\r"}
# a/ and b/, and the letters of diff.mnemonicPrefix.
_PREFIXES = tuple(f"{letter}/" for letter in "abciwo12")
_LINK_MODES = ("120000", "160000")


class FileHeader(Struct):
    path: str = ""
    status: Status = "modified"
    old_path: str | None = None
    blobs: tuple[str, str] | None = None
    binary: bool = False
    is_link: bool = False
    """A symbolic link or a submodule."""
    needs_hunks: bool = True

    def read(self, line: str) -> bool:
        """Take in one of the lines that git writes above `---`. False if it is none of them."""
        if line.startswith("diff --git "):
            self.path = _same_path(line.removeprefix("diff --git "))
        elif line.startswith(("new file mode ", "deleted file mode ")):
            self.status = "added" if line.startswith("new") else "deleted"
            self.is_link = line.endswith(_LINK_MODES)
        elif line.startswith("rename from "):
            self.status, self.old_path = "renamed", unquote(line.removeprefix("rename from "))
        elif line.startswith(("rename to ", "copy to ")):
            self.path = unquote(line.split(" ", 2)[2])
        elif line.startswith("index ") and ".." in line:
            old, _, new = line.split(" ")[1].partition("..")
            self.blobs = (old, new)
            self.is_link |= line.endswith(tuple(f" {mode}" for mode in _LINK_MODES))
            # An empty file, in SHA-1 and in SHA-256.
            self.needs_hunks = not all(blob.startswith(("e69de29", "473a0f4", "0000000")) for blob in self.blobs)
        elif line.startswith(("Binary files ", "GIT binary patch")):
            self.binary = True
        elif line.startswith(("similarity index 100%", "new mode ")):
            self.needs_hunks = False
        else:
            return line.startswith(("old mode ", "similarity index ", "dissimilarity index ", "copy from "))
        return True

    def is_named_by(self, old: str, new: str) -> bool:
        return not self.path or any(plain_name(name).endswith(self.path) for name in (old, new))

    def read_names(self, old: str, new: str) -> None:
        """Take in what follows `---` and `+++`."""
        old, new = plain_name(old), plain_name(new)
        self.needs_hunks = True
        if "/dev/null" in (old, new):
            self.status = "added" if old == "/dev/null" else "deleted"
        if self.path:
            return
        name = old if new == "/dev/null" else new
        # A prefix differs between the two sides, so a first folder that both have is a real one.
        has_prefix = old != new or name.startswith(("a/", "b/"))
        self.path = _without_prefix(name) if has_prefix else name


def plain_name(text: str) -> str:
    """Return a name without the date that `diff` adds, or the remark and the backticks that an agent does."""
    name = re.sub(r"\t.*| +\d{4}-\d\d-\d\d \d.*| +\([\w ]+\)$", "", text.strip()[:4096])
    return unquote(name.strip("`"))


def added_file(path: str, raw: str) -> FileHeader:
    """Return the header of an added file from its line of `--raw`: two modes, two blobs and the status."""
    _, mode, old, new, _ = raw.split(" ")
    return FileHeader(path, "added", blobs=(old, new), is_link=mode in _LINK_MODES)


def unquote(name: str) -> str:
    """Undo the C-style quoting of a path."""
    if len(name) < 2 or not name.startswith('"') or not name.endswith('"'):
        return name

    def unescape(escape: re.Match[bytes]) -> bytes:
        code = escape[1]
        if len(code) == 3:
            return bytes([int(code, 8)])
        return _ESCAPES.get(code, code)

    return os.fsdecode(re.sub(rb"\\([0-3][0-7]{2}|.)", unescape, os.fsencode(name[1:-1])))


def _same_path(names: str) -> str:
    """Return the path of `a/x b/x`. It may hold spaces, but unless it was renamed it stands twice."""
    middle = len(names) // 2
    old, new = unquote(names[:middle]), unquote(names[middle + 1 :])
    if old == new:
        return new
    if old.partition("/")[2] == new.partition("/")[2] != "":
        return new.partition("/")[2]
    return ""


def _without_prefix(name: str) -> str:
    return name[2:] if name.startswith(_PREFIXES) else name
