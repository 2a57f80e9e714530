"""The README that lists a bucket's files and their lessons."""

import re
from pathlib import PurePosixPath

from leadtech_bmad_mcp.project.text import decode
from leadtech_bmad_mcp.story.markdown import list_item, read_outline, table_cells

_NEW_TABLE = "| File | Lessons |\n|---|---|\n"


def with_listing(data: bytes, target: str, title: str) -> bytes:
    """The index with `title` on the line of its file. A table or a list that is there keeps its form."""
    path = PurePosixPath(target)
    saved = decode(data, path.with_name("README.md"))
    outline = read_outline(saved.text)
    title, link = title.replace("|", r"\|"), f"[{path.name}]({path.name})"
    listing = {
        number: line
        for number, line in enumerate(outline.prose)
        if ".md" in line and (table_cells(line) or list_item(line))
    }
    names_file = re.compile(rf"(?<![\w.-]){re.escape(path.name)}")
    for number, line in listing.items():
        if names_file.search(line):
            head = line.rstrip().removesuffix("|").rstrip() if table_cells(line) else line.rstrip()
            joined = f"{head}{' ' if head.endswith('|') else '; '}{title}{' |' * bool(table_cells(line))}\n"
            return data if title in line else saved.replace_lines(number, number + 1, joined)
    if not listing:
        heading = "" if saved.text.strip() else f"# {' '.join(path.parts[1:3]).capitalize()}\n"
        end = len(outline.lines)
        return saved.replace_lines(end, end, f"{heading}\n{_NEW_TABLE}| {link} | {title} |\n")
    last = max(listing)
    if cells := table_cells(listing[last]):
        row = f"| {' | '.join([link, *[path.stem] * (len(cells) - 2), title])} |\n"
    else:
        row = f"- {link}: {title}\n"
    return saved.replace_lines(last + 1, last + 1, row)
