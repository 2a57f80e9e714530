"""Reads and writes `.leadtech/overrides.yaml`: the findings that a human let through."""

import json

from leadtech_bmad_mcp.project.cache import cached
from leadtech_bmad_mcp.project.errors import LeadtechError, raise_all
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import Strict, fields_of
from leadtech_bmad_mcp.project.sparse import left_out_files, read_even_if_left_out
from leadtech_bmad_mcp.project.text import decode

OVERRIDES_PATH = ".leadtech/overrides.yaml"
PLACEHOLDER_REASON = "why this is acceptable"
"""Stands for the reason in the command that a finding gives."""


class Override(Strict, frozen=True):
    fingerprint: str
    rule: str
    who: str
    when: str
    why: str
    path: str | None = None
    story: str | None = None

    @property
    def summary(self) -> str:
        return f"{self.who} on {self.when[:10]}: {self.why}"


class _OverridesFile(Strict, frozen=True):
    overrides: list[Override] = []


def read_overrides(project: Project) -> dict[str, Override]:
    """The project's overrides, by fingerprint."""
    data = read_even_if_left_out(project.policy_root / OVERRIDES_PATH)
    if data is None:
        return {}
    return cached("overrides", [data], lambda: _parse(data))


def add_override(project: Project, override: Override) -> bool:
    """Write an override to the file. Returns False if the finding has one already."""
    from leadtech_bmad_mcp.project.writer import rewrite

    path = project.policy_root / OVERRIDES_PATH
    if left_out_files(path):
        raise LeadtechError(f"This sparse checkout lacks {OVERRIDES_PATH}. Run `git sparse-checkout add .leadtech`.")
    return rewrite(path, lambda data: _with_override(data, override))


def _parse(data: bytes) -> dict[str, Override]:
    from leadtech_bmad_mcp.project.yamlfile import parse_yaml

    file = parse_yaml(data, OVERRIDES_PATH)
    content = file.typed(_OverridesFile, file.data or {}) or _OverridesFile()
    for index, override in enumerate(content.overrides):
        if not override.why.strip():
            file.report(("overrides", index, "why"), "an override needs a reason")
    raise_all(file.problems)
    return {override.fingerprint: override for override in content.overrides}


def _with_override(data: bytes, override: Override) -> bytes:
    """The file with one more entry. It is added as text at the end, which keeps comments and layout."""
    known = _parse(data)
    if override.fingerprint in known:
        return data
    saved = decode(data, OVERRIDES_PATH)
    lines = saved.text.split("\n")
    addition = _entry_text(override, _list_indent(lines))
    start = end = len(lines)
    if not known:
        addition = f"overrides:\n{addition}"
        # An empty list may be written `overrides: []`, so its line is replaced.
        for number, line in enumerate(lines):
            if line.startswith("overrides:"):
                start, end = number, number + 1
    edited = saved.replace_lines(start, end, addition)
    try:
        _parse(edited)
    except LeadtechError as error:
        raise LeadtechError(f"{OVERRIDES_PATH}: write `overrides` as a list with one `- ` for each entry.") from error
    return edited


def _list_indent(lines: list[str]) -> str:
    for line in lines:
        if line.lstrip().startswith("- "):
            return line[: line.index("-")]
    return "  "


def _entry_text(override: Override, indent: str) -> str:
    lines = [f"{key}: {_quoted(value)}\n" for key, value in fields_of(override).items() if value]
    return f"{indent}- " + f"{indent}  ".join(lines)


def _quoted(text: str) -> str:
    """Return the text as a YAML string. That is a JSON string in which the characters that YAML refuses are escaped."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in quoted)
