"""The readers of environment variables, in code, in configuration and in samples."""

import re

from leadtech_bmad_mcp.codebase.environment.model import EnvFacts, Variable
from leadtech_bmad_mcp.codebase.file_text import FileText

_SAMPLE_WORD = r"(?:example|sample|template|dist|defaults|exemple|tpl)"
_SAMPLE = re.compile(
    rf"(?i)\.?env(?:[._-]\w+)*[._-]{_SAMPLE_WORD}(?:\.(?:local|txt|development))?|\.?{_SAMPLE_WORD}[._-]env"
)
_CONFIGURATION = re.compile(r"(?:(?:docker-)?compose[\w.-]*\.ya?ml|application[\w-]*\.(?:ya?ml|properties)|.*\.prisma)")
# A line that is commented out still tells the reader that the variable exists.
_SAMPLE_ENTRY = re.compile(r"(?m)^[\s#]*?(?:(?:export|set)[ \t]+)?([A-Za-z_]\w*)[^\S\n]*(?:[=:]|$)")
# Compose's and Spring's `${NAME}` with no default, and Prisma's `env("NAME")`.
_PLACEHOLDER = re.compile(r"""(?<!\$)\$\{([A-Z][A-Z0-9_]+)(?:\}|:?\?)|\benv\("([A-Z][A-Z0-9_]+)"\)""")
_SPRING_DEFAULT = re.compile(r"\$\{([A-Z][A-Z0-9_]+):\w")


def is_sample(path: str) -> bool:
    return _SAMPLE.fullmatch(path.rpartition("/")[2]) is not None


def is_configuration(path: str) -> bool:
    """Tell whether this is a file other than code whose variables the map reads."""
    return _CONFIGURATION.fullmatch(path.rpartition("/")[2]) is not None


def is_compose_file(path: str) -> bool:
    return "compose" in path.rpartition("/")[2] and is_configuration(path)


def read_sample(file: FileText) -> frozenset[str]:
    """Return the names in upper case, since pydantic and Windows ignore their case."""
    entries = map(_SAMPLE_ENTRY.match, file.text.splitlines())
    return frozenset(entry[1].upper() for entry in entries if entry)


def read_environment(file: FileText) -> EnvFacts:
    from leadtech_bmad_mcp.codebase.environment import javascript, python

    if file.language in ("yaml", "ini", "prisma"):
        return EnvFacts(_placeholders(file.text))
    if file.language == "python":
        return python.read_environment(file.whole_tree())
    return javascript.read_environment(file.whole_tree(), file.text)


def _placeholders(text: str) -> list[Variable]:
    variables = []
    for number, line in enumerate(text.split("\n"), 1):
        code = re.split(r"(?:^|\s)(?:#|//)", line)[0]
        for found in _PLACEHOLDER.finditer(code):
            variables.append(Variable(found[1] or found[2], number, "assumed"))
        for found in _SPRING_DEFAULT.finditer(code):
            variables.append(Variable(found[1], number, "stand-in"))
    return variables
