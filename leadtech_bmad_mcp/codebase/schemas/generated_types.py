"""The types that Supabase generates from a live database."""

import re

from leadtech_bmad_mcp.codebase.file_text import FileText

_ROW = re.compile(r"\b(\w+)\W+Row\W*\{([^}]*)")


def read_typed_columns(file: FileText) -> dict[tuple[str, str], int]:
    """Return the line of each table and column, in lower case. An empty column stands for the table."""
    lines = {}
    line, counted = 1, 0
    for row in _ROW.finditer(file.text):
        places = [("", row.start())]
        places += [(name[1], row.start(2) + name.start()) for name in re.finditer(r"(\w+)\W?\s*:", row[2])]
        for column, position in places:
            line += file.text.count("\n", counted, position)
            counted = position
            lines[row[1].lower(), column.lower()] = line
    return lines
