"""Reads the File List: bullets, tables, bare lines or a fenced block."""

import re

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.markdown import indent_of, item_text, list_item, table_cells
from leadtech_bmad_mcp.story.model import ListedFile
from leadtech_bmad_mcp.story.paths import BRACES, is_file_name, named_paths, spellings, without_links
from leadtech_bmad_mcp.story.sections import WORK_TO_COME, title_name

_ABSENT = re.compile(vocabulary.any_of(vocabulary.ABSENT_FILE))
# What may stand before the path: marks, a status letter, `Modified:`, `[NEW]`.
_LEAD = re.compile(
    r"[^\w`./@{(\[]*+(?:[AMDR]\s++|[\[(]\w++[\])]\**+\s++|[^\W\d][\w ]{0,30}+\**+\s?:\**+\s++|[A-Z]{3,9}\**+\s++)?"
)
_REMARK = re.compile(r"(?i)\W*+(?:notes?|nb|remarque)[\s*]*+:")
_FIRST = re.compile(rf"\**+`([^`]++)`\**+|((?:{BRACES}|[^\s`,;:—]|:(?=[\\/]))++)")
_JOINT = re.compile(r"\s*+(?:,|\+|&|and\b|et\b|→|->)\s*+")
_LINE_NUMBERS = re.compile(r"(?::|#L)\d[\d,L-]*+$")
# `.npmrc` is a file, while `.test.tsx` is short for the entry before it.
_DOT_FILE = re.compile(r"\.(?!(?:test|spec|stories|types|module)\.)[a-z][\w.-]++")
_LONGEST_ENTRY = 2000
_TREE = re.compile(r"[│├└]")


def read_file_list(lines: list[tuple[int, str]]) -> list[ListedFile]:
    """Return the files that the section's numbered lines list. Only the path that starts an entry is a claim."""
    files: dict[str, ListedFile] = {}
    group_label = ""
    entry_indent = None
    for number, line in lines:
        if entry_indent is not None and indent_of(line) > entry_indent:
            continue  # It describes the entry above.
        entry_indent = None
        is_item = list_item(line) is not None
        text = without_links(item_text(line)[:_LONGEST_ENTRY])
        paths = [] if line.startswith("#") else _line_paths(text)
        if not paths:
            if _is_group_label(text, is_item):
                group_label = text
            continue
        if is_item and not paths[0].endswith("/"):
            entry_indent = indent_of(line)
        absent = _is_said_to_be_absent(paths, text, group_label)
        for path in paths:
            if path not in files or absent:
                files[path] = ListedFile(path, number, absent)
    return list(files.values())


def _is_group_label(text: str, is_item: bool) -> bool:
    """Tell whether a line with no path speaks for the entries below it, as `Deleted:` does."""
    if text.startswith(("|", "```")):
        return False
    return not is_item or text.rstrip("* ").endswith(":") or text.endswith("**")


def _is_said_to_be_absent(paths: list[str], text: str, group_label: str) -> bool:
    if text.startswith("D ") or any(mark in text for mark in ("~~", "→", "->")):
        return True
    if WORK_TO_COME.match(title_name(group_label)):
        return True
    remarks = fold(f"{group_label} {text}")
    for path in paths:
        remarks = remarks.replace(fold(path), " ")
    return _ABSENT.search(remarks) is not None


def _line_paths(text: str) -> list[str]:
    """Return the paths that start a line, or one of the first cells of a table's row."""
    if _TREE.search(text) or _REMARK.match(text):
        return []
    cells = table_cells(text) or [text]
    for cell in cells[:3]:
        paths = _leading_paths(cell) or _path_after_one_word(cell)
        if paths:
            return paths
    return []


def _leading_paths(text: str) -> list[str]:
    lead = _LEAD.match(text)
    assert lead, "The pattern matches an empty text too."
    first = _FIRST.match(text, lead.end())
    paths = []
    while first:
        quoted, plain = first.groups()
        word = _LINE_NUMBERS.sub("", (quoted or plain).strip())
        found = [path for path in spellings(word) if _is_entry(path, is_quoted=bool(quoted))]
        paths += found
        joint = _JOINT.match(text, first.end())
        if not found or not joint:
            break
        first = _FIRST.match(text, joint.end())
    return paths


def _path_after_one_word(text: str) -> list[str]:
    """Return the path of an entry such as `Created src/a.ts`."""
    words = text.split(maxsplit=2)
    if len(words) < 2 or not words[0].strip("*").isalpha() or "/" not in words[1]:
        return []
    return named_paths(words[1])[:1]


def _is_entry(path: str, is_quoted: bool) -> bool:
    """Tell whether a word is a file, a folder or a glob."""
    if not path.isprintable():
        return False
    if is_file_name(path):
        return " " not in path or "/" in path.split()[0]
    if " " in path or not path.strip("./*"):
        return False
    name = path.rpartition("/")[2]
    if "/" not in path:
        return bool(_DOT_FILE.fullmatch(name)) and name[1:] not in vocabulary.FILE_EXTENSIONS
    if name in ("", "*", "**") or "." in name:
        return True
    return is_quoted and not path.startswith(("/", "@"))
