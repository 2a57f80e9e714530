"""Reads the File List: bullets, tables, bare lines or a fenced block."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.story import vocabulary
from leadtech_bmad_mcp.story.markdown import indent_of, list_item, table_cells
from leadtech_bmad_mcp.story.model import ListedFile
from leadtech_bmad_mcp.story.paths import is_file_name, named_paths, spellings, without_links

_ABSENT = re.compile(vocabulary.any_of(vocabulary.ABSENT_FILE))
# What may stand before the path: marks, a status letter, `Modified:`, `[NEW]`.
_LEAD = re.compile(
    r"[^\w`./@{(\[]*+(?:[AMDR]\s++|[\[(]\w++[\])]\**+\s++|[^\W\d][\w ]{0,30}+\**+\s?:\**+\s++|[A-Z]{3,9}\**+\s++)?"
)
_FIRST = re.compile(r"\**+`([^`]++)`\**+|((?:\{[^{}]{0,200}+\}|[^\s`,;:—]|:(?=[\\/]))++)")
_JOINT = re.compile(r"\s*+(?:,|\+|&|and\b|et\b|→|->)\s*+")
_LONGEST_ENTRY = 2000
_TREE = re.compile(r"[│├└]")


def read_file_list(lines: list[tuple[int, str]]) -> list[ListedFile]:
    """`lines` are the section's own, with their numbers. Only the path that starts an entry is a claim."""
    files: dict[str, ListedFile] = {}
    group = ""
    entry_indent = None
    for number, line in lines:
        item = list_item(line)
        if entry_indent is not None and indent_of(line) > entry_indent:
            continue  # It describes the entry above.
        text = without_links((item.text if item else line.strip())[:_LONGEST_ENTRY])
        cells = table_cells(text) or [text]
        paths = [] if _TREE.search(text) or line.startswith("#") else next(filter(None, map(_entry, cells[:3])), [])
        entry_indent = indent_of(line) if paths and item and not paths[0].endswith("/") else None
        if (
            not paths
            and not text.startswith(("|", "```"))
            and (not item or text.rstrip("* ").endswith(":") or text.endswith("**"))
        ):
            group = text
        remarks = fold(f"{group} {text}")
        for path in paths:
            remarks = remarks.replace(fold(path), " ")
        absent = bool(paths) and (
            _ABSENT.search(remarks) is not None
            or any(mark in text for mark in ("~~", "→", "->"))
            or text.startswith("D ")
        )
        for path in paths:
            if path not in files or absent:
                files[path] = ListedFile(path, number, absent)
    return list(files.values())


def _entry(text: str) -> list[str]:
    lead = _LEAD.match(text)
    return list(_leading_paths(text, lead.end() if lead else 0)) or _after_one_word(text)


def _leading_paths(text: str, position: int) -> Iterator[str]:
    while first := _FIRST.match(text, position):
        word = re.sub(r"(?::|#L)\d[\d,L-]*+$", "", (first[1] or first[2]).strip())
        paths = [path for path in spellings(word) if path.isprintable() and _is_entry(path, quoted=bool(first[1]))]
        yield from paths
        if not paths or not (joint := _JOINT.match(text, first.end())):
            return
        position = joint.end()


def _after_one_word(text: str) -> list[str]:
    """`Created src/a.ts`."""
    words = text.split(maxsplit=2)
    return named_paths(words[1])[:1] if len(words) > 1 and words[0].strip("*").isalpha() and "/" in words[1] else []


def _is_entry(path: str, quoted: bool) -> bool:
    if is_file_name(path):
        return " " not in path or ("/" in path.split()[0])
    name = path.rpartition("/")[2]
    if " " in path or not path.strip("./*"):
        return False
    if "/" not in path:
        # `.npmrc` is a file; `.test.tsx` is short for the entry before it.
        return re.fullmatch(r"\.(?!(?:test|spec|stories|types|module)\.)[a-z][\w.-]++", name) is not None and (
            name[1:] not in vocabulary.FILE_EXTENSIONS
        )
    return name in ("", "*", "**") or "." in name or (quoted and not path.startswith(("/", "@")))
