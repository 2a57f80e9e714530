"""Literal text in markup whose other texts go through a translation function."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS, COMPONENT_LANGUAGES
from leadtech_bmad_mcp.change.syntax import UnparsableError, nodes_of, span_of, tree_of
from leadtech_bmad_mcp.project.enumerations import first_few
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import shorten
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Sides, Source
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_EXPRESSION = re.compile(r"(=?)\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}")
_FEWEST_THAT_SHOW_A_HABIT = 3


def literal_texts(patch: Patch, words: Words) -> Iterator[Hit]:
    """Yield one hit for each file that gains literal texts."""
    for file in patch.change.files:
        if file.role != "product" or not file.path.endswith(COMPONENT_ENDINGS) or file.partial:
            continue
        translated = len(words.regex("translations").findall(file.after))
        if translated < _FEWEST_THAT_SHOW_A_HABIT:
            continue
        try:
            yield from _gained(patch.sides[file.path], translated, words)
        except UnparsableError:
            # The scan of the files reports it as unread.
            continue


def _gained(sides: Sides, translated: int, words: Words) -> Iterator[Hit]:
    touched = [hit for hit in _literals(sides.after, words) if sides.file.touches(hit.line or 1, hit.last_line)]
    if not touched:
        return
    old = _literals(sides.before, words)
    known = {hit.text for hit in old}
    new = sorted((hit for hit in touched if hit.text not in known), key=lambda hit: hit.note)
    if not new:
        return
    texts = list(dict.fromkeys(hit.text for hit in new))
    quoted = [f"“{shorten(text, 40)}”" for text in texts]
    was_translated = all(hit.note for hit in old)
    note = new[0].note or not was_translated
    detail = f"{first_few(quoted, 3)}, where the file translates {translated} other texts"
    yield replace(new[0], detail=detail, text="\n".join(texts), note=note)


def _literals(source: Source, words: Words) -> list[Hit]:
    """Return the texts that a user reads. One that may be a name or a sample, as an attribute's often is, is a note."""
    hits = []
    for node in _texts_and_attributes(source):
        text = " ".join(_shown_text(node, words).split())
        if not words.regex("phrases").search(text) or words.regex("names").search(text):
            continue
        if not any(_is_verbatim(ancestor, words) for ancestor in node.ancestors()):
            _, end = span_of(node)
            hit = source.hit(end - len(node.text().lstrip()), end)
            is_sure = node.kind().endswith("text") and words.regex("sure_phrases").search(text) is not None
            hits.append(replace(hit, text=text, note=not is_sure))
    return hits


def _texts_and_attributes(source: Source) -> "list[SgNode]":
    if source.language not in COMPONENT_LANGUAGES:
        return nodes_of(source.tree, "jsx_text", "jsx_attribute")
    # Without its expressions, a template is HTML.
    markup = _EXPRESSION.sub(_blanked, source.text)
    return nodes_of(tree_of(markup, "html"), "text", "attribute")


def _blanked(expression: re.Match[str]) -> str:
    """Return filling of the same length. An attribute keeps a value."""
    if expression[1]:
        return "=".ljust(len(expression[0]), "_")
    return " " * len(expression[0])


def _shown_text(node: "SgNode", words: Words) -> str:
    if node.kind().endswith("text"):
        return node.text()
    name, _, value = node.text().partition("=")
    if words.regex("read_attributes").fullmatch(name) and not value.startswith("{"):
        return value[1:-1]
    return ""


def _is_verbatim(element: "SgNode", words: Words) -> bool:
    if not element.kind().endswith("element"):
        return False
    tag = re.match(r"<([\w.-]+)", element.children()[0].text())
    return tag is not None and words.regex("verbatim_tags").fullmatch(tag[1]) is not None
