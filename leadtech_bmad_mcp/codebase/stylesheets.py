"""The packages that a CSS file loads with `@import`, or with Tailwind's `@plugin`."""

import re

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.imports import Link
from leadtech_bmad_mcp.codebase.modules.model import Import
from leadtech_bmad_mcp.codebase.resolution.javascript import JavaScriptResolver
from leadtech_bmad_mcp.project.text import line_number

# A comment is matched too, so that what stands in it is passed over.
_IMPORT = re.compile(r"""(?s)/\*.*?(?:\*/|\Z)|@(?:import|plugin)\s+["'](@?\w[\w./-]*)["']""")


def read_stylesheet_imports(file: FileText) -> list[Import]:
    """Return the imports that are no URL and start with no dot or slash."""
    return [
        Import(found[1], line_number(file.text, found.start())) for found in _IMPORT.finditer(file.text) if found[1]
    ]


def package_links(codebase: Codebase, path: str) -> list[Link]:
    """In CSS a bare name may also be a path, so one that could be a file or a folder of the project is left out."""
    links = []
    for statement in codebase.facts(read_stylesheet_imports, path) or ():
        start = statement.specifier.partition("/")[0]
        if start.endswith(".css") or _may_be_own(codebase, start):
            continue
        links.append(Link(path, statement, codebase.view(JavaScriptResolver).resolve(path, statement.specifier)))
    return links


def _may_be_own(codebase: Codebase, name: str) -> bool:
    is_folder = any(folder.rpartition("/")[2] == name for folder in codebase.folders)
    return is_folder or bool(codebase.files_ending(f"{name}.css"))
