"""Reads a JavaScript or TypeScript module, or the scripts of a Vue or Svelte component."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from leadtech_bmad_mcp.codebase.modules.common_js import listed_exports
from leadtech_bmad_mcp.codebase.modules.model import (
    WHOLE_MODULE,
    Binding,
    Declaration,
    DeclarationKind,
    Import,
    Module,
    Timing,
)
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_VALUE_KINDS,
    field_text,
    has_keyword,
    last_line_of,
    line_of,
    named_children,
    without_quotes,
)

_DECLARATION_KINDS: dict[str, DeclarationKind] = {
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_signature": "signature",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "type_alias_declaration": "type",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "internal_module": "namespace",
    "module": "namespace",
}
_FUNCTION_VALUES = (*FUNCTION_VALUE_KINDS, "generator_function")
_FUNCTIONS = {*_FUNCTION_VALUES, "function_declaration", "generator_function_declaration", "method_definition"}
_IMPORTING_CALLS: dict[str, Timing] = {
    "require": "load",
    "import": "lazy",
    "require.resolve": "lazy",
    "jest.requireActual": "lazy",
    "vi.importActual": "lazy",
    "jest.mock": "mock",
    "jest.doMock": "mock",
    "vi.mock": "mock",
    "vi.doMock": "mock",
    "mock.module": "mock",
}
_GLOB_CALLS = ("import.meta.glob", "require.context")
# It spares most files a walk over their whole tree.
_MAY_IMPORT_BY_CALL = re.compile(r"require|import\s*[(.]|importActual|[mM]ock")
_COMMON_JS_EXPORT = re.compile(r"\bmodule\.exports\b|\bexports\s*[.\[,]")


def read_module(tree: SgNode, text: str, is_component: bool) -> Module:
    imports: list[Import] = []
    declarations: list[Declaration] = []
    exports: dict[str, str] = {}
    directives: list[str] = []
    # A component's compiler adds exports of its own.
    has_unknown_exports = is_component or _COMMON_JS_EXPORT.search(text) is not None
    is_in_prologue = True
    for statement in named_children(tree):
        kind = statement.kind()
        is_in_prologue = is_in_prologue and (kind == "hash_bang_line" or _is_directive(statement))
        if is_in_prologue and kind == "expression_statement":
            directives.append(statement.text().strip("\"';"))
        elif kind == "import_statement":
            imports.append(_import(statement))
        elif kind == "export_statement" and statement.field("source"):
            imports.append(_passed_on(statement))
        elif kind == "export_statement":
            declared = list(_declarations(statement.field("declaration")))
            declarations += declared
            exports |= _exports(statement, declared)
            has_unknown_exports |= _is_export_assignment(statement)
        else:
            declarations += _declarations(statement)
    computed_imports: list[str] = []
    if _MAY_IMPORT_BY_CALL.search(text):
        _add_importing_calls(tree, imports, computed_imports)
    listed = listed_exports(tree, text) if has_unknown_exports and not is_component else None
    return Module(imports, declarations, exports, has_unknown_exports, computed_imports, directives, listed)


def _is_directive(statement: SgNode) -> bool:
    return statement.kind() == "expression_statement" and named_children(statement)[0].kind() == "string"


def _is_export_assignment(statement: SgNode) -> bool:
    """TypeScript's `export = value` and `export import` give names that the file does not list."""
    declaration = statement.field("declaration")
    return has_keyword(statement, "=") or (declaration is not None and declaration.kind() == "import_alias")


def _import(statement: SgNode) -> Import:
    source = statement.field("source")
    bindings: list[Binding] = []
    specifiers: list[SgNode] = []
    for clause in named_children(statement):
        if clause.kind() == "import_require_clause":
            source = clause.field("source")
            bindings.append(Binding(WHOLE_MODULE, named_children(clause)[0].text(), line_of(clause)))
        if clause.kind() != "import_clause":
            continue
        for part in named_children(clause):
            if part.kind() == "identifier":
                bindings.append(Binding("default", part.text(), line_of(part)))
            elif part.kind() == "namespace_import":
                bindings.append(Binding(WHOLE_MODULE, named_children(part)[0].text(), line_of(part)))
            else:
                specifiers += named_children(part)
    has_only_types = not bindings and _are_all_types(specifiers)
    bindings += map(_binding, specifiers)
    timing: Timing = "types" if has_only_types or has_keyword(statement, "type") else "load"
    assert source is not None
    return Import(source.text()[1:-1], line_of(source), tuple(bindings), timing)


def _passed_on(statement: SgNode) -> Import:
    """An `export ... from` statement."""
    source = statement.field("source")
    assert source is not None
    clause = named_children(statement)[0]
    specifiers = named_children(clause) if clause.kind() == "export_clause" else []
    if clause.kind() == "export_clause":
        bindings = tuple(map(_binding, specifiers))
    elif clause.kind() == "namespace_export":
        bindings = (Binding(WHOLE_MODULE, without_quotes(clause.children()[-1].text()), line_of(clause)),)
    else:
        bindings = (Binding(WHOLE_MODULE, WHOLE_MODULE, line_of(statement)),)
    timing: Timing = "types" if _are_all_types(specifiers) or has_keyword(statement, "type") else "load"
    return Import(source.text()[1:-1], line_of(source), bindings, timing, is_export=True)


def _are_all_types(specifiers: list[SgNode]) -> bool:
    return bool(specifiers) and all(has_keyword(specifier, "type") for specifier in specifiers)


def _binding(specifier: SgNode) -> Binding:
    name = without_quotes(field_text(specifier, "name"))
    alias = without_quotes(field_text(specifier, "alias"))
    return Binding(name, alias or name, line_of(specifier))


def _exports(statement: SgNode, declared: list[Declaration]) -> dict[str, str]:
    if has_keyword(statement, "default"):
        value = statement.field("value")
        if declared:
            return {"default": declared[0].name}
        if value is not None and value.kind() == "identifier":
            return {"default": value.text()}
        return {"default": "default"}
    exports = {declaration.name: declaration.name for declaration in declared}
    for clause in named_children(statement):
        if clause.kind() == "export_clause":
            exports |= {binding.alias: binding.name for binding in map(_binding, named_children(clause))}
    return exports


def _declarations(statement: SgNode | None) -> Iterator[Declaration]:
    if statement is None:
        return
    kind = statement.kind()
    if kind in _DECLARATION_KINDS:
        name = field_text(statement, "name").partition(".")[0]
        yield Declaration(name, _DECLARATION_KINDS[kind], line_of(statement), last_line_of(statement))
    elif kind in ("lexical_declaration", "variable_declaration"):
        for declarator in named_children(statement):
            yield from _variables(declarator)
    elif kind in ("ambient_declaration", "expression_statement"):
        for inner in named_children(statement):
            yield from _declarations(inner)


def _variables(declarator: SgNode) -> Iterator[Declaration]:
    value = declarator.field("value")
    kind: DeclarationKind = "function" if value and value.kind() in _FUNCTION_VALUES else "variable"
    for name in bound_names(declarator.field("name")):
        yield Declaration(name, kind, line_of(declarator), last_line_of(declarator))


def bound_names(pattern: SgNode | None) -> Iterator[str]:
    """The names that a variable's name or a destructuring pattern defines."""
    if pattern is None:
        return
    kind = pattern.kind()
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern.text()
    elif kind == "pair_pattern":
        yield from bound_names(pattern.field("value"))
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        yield from bound_names(pattern.field("left"))
    elif kind == "import_specifier":
        yield _binding(pattern).alias
    elif kind in ("required_parameter", "optional_parameter"):
        yield from bound_names(pattern.field("pattern"))
    else:
        for part in named_children(pattern):
            yield from bound_names(part)


def _add_importing_calls(tree: SgNode, imports: list[Import], computed_imports: list[str]) -> None:
    callees = "|".join(map(re.escape, [*_IMPORTING_CALLS, *_GLOB_CALLS]))
    loaders = set(_component_loaders(imports))
    for call in tree.find_all(kind="call_expression", has={"field": "function", "regex": f"^(?:{callees})$"}):
        callee = field_text(call, "function")
        arguments = named_children(call.field("arguments"))
        if not arguments:
            continue
        path = arguments[0]
        is_quoted = path.kind() in ("string", "template_string")
        if is_quoted and "${" not in path.text() and callee in _IMPORTING_CALLS:
            imports.append(_imported_by_call(call, path.text()[1:-1], _IMPORTING_CALLS[callee], loaders))
        elif _IMPORTING_CALLS.get(callee) != "mock":
            fixed_start = re.match(r"""["'`]([^"'`$*{]*)""", path.text())
            computed_imports.append(fixed_start[1] if fixed_start else "")


def _component_loaders(imports: list[Import]) -> Iterator[str]:
    """Yield what the file calls `React.lazy` and `next/dynamic`, which take a module's default export."""
    for statement in imports:
        for binding in statement.bindings:
            if (statement.specifier, binding.name) in (("react", "lazy"), ("next/dynamic", "default")):
                yield binding.alias
            elif statement.specifier == "react":
                yield f"{binding.alias}.lazy"


def _imported_by_call(call: SgNode, specifier: str, timing: Timing, loaders: set[str]) -> Import:
    ancestors = call.ancestors()
    surroundings = {ancestor.kind() for ancestor in ancestors}
    if timing == "load" and surroundings & _FUNCTIONS:
        timing = "lazy"
    # In `price as import("./money").Cents`, the grammar gives a call and a member.
    is_member = call.text().startswith("import") and ancestors[0].kind() == "member_expression"
    is_cast = is_member and ancestors[1].kind() == "as_expression"
    if is_cast or surroundings & {"type_annotation", "type_alias_declaration", "type_query", "type_arguments"}:
        timing = "types"
    bindings = () if timing == "mock" else _bindings_of_call(call)
    if ancestors[0].kind() == "arrow_function" and field_text(ancestors[2], "function") in loaders:
        bindings += (Binding("default", "", line_of(call)),)
    return Import(specifier, line_of(call), bindings, timing, is_optional="try_statement" in surroundings)


def _bindings_of_call(call: SgNode) -> tuple[Binding, ...]:
    """The names in `const { total } = require("./cart")`. Any other use may take the whole module."""
    holder = call.parent()
    if holder is not None and holder.kind() == "await_expression":
        holder = holder.parent()
    target = holder.field("name") if holder is not None and holder.kind() == "variable_declarator" else None
    line = line_of(call)
    if target is None:
        return (Binding(WHOLE_MODULE, "", line),)
    if target.kind() == "identifier":
        return (Binding(WHOLE_MODULE, target.text(), line),)
    bindings = []
    for part in named_children(target):
        if part.kind() == "shorthand_property_identifier_pattern":
            bindings.append(Binding(part.text(), part.text(), line_of(part)))
        elif part.kind() == "pair_pattern":
            bindings.append(Binding(without_quotes(field_text(part, "key")), field_text(part, "value"), line_of(part)))
        else:
            bindings.append(Binding(WHOLE_MODULE, "", line))
    return tuple(bindings)
