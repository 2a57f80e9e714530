"""The part of a migration that runs going forward. Its comments and its way back do not."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.syntax import Span, grammar_of, span_of, without
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

# A comment that opens a part of an SQL file. The group `down` is set where the part is the way back.
_SQL_PART = (
    r"(?i)^[ \t#]*--[-+/@!=* \t]*(?:migrate:|migrate |goose |migration:? )?"
    r"(?:ups?|(?P<down>downs?|undo|rollback))(?: migration| transaction:\w+)?[-=*: \t]*$"
)
# In any grammar, the nodes that give a name to a function or to an argument.
_DEFINITION = r"(?:function|method)_(?:definition|declaration)|(?:singleton_)?method|\w*field_definition|pair"
_BINDING = r"variable_declarator|assignment_expression|keyword_argument"


def forward_text(source: Source, text: str, words: Words) -> str:
    """Return `text`, which is a view of the source, with the way back and Python's docstrings blanked."""
    if not grammar_of(source.language):
        return without(text, list(_sql_ways_back(source.text)))
    spans = list(_ways_back(source, words))
    if source.language == "python":
        docstrings = source.tree.find_all(kind="string", inside={"kind": "expression_statement"})
        spans += [span_of(docstring) for docstring in docstrings]
    # The SQL in a program's strings is read as that of an SQL file is.
    return without(text, spans).replace("\xa0", " ")


def _sql_ways_back(text: str) -> Iterator[Span]:
    parts = list(compiled(_SQL_PART).finditer(text))
    ends = [part.start() for part in parts[1:]] + [len(text)]
    for part, end in zip(parts, ends, strict=False):
        if part["down"]:
            yield part.start(), end


def _ways_back(source: Source, words: Words) -> Iterator[Span]:
    code = source.view("code")
    for name in compiled(rf"\b{words.pattern('ways_back')}\b").finditer(code):
        definition = _definition_named_at(source, name.start())
        if definition:
            yield definition
        elif source.file.partial and code.startswith("(", name.end()):
            # A diff may show a method without its class, which does not parse.
            way_up = re.compile(r"\b[uU]p\(").search(code, name.end())
            yield name.start(), way_up.start() if way_up else len(code)
            if not way_up:
                return


def _definition_named_at(source: Source, position: int) -> Span | None:
    for node in source.outline.nodes_at(position)[1:]:
        if re.fullmatch(f"{_DEFINITION}|{_BINDING}", node.kind()):
            name = node.field("name") or node.field("left") or node.field("key") or node.field("property")
            if name and position < span_of(name)[1]:
                return span_of(node)
        # `exports.down = ...` has its name one level down.
        if node.kind() != "member_expression":
            break
    return None
