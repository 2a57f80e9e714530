"""Splits diff text into files and hunks. Every line that may be part of the change is placed, or reported."""

import re
import textwrap
from dataclasses import dataclass, field

from leadtech_bmad_mcp.change.headers import FileHeader, plain_name
from leadtech_bmad_mcp.change.model import Gap, Status

WAY_OUT = "send the unedited output of `git diff`, or no diff, so that the gate reads git itself"

_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_COMMIT = re.compile(r"(?:From|commit) [0-9a-f]{7,64}\b")
_CODEX_FILE = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_CODEX_STATUS: dict[str, Status] = {"Add": "added", "Update": "modified", "Delete": "deleted"}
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
    r"^\x1b\[": "a diff with colour codes",
    r"^[\s>|]*(?:\+|@@|diff --git )": "part of a diff with no file header",
    r"^\W{0,4}(?:\.\.\.|…)(?:$|\W)|(?i:^\W+.{0,60}\b(?:truncated|omitted))": "a mark for a part left out",
    rf"[;{{}}]\s*$|^(?!{_REMARK}).*?(?:{_CALL_OR_ASSIGNMENT})": "code with no diff signs",
}


@dataclass
class TextHunk:
    old_start: int | None = None
    new_start: int | None = None
    """From 0. None where the diff gives no line numbers."""
    lines: list[str] = field(default_factory=list)
    """Each with its sign."""
    is_trimmed: bool = False
    """Its last lines are missing, and are taken for blank ones that trimming removed. Only the file can confirm it."""

    def side(self, sign: str) -> list[str]:
        return [line[1:] for line in self.lines if line[0] in (" ", sign)]


@dataclass
class TextFile:
    header: FileHeader
    hunks: list[TextHunk] = field(default_factory=list)
    headerless: bool = False


def parse_diff(text: str, only_file: str | None) -> tuple[list[TextFile], list[Gap]]:
    """`only_file` is the file of hunks that come with no header."""
    text = text.removeprefix("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n")
    text = re.sub("\n([-+ ])\ufeff", r"\n\1", text)
    if not _UNINDENTED_DIFF.search(text):
        text = textwrap.dedent(text)
    parser = _Parser(text, only_file)
    parser.read()
    return parser.files, list(parser.gaps.values())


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
        elif codex := _CODEX_FILE.match(line):
            self.open(FileHeader(plain_name(codex[2]), _CODEX_STATUS[codex[1]]))
            self.index += 1
        elif line.startswith("*** Move to: ") and self.current:
            self.current.header.read(f"rename from {self.current.header.path}")
            self.current.header.path = plain_name(line.partition(":")[2])
            self.index += 1
        elif names := _BINARY.match(line):
            header = FileHeader(binary=True)
            header.read_names(names[1], names[2])
            self.open(header)
            self.index += 1
        elif line.startswith("diff --cc "):
            self.stray(line)
            self.index = len(self.lines)
        elif _COMMIT.match(line):
            self.current, self.in_message = None, True
            self.index += 1
        elif self.starts_hunk(line):
            self.read_hunk(line)
        else:
            if not self.in_message or re.match(r"@@|\+[^ ]", line):
                self.stray(line)
            self.index += 1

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
        signed = line.startswith(("+", "-", " ")) and line != _SIGNATURE and not self.in_message
        if not self.files and self.only_file and (signed or line.startswith("@@")):
            self.open(FileHeader(self.only_file), headerless=True)
        if self.current is None:
            return False
        return line.startswith("@@") or (signed and not self.current.hunks)

    def read_hunk(self, line: str) -> None:
        assert self.current
        path, hunk = self.current.header.path, TextHunk()
        self.index += line.startswith("@@")
        if numbers := _HUNK.match(line):
            old_count, new_count = int(numbers[2] or 1), int(numbers[4] or 1)
            hunk.old_start = max(int(numbers[1]) - bool(old_count), 0)
            hunk.new_start = max(int(numbers[3]) - bool(new_count), 0)
            if not self.read_counted(hunk, old_count, new_count):
                self.damage(path, f"the hunk `{numbers[0]}` has fewer lines than it says: the diff was cut or edited")
        self.read_uncounted(hunk, counted=bool(numbers))
        if hunk.lines:
            self.current.hunks.append(hunk)

    def read_counted(self, hunk: TextHunk, old_count: int, new_count: int) -> bool:
        """Read as many lines as the header says. False if they are not there."""
        lines, index = self.lines, self.index
        while (old_count > 0 or new_count > 0) and index < len(lines):
            line = lines[index] or " "
            sign = line[0]
            if sign in "+- ":
                if line.startswith("--- ") and self.starts_file(index):
                    break
                hunk.lines.append(line)
                old_count -= sign != "+"
                new_count -= sign != "-"
            elif sign != "\\":
                break
            index += 1
        self.index = index
        is_last = index == len(lines) or lines[index].startswith("```")
        lacks_only_context = old_count == new_count and 0 < new_count <= _USUAL_CONTEXT
        if is_last and lacks_only_context and any(line[0] != " " for line in hunk.lines):
            hunk.lines += [" "] * new_count
            hunk.is_trimmed = True
            return True
        return old_count <= 0 and new_count <= 0

    def starts_file(self, index: int) -> bool:
        """A removed SQL comment also starts with `--- `, but no hunk header follows it and the next line."""
        following = self.lines[index + 1 : index + 3]
        return len(following) == 2 and following[0].startswith("+++ ") and following[1].startswith("@@")

    def read_uncounted(self, hunk: TextHunk, counted: bool) -> None:
        """Agents miscount, so signed lines that follow belong to the hunk too."""
        assert self.current
        blanks = 0
        while self.index < len(self.lines):
            line = self.lines[self.index]
            if line == _SIGNATURE or line.startswith(_ENDS_HUNK) or self.at_names() or _COMMIT.match(line):
                return
            if counted and blanks and line.startswith("- "):
                return  # A list in the remarks below the diff.
            if line.startswith(("+", "-", " ")):
                hunk.lines += [" "] * blanks + [line]
            elif line and not line.startswith("\\"):
                if not counted and not blanks:
                    self.damage(self.current.header.path, f"line {self.index + 1} of the diff has no sign")
                return
            blanks = 0 if line else blanks + 1
            self.index += 1

    def stray(self, line: str) -> None:
        if None in self.gaps or not line:
            return
        if cause := next((cause for pattern, cause in _STRAY.items() if re.search(pattern, line[:2000])), None):
            self.damage(None, f"line {self.index + 1} looks like {cause}")

    def damage(self, path: str | None, cause: str) -> None:
        self.gaps.setdefault(path, Gap(path, f"{cause}; {WAY_OUT}", self.text))
