"""Reads a Python module."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.modules.model import WHOLE_MODULE, Binding, Declaration, Import, Module, Timing
from leadtech_bmad_mcp.codebase.nodes import field_text, last_line_of, line_of, named_children

# What is defined inside these still belongs to the module.
_COMPOUND = {
    "block",
    "decorated_definition",
    "elif_clause",
    "else_clause",
    "except_clause",
    "expression_statement",
    "finally_clause",
    "if_statement",
    "try_statement",
}
# These bind names in more ways than are worth following.
_OPEN_STATEMENTS = {"for_statement", "match_statement", "while_statement", "with_statement"}
_MAKES_NAMES_AT_RUN_TIME = re.compile(r"(?m)^def __getattr__|\bglobals\(\)|\b(?:locals|vars)\(\)[\[.]|sys\.modules\[")
_COMPUTED_IMPORT = re.compile(r"""\b(?:import_module|__import__|iter_modules|walk_packages)\(\s*(?:f?["']([\w.]*))?""")


def read_module(tree: SgNode, text: str) -> Module:
    imports: list[Import] = []
    for statement in tree.find_all(any=[{"kind": "import_statement"}, {"kind": "import_from_statement"}]):
        imports += _imports(statement)
    statements = list(_module_statements(tree))
    declarations = [declaration for statement in statements for declaration in _declarations(statement)]
    has_open_statement = any(statement.kind() in _OPEN_STATEMENTS for statement in statements)
    names = [declaration.name for declaration in declarations]
    for statement in tree.find_all(kind="global_statement") if "global " in text else ():
        names += [name.text() for name in named_children(statement)]
    return Module(
        imports,
        declarations,
        exports={name: name for name in names},
        has_unknown_exports=has_open_statement or _MAKES_NAMES_AT_RUN_TIME.search(text) is not None,
        computed_imports=_COMPUTED_IMPORT.findall(text),
    )


def _imports(statement: SgNode) -> Iterator[Import]:
    ancestors = statement.ancestors()
    timing = _timing(ancestors)
    is_optional = any(_may_catch_import_error(ancestor) for ancestor in ancestors)
    # Other modules can import whatever a module has imported at its top.
    is_export = all(ancestor.kind() not in ("function_definition", "class_definition") for ancestor in ancestors)
    line = line_of(statement)
    parts = named_children(statement)
    if statement.kind() == "import_from_statement":
        bindings = tuple(map(_binding, parts[1:]))
        yield Import("".join(parts[0].text().split()), line, bindings, timing, is_export, is_optional)
        return
    for module in map(_binding, parts):
        whole = Binding(WHOLE_MODULE, module.alias, line)
        yield Import(module.name, line, (whole,), timing, is_export, is_optional)


def _binding(name: SgNode) -> Binding:
    if name.kind() == "aliased_import":
        return Binding(field_text(name, "name"), field_text(name, "alias"), line_of(name))
    return Binding(name.text(), name.text(), line_of(name))


def _timing(ancestors: list[SgNode]) -> Timing:
    conditions = [field_text(ancestor, "condition") for ancestor in ancestors if ancestor.kind() == "if_statement"]
    if any("TYPE_CHECKING" in condition for condition in conditions):
        return "types"
    if any(ancestor.kind() == "function_definition" for ancestor in ancestors):
        return "lazy"
    if any("__name__" in condition for condition in conditions):
        return "lazy"
    return "load"


def _may_catch_import_error(node: SgNode) -> bool:
    if node.kind() == "with_statement":
        return "ImportError" in node.text().partition("\n")[0]
    if node.kind() != "try_statement":
        return False
    headers = [clause.text().partition(":")[0] for clause in node.children() if clause.kind() == "except_clause"]
    return any(re.search(r"ImportError|ModuleNotFoundError|^except$", header) for header in headers)


def _module_statements(node: SgNode) -> Iterator[SgNode]:
    for statement in named_children(node):
        if statement.kind() in _COMPOUND:
            yield from _module_statements(statement)
        else:
            yield statement


def _declarations(statement: SgNode) -> Iterator[Declaration]:
    kind = statement.kind()
    if kind == "function_definition":
        yield Declaration(field_text(statement, "name"), "function", line_of(statement), last_line_of(statement))
    elif kind == "class_definition":
        yield Declaration(field_text(statement, "name"), "class", line_of(statement), last_line_of(statement))
    elif kind == "type_alias_statement":
        name = field_text(statement, "left").partition("[")[0]
        yield Declaration(name, "type", line_of(statement), last_line_of(statement))
    elif kind == "assignment":
        for name in _assigned_names(statement.field("left")):
            yield Declaration(name, "variable", line_of(statement), last_line_of(statement))
        chained = statement.field("right")
        if chained is not None and chained.kind() == "assignment":
            yield from _declarations(chained)


def _assigned_names(target: SgNode | None) -> Iterator[str]:
    if target is None or target.kind() in ("attribute", "subscript"):
        return
    if target.kind() == "identifier":
        yield target.text()
    for part in named_children(target):
        yield from _assigned_names(part)
