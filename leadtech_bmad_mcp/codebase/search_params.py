"""The components of a React file that call `useSearchParams`."""

from msgspec import Struct

from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.nodes import field_text, functions_around, has_keyword, line_of


class SearchParamsCall(Struct, frozen=True):
    line: int
    lone_export: str
    """The name of its component, if that is a named export which the rest of the file does not use."""


def read_search_params_calls(file: FileText) -> list[SearchParamsCall]:
    tree = file.whole_tree()
    calls = []
    for call in tree.find_all(kind="call_expression", has={"field": "function", "regex": "^useSearchParams$"}):
        functions = functions_around(call)
        if len(functions) != 1:
            continue
        declaration = functions[0]
        if declaration.kind() != "function_declaration":
            declaration = declaration.parent() or declaration
        name = field_text(declaration, "name")
        *_, statement, _program = call.ancestors()
        is_named_export = statement.kind() == "export_statement" and not has_keyword(statement, "default")
        mentions = [node for node in tree.find_all(kind="identifier") if node.text() == name]
        is_lone = is_named_export and len(mentions) == 1
        calls.append(SearchParamsCall(line_of(call), name if is_lone else ""))
    return calls
