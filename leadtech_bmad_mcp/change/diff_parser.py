"""Splits diff text into files and hunks.

unidiff reads each hunk. It drops what it does not know without a word, so the walk around it accounts for every other
line: each is a header, belongs to a hunk, is a remark, or is reported.
"""

import re
import textwrap

from msgspec import Struct
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from leadtech_bmad_mcp.change.headers import FileHeader, plain_name
from leadtech_bmad_mcp.change.model import Gap, Status
from leadtech_bmad_mcp.change.snapshots import source_lines
from leadtech_bmad_mcp.project.records import replace

WAY_OUT = "send the unedited output of `git diff`, or no diff, so that the gate reads git itself"

_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_COMMIT = re.compile(r"(?:From|commit) [0-9a-f]{7,64}\b")
_CODEX_FILE = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_CODEX_STATUS: dict[str, Status] = {"Add": "added", "Update": "modified", "Delete": "deleted"}
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_SIGNS = ("+", "-", " ")
_SIGNATURE = "-- "
_BINARY = re.compile(r"Binary files (.{1,500}) and (.{1,500}) differ$")
_ENDS_HUNK = ("diff ", "@@", "```", "~~~", "*** ", "Index: ", "Binary files ", "Only in ")
_REMARK = r"[-*] |[A-Z][\w']* \w+ "
_CALL_OR_ASSIGNMENT = r"\w\((?![-+]\)).{0,200}\)\s*$|\w = \S"
_UNINDENTED_DIFF = re.compile(r"(?m)^(?:diff |--- |@@|\+)")
# Indented source and a list of remarks also start with a space or a dash, so those do not count.
_SURELY_SIGNED = re.compile(r"(?m)^(?:\+|@@|-\S|-  )")
_BINARY_PATCH_LINE = re.compile(r"(?:literal|delta) \d+|\S*")
_USUAL_CONTEXT = 3
# Text outside hunks that cannot be a mere remark, and what it most likely is.
_STRAY = {
    r"^diff --(?:cc|combined) |^@@@": "a combined diff of a merge",
    r"^[*|][ |/\\]* (?:commit |diff --git )": "the output of `git log --graph`",
    r"^\*\*\* (?!Begin Patch|End Patch|End of File)": "a context diff",
    r"^\d+(?:,\d+)?[acd]\d+": "a diff in the normal format",
    r"^<{7} SEARCH": "a search and replace block",
    r"^Only in ": "a file that the diff only names",
    r"\\n(?:@@|\+)": "a diff whose line ends are escaped as \\n",
    r"^\x1b\[": "the output of a pager, with its control codes",
    r"^[\s>|]*(?:\+|@@|diff --git )": "part of a diff with no file header",
    r"^\W{0,4}(?:\.\.\.|…)(?:$|\W)|(?i:^\W+.{0,60}\b(?:truncated|omitted))": "a mark for a part left out",
    rf"[;{{}}]\s*$|^(?!{_REMARK}).*?(?:{_CALL_OR_ASSIGNMENT})": "code with no diff signs",
}


class TextHunk(Struct, frozen=True):
    old_start: int | None = None
    new_start: int | None = None
    """From 0. None where the diff gives no line numbers."""
    lines: list[str] = []
    """Each with its sign."""
    is_trimmed: bool = False
    """Its last lines are missing, and are taken for blank ones that trimming removed. Only the file can confirm it."""

    def side(self, sign: str) -> list[str]:
        """Return the lines before the change for `-`, and after it for `+`."""
        return [line[1:] for line in self.lines if line[0] in (" ", sign)]


class TextFile(Struct, frozen=True):
    header: FileHeader
    hunks: list[TextHunk] = []
    headerless: bool = False


def parse_diff(text: str, only_file: str | None) -> tuple[list[TextFile], list[Gap]]:
    """Return the files of a diff, and what could not be read. Hunks with no header belong to `only_file`."""
    text = text.removeprefix("\ufeff")
    # In a plain diff a sign starts each line of content, so the codes that a file holds stay.
    if text.startswith("\x1b[") or "\n\x1b[" in text:
        text = _COLOUR.sub("", text)
    # The diff itself may be saved with carriage returns for line ends.
    if "\n" not in text:
        text = text.replace("\r", "\n")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    text = re.sub("\n([-+ ])\ufeff", r"\n\1", text)
    if not _UNINDENTED_DIFF.search(text):
        text = textwrap.dedent(text)
    parser = _Parser(text, only_file)
    parser.read()
    return parser.files, list(parser.gaps.values())


def _placed_lines(hunk_header: str, body: list[str]) -> tuple[list[str], int]:
    """Return the lines that unidiff places in a hunk, and how many of `body` that took. A wrong count places none."""
    # unidiff misreads many forms of a file's name, so it is given none.
    opening = ["--- a", "+++ b", hunk_header]
    try:
        hunk = PatchSet(f"{line}\n" for line in opening + body)[0][0]
    except UnidiffParseError:
        return [], 0
    placed = [line for line in hunk if line.is_added or line.is_removed or line.is_context]
    if not placed:
        return [], 0
    used = (placed[-1].diff_line_no or 0) - len(opening)
    return [str(line).removesuffix("\n") for line in placed], used


def _as_source_lines(signed_lines: list[str]) -> list[str]:
    """Return a hunk's lines, divided as they are in the text of the file."""
    lines = []
    for line in signed_lines:
        lines += [line[0] + part for part in source_lines(line[1:].encode())]
    return lines


def _start(stated: int, count: int) -> int:
    """Return where one side of a hunk starts, from 0. An empty side states the line above it."""
    if count == 0:
        return stated
    return max(stated - 1, 0)


class _Parser:
    def __init__(self, text: str, only_file: str | None) -> None:
        self.text = text
        self.lines = text.removesuffix("\n").split("\n")
        self.index = 0
        self.only_file = only_file
        self.files: list[TextFile] = []
        self.gaps: dict[str | None, Gap] = {}
        self.current: TextFile | None = None
        self.in_message = False

    def read(self) -> None:
        while self.index < len(self.lines):
            self.read_next(self.lines[self.index])
        for file in self.files:
            header = file.header
            if header.needs_hunks and not (file.hunks or header.binary or header.status == "deleted"):
                self.damage(header.path, "has a header but no hunk: the diff was cut short")
        is_diff = any(not file.headerless for file in self.files) or _SURELY_SIGNED.search(self.text)
        if self.text.strip() and not (self.files and is_diff) and not self.gaps:
            self.damage(None, "the text is not a unified diff")

    def read_next(self, line: str) -> None:
        if line.startswith("diff --git ") or self.at_names():
            self.read_header()
        elif line.startswith("diff --cc "):
            self.stray(line)
            self.index = len(self.lines)
        elif self.take_notice(line):
            self.index += 1
        elif self.starts_hunk(line):
            self.read_hunk(line)
        else:
            if not self.in_message or re.match(r"@@|\+[^ ]", line):
                self.stray(line)
            self.index += 1

    def take_notice(self, line: str) -> bool:
        """Take in a header of one line: Codex's, a binary file's or a commit's. Return False for any other line."""
        codex = _CODEX_FILE.match(line)
        binary = _BINARY.match(line)
        if codex:
            self.open(FileHeader(plain_name(codex[2]), _CODEX_STATUS[codex[1]]))
        elif line.startswith("*** Move to: ") and self.current:
            self.current.header.read(f"rename from {self.current.header.path}")
            self.current.header.path = plain_name(line.partition(":")[2])
        elif binary:
            header = FileHeader(binary=True)
            header.read_names(binary[1], binary[2])
            self.open(header)
        elif _COMMIT.match(line):
            self.current = None
            self.in_message = True
        else:
            return False
        return True

    def at_names(self) -> bool:
        following = self.lines[self.index : self.index + 2]
        return len(following) == 2 and following[0].startswith("--- ") and following[1].startswith("+++ ")

    def open(self, header: FileHeader, headerless: bool = False) -> None:
        self.current, self.in_message = TextFile(header, headerless=headerless), False
        self.files.append(self.current)

    def read_header(self) -> None:
        header, first = FileHeader(), self.index
        while self.index < len(self.lines):
            line = self.lines[self.index].rstrip()
            if (self.index > first and line.startswith("diff --git ")) or not header.read(line):
                break
            self.index += 1
        if self.at_names():
            old, new = (line[4:] for line in self.lines[self.index : self.index + 2])
            # After a rename or a binary file, which have no hunks, the names can be the next file's.
            if header.is_named_by(old, new):
                header.read_names(old, new)
                self.index += 2
        if not header.path:
            self.current = None
            self.stray(self.lines[first])
            return
        self.open(header)
        if self.lines[self.index - 1] == "GIT binary patch":
            while self.index < len(self.lines) and _BINARY_PATCH_LINE.fullmatch(self.lines[self.index]):
                self.index += 1

    def starts_hunk(self, line: str) -> bool:
        signed = line.startswith(_SIGNS) and line != _SIGNATURE and not self.in_message
        if not self.files and self.only_file and (signed or line.startswith("@@")):
            self.open(FileHeader(self.only_file), headerless=True)
        if self.current is None:
            return False
        return line.startswith("@@") or (signed and not self.current.hunks)

    def read_hunk(self, line: str) -> None:
        assert self.current
        if line.startswith("@@"):
            self.index += 1
        numbers = _HUNK.match(line)
        hunk = self.read_numbered(numbers) if numbers else TextHunk(lines=self.read_signed(is_numbered=False))
        if hunk.lines:
            self.current.hunks.append(replace(hunk, lines=_as_source_lines(hunk.lines)))

    def read_numbered(self, numbers: re.Match[str]) -> TextHunk:
        """Read a hunk with unidiff. Agents miscount, so the signed lines that it leaves belong to the hunk too."""
        assert self.current
        path = self.current.header.path
        old_count, new_count = int(numbers[2] or 1), int(numbers[4] or 1)
        lines, used = _placed_lines(numbers[0], self.lines[self.index : self.hunk_limit()])
        self.index += used
        lines += self.read_signed(is_numbered=True)
        hunk = TextHunk(_start(int(numbers[1]), old_count), _start(int(numbers[3]), new_count), lines)

        old_missing = old_count - len(hunk.side("-"))
        new_missing = new_count - len(hunk.side("+"))
        changes_a_line = any(line[0] != " " for line in lines)
        is_last = self.index == len(self.lines) or self.lines[self.index].startswith("```")
        if is_last and changes_a_line and old_missing == new_missing and 0 < new_missing <= _USUAL_CONTEXT:
            return replace(hunk, lines=lines + [" "] * new_missing, is_trimmed=True)
        if old_missing > 0 or new_missing > 0:
            self.damage(path, f"the hunk `{numbers[0]}` has fewer lines than it says: the diff was cut or edited")
        elif not changes_a_line:
            self.damage(path, f"the hunk `{numbers[0]}` has no line with + or -, as in a diff of words")
        return hunk

    def hunk_limit(self) -> int:
        """Return the index of the next line that no hunk can hold: one with no sign, or the next file's name."""
        for index in range(self.index, len(self.lines)):
            line = self.lines[index]
            if line and line[0] not in "+- \\":
                return index
            if line.startswith("--- ") and self.starts_file(index):
                return index
        return len(self.lines)

    def starts_file(self, index: int) -> bool:
        """Tell whether a file's header starts here.

        A removed `-- comment` also starts with `--- `, but no hunk header follows it and the next line.
        """
        following = self.lines[index + 1 : index + 3]
        return len(following) == 2 and following[0].startswith("+++ ") and following[1].startswith("@@")

    def read_signed(self, is_numbered: bool) -> list[str]:
        """Read lines by their signs alone, up to whatever ends a hunk."""
        assert self.current
        lines: list[str] = []
        blanks = 0
        while self.index < len(self.lines):
            line = self.lines[self.index]
            if line == _SIGNATURE or line.startswith(_ENDS_HUNK) or self.at_names() or _COMMIT.match(line):
                break
            if is_numbered and blanks and line.startswith("- "):
                break  # A list in the remarks below the diff.
            if line.startswith(_SIGNS):
                lines += [" "] * blanks + [line]
            elif line and not line.startswith("\\"):
                if not is_numbered and not blanks:
                    self.damage(self.current.header.path, f"line {self.index + 1} of the diff has no sign")
                break
            blanks = 0 if line else blanks + 1
            self.index += 1
        return lines

    def stray(self, line: str) -> None:
        if None in self.gaps or not line:
            return
        for pattern, cause in _STRAY.items():
            if re.search(pattern, line[:2000]):
                self.damage(None, f"line {self.index + 1} looks like {cause}")
                return

    def damage(self, path: str | None, cause: str) -> None:
        self.gaps.setdefault(path, Gap(path, f"{cause}; {WAY_OUT}", self.text))
