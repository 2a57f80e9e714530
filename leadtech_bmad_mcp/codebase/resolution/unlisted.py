"""Tells whether a path that git does not list may exist all the same, on a machine that has built the project."""

import posixpath
import re

from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.file_text import FileText

# What generators write is not always in a .gitignore that the project commits.
_GENERATED = re.compile(r"(?i)(?:^|[/._-])(?:_*generated_*|gen|dist|node_modules|pb2(?:_grpc)?|g|freezed)(?:$|[/.])")


def may_exist_unlisted(codebase: Codebase, paths: list[str]) -> bool:
    """Whether one of the paths is outside the project, generated, ignored, or behind a link or a submodule."""
    for path in paths:
        if path.startswith(("../", "/")) or _GENERATED.search(path) or _is_ignored(codebase, path):
            return True
        if any(folder in codebase.paths for folder in folders_above(path)):
            return True
    return False


def is_ignored_by_accident(codebase: Codebase, path: str) -> bool:
    """Tell whether the path is in a `lib/` folder that Python's usual .gitignore hides."""
    for folder in folders_above(path):
        if "lib" in path.removeprefix(f"{folder}/").split("/"):
            text = codebase.text(posixpath.join(folder, ".gitignore")) or ""
            if _is_python_template(text.splitlines()):
                return True
    return False


def _is_python_template(lines: list[str]) -> bool:
    """The template names `lib/` for virtual environments, so that line is no sign of generated code."""
    return "lib/" in lines and "lib64/" in lines


def _is_ignored(codebase: Codebase, path: str) -> bool:
    for folder in folders_above(path):
        patterns = codebase.facts(read_ignore_patterns, posixpath.join(folder, ".gitignore"))
        inside = path.removeprefix(f"{folder}/")
        if patterns and re.search(patterns, inside):
            return True
    return False


def read_ignore_patterns(file: FileText) -> str:
    """One regex for what a .gitignore names. Its exceptions are left out, which errs towards silence."""
    from pathspec import PathSpec

    lines = file.text.splitlines()
    if _is_python_template(lines):
        lines = [line for line in lines if line != "lib/"]
    regexes = []
    for line in lines:
        try:
            patterns = PathSpec.from_lines("gitignore", [line]).patterns
        except (ValueError, re.error):
            continue  # git passes over such a line too.
        regexes += [pattern.regex.pattern for pattern in patterns if pattern.regex and pattern.include]
    return "|".join(re.sub(r"\(\?P<\w+>", "(?:", regex) for regex in regexes)
