"""The labelled parts of a lesson (`Pourquoi :`, `### Mitigations`), and the line of advice that they give."""

import functools
import re

from msgspec import Struct

from leadtech_bmad_mcp.knowledge.vocabulary import vocabulary
from leadtech_bmad_mcp.project.text import fold, shorten
from leadtech_bmad_mcp.story.markdown import is_rule, list_item

ADVICE_WIDTH = 320
_LONGEST_SLUG = 40
_LONGEST_LABEL = 50
_LINK = re.compile(r"!?\[([^\[\]]{1,200}+)\]\([^()\s]{1,400}+\)")
_BOLD = re.compile(r"(?<![`/])\*\*([^*/\s][^*]{0,400}+)\*\*")
_ORNAMENT = re.compile(r"^[\W\d]*(?:the |l[ea] )?")
_ANCHOR = re.compile(r"<a (?:id|name)=[^<>]{1,200}+>\s*+(?:</a>)?")


class Field(Struct, frozen=True):
    label: str
    """Folded. Empty for what comes before any label."""
    lines: list[str] = []

    @property
    def sentence(self) -> str:
        """Its lines as one, list items parted by semicolons."""
        parts: list[str] = []
        for line in self.lines:
            item = list_item(line)
            if parts and item and not parts[-1].endswith((".", ":", ";", ",")):
                parts[-1] += ";"
            text = plain(item.text if item else line)
            if text:
                parts.append(text)
        return " ".join(parts)


def plain(text: str) -> str:
    """Return the text without links, anchors and bold. Code spans stay."""
    return " ".join(_BOLD.sub(r"\1", _LINK.sub(r"\1", _ANCHOR.sub("", text))).split()).lstrip("> ")


def slug(title: str) -> str:
    words = "-".join(re.findall(r"[^\W_]+", fold(title)))
    if len(words) > _LONGEST_SLUG:
        words = words[: _LONGEST_SLUG + 1].rsplit("-", 1)[0]
    return words or "entry"


def known_label(text: str) -> str | None:
    """The label that a heading or the start of a line is, folded. `## 2. The Fix (final)` is `fix`."""
    label = fold(text.partition("(")[0]).strip(" \t*_#>:-+")
    label = _ORNAMENT.sub("", label)
    return label if label in _labels() else None


def read_fields(prose: list[str]) -> list[Field]:
    fields = [Field("")]
    for line in prose:
        label, rest = _split_label(line)
        if label:
            fields.append(Field(label))
        elif fields[-1].label in _one_line_labels() and fields[-1].lines:
            fields.append(Field(""))
        if rest.strip() and not is_rule(rest) and not rest.lstrip().startswith(("#", "|")):
            fields[-1].lines.append(rest)
    return fields


def advice_of(fields: list[Field]) -> str:
    """Return what the lesson says to do, or else how it begins."""
    ranks = {label: rank for rank, label in enumerate(vocabulary().advice_labels)}
    parts = [part for part in fields if part.label not in _one_line_labels()]
    parts.sort(key=lambda part: ranks.get(part.label, len(ranks)))
    for part in parts:
        if part.sentence:
            return shorten(part.sentence, ADVICE_WIDTH)
    return ""


def keywords_of(fields: list[Field]) -> tuple[str, ...]:
    words = []
    for part in fields:
        if part.label in vocabulary().keyword_labels:
            words += re.split("[,;]", part.sentence)
    return tuple(word.strip(" []`") for word in words if word.strip())


def scopes_of(fields: list[Field]) -> list[str]:
    """Return what the lesson says it applies to, as written."""
    return [" ".join(part.lines) for part in fields if part.label in vocabulary().scope_labels]


def searched_text(text: str) -> str:
    """A lesson without its labels and without the lines that say where it came from."""
    parts = map(_split_label, _ANCHOR.sub("", text).split("\n"))
    return "\n".join(rest for label, rest in parts if label not in vocabulary().origin_labels)


def _split_label(line: str) -> tuple[str | None, str]:
    """The known label that a line starts with, if any, and the rest of the line."""
    head, colon, rest = line.partition(":")
    if len(head) >= _LONGEST_LABEL or not (colon or head.startswith(("#", "**"))):
        return None, line
    label = known_label(head)
    if label is None:
        return None, line
    return label, rest.lstrip("*_ ")


@functools.cache
def _one_line_labels() -> frozenset[str]:
    return frozenset([*vocabulary().origin_labels, *vocabulary().keyword_labels, *vocabulary().scope_labels])


@functools.cache
def _labels() -> frozenset[str]:
    words = vocabulary()
    return _one_line_labels().union(words.advice_labels, words.problem_labels, words.reason_labels, words.other_labels)
