"""Turns JavaScript and TypeScript expressions into values."""

import re
from functools import cached_property

from ast_grep_py import SgNode

from leadtech_bmad_mcp.change.syntax import span_of
from leadtech_bmad_mcp.codebase.nodes import (
    FUNCTION_KINDS,
    JAVASCRIPT_CLASS_KINDS,
    class_name_around,
    field_text,
    has_keyword,
    named_children,
    unwrapped,
    without_quotes,
)
from leadtech_bmad_mcp.codebase.routes.syntax import Values
from leadtech_bmad_mcp.codebase.routes.values import OTHER, Value, joined
from leadtech_bmad_mcp.project.records import replace

_TEXTS = ("string", "template_string", "binary_expression")
_ENV_VARIABLE = re.compile(r"(?:process\.env|import\.meta\.env|env)\??(?:\.|\[['\"])([A-Z]\w*)(?:['\"]\])?")
_COMMON_JS_EXPORT = re.compile(r"module\.exports|(?:module\.)?exports\.(\w+)")
_MOST_NAMES_FOLLOWED = 4


def arguments_of(call: SgNode) -> list[SgNode]:
    arguments = call.field("arguments")
    if arguments is None or arguments.kind() != "arguments":
        return []
    return named_children(arguments)


def parameters_of(function: SgNode) -> dict[str, SgNode]:
    """By name."""
    single = function.field("parameter")
    if single is not None:
        return {single.text(): single}
    parameters = {}
    for node in named_children(function.field("parameters")):
        pattern = field_text(node, "pattern") or field_text(node, "left") or node.text()
        parameters[_name_in(pattern)] = node
    return parameters


def _name_in(pattern: str) -> str:
    """The rest of a destructured object stands for the object, as long as it keeps the method of a request."""
    rest = re.search(r"\.\.\.(\w+),?\s*\}$", pattern)
    return rest[1] if rest and "method" not in pattern else pattern


def decorators_of(node: SgNode) -> list[SgNode]:
    """Those of a class or a method, which the grammars put inside it or before it."""
    decorators = [child for child in node.children() if child.kind() == "decorator"]
    before = node.prev()
    while before is not None and before.kind() in ("decorator", "comment", "export", "default"):
        if before.kind() == "decorator":
            decorators.insert(0, before)
        before = before.prev()
    return decorators


class JavaScriptValues(Values):
    call_kinds = ("call_expression", "new_expression")

    def __init__(self, tree: SgNode) -> None:
        super().__init__(tree)
        self._scopes: dict[tuple[int, int], dict[str, SgNode]] = {}
        self._names_followed = 0

    def of(self, node: SgNode | None) -> Value:
        if node is None:
            return OTHER
        node = unwrapped(node)
        kind = node.kind()
        if kind == "string":
            return Value("text", node.text()[1:-1])
        if kind == "template_string":
            return Value("joined", items=tuple(map(self._template_part, named_children(node))))
        if kind == "binary_expression":
            return self._operation(node)
        if kind == "ternary_expression":
            return Value("choice", items=(self.of(node.field("consequence")), self.of(node.field("alternative"))))
        if kind in ("identifier", "shorthand_property_identifier"):
            return self._identifier(node)
        if kind in ("member_expression", "subscript_expression"):
            return self._member(node)
        if kind in self.call_kinds:
            return Value("call", self.callee(node), tuple(map(self.of, arguments_of(node))))
        if kind == "array":
            return Value("list", items=tuple(map(self.of, named_children(node))))
        if kind in ("spread_element", "decorator", "jsx_expression") and named_children(node):
            return self.of(named_children(node)[0])
        if kind == "object":
            return self._object(node)
        if kind in FUNCTION_KINDS:
            return self._function(node)
        if kind in JAVASCRIPT_CLASS_KINDS:
            return self._class(node)
        return OTHER

    def callee(self, call: SgNode) -> str:
        function = call.field("function") or call.field("constructor")
        return self._dotted(function) if function else ""

    def definitions(self) -> dict[str, Value]:
        definitions = {name: self._declared_value(node) for name, node in self._scope(self.tree).items()}
        for statement in named_children(self.tree):
            if statement.kind() == "export_statement" and statement.field("value"):
                definitions["default"] = self.of(statement.field("value"))
            elif statement.kind() == "expression_statement":
                assignment = named_children(statement)[0]
                exported = _COMMON_JS_EXPORT.fullmatch(field_text(assignment, "left"))
                if exported:
                    definitions.setdefault(exported[1] or "default", self.of(assignment.field("right")))
        return definitions

    def declaration_of(self, name: SgNode) -> SgNode | None:
        """The declaration that a name refers to, or the function whose parameter it is. None for an import."""
        text = name.text()
        for scope in name.ancestors():
            kind = scope.kind()
            if kind in ("statement_block", "program") and text in self._scope(scope):
                return self._scope(scope)[text]
            if kind in FUNCTION_KINDS and text in parameters_of(scope):
                return scope
        return None

    def _scope(self, block: SgNode) -> dict[str, SgNode]:
        span = span_of(block)
        if span not in self._scopes:
            declarations = []
            for statement in named_children(block):
                statement = statement.field("declaration") or statement
                if statement.kind() in ("lexical_declaration", "variable_declaration"):
                    declarations += named_children(statement)
                elif statement.kind() in ("function_declaration", "enum_declaration", *JAVASCRIPT_CLASS_KINDS):
                    declarations.append(statement)
            self._scopes[span] = {_name_in(field_text(node, "name")): node for node in declarations}
        return self._scopes[span]

    def _declared_value(self, declaration: SgNode) -> Value:
        if declaration.kind() == "enum_declaration":
            members = named_children(declaration.field("body"))
            return Value("object", fields={field_text(node, "name"): self.of(node.field("value")) for node in members})
        if declaration.kind() != "variable_declarator":
            return self.of(declaration)
        value = declaration.field("value")
        statement = declaration.parent()
        # A text in a `let` is there to be changed.
        if value and statement and value.kind() in _TEXTS and has_keyword(statement, "let"):
            return OTHER
        return self.of(value)

    def _identifier(self, node: SgNode) -> Value:
        """A local name is replaced by its value, since no other file could look it up."""
        name = node.text()
        declaration = self.declaration_of(node)
        if declaration is None:
            return Value("name", name)
        if declaration.kind() in FUNCTION_KINDS and name in parameters_of(declaration):
            return Value("parameter", name)
        if self._scope(self.tree).get(name) == declaration:
            return Value("name", name)
        if self._names_followed == _MOST_NAMES_FOLLOWED:
            return Value("other", name)
        self._names_followed += 1
        value = self._declared_value(declaration)
        self._names_followed -= 1
        return Value("other", name) if value.kind == "other" else value

    def _member(self, node: SgNode) -> Value:
        variable = _ENV_VARIABLE.fullmatch(node.text())
        if variable:
            return Value("variable", variable[1])
        name = self._dotted(node)
        return Value("name", name) if name else OTHER

    def _dotted(self, node: SgNode) -> str:
        """`this` becomes the name of its class, and a required module becomes `<specifier>`."""
        node = unwrapped(node)
        kind = node.kind()
        if kind in ("identifier", "import"):
            return node.text()
        if kind == "this":
            name = class_name_around(node)
            return "this" if name is None else name
        if kind in self.call_kinds:
            callee = self.callee(node)
            if callee == "require" and arguments_of(node):
                return f"<{arguments_of(node)[0].text()[1:-1]}>"
            return callee
        owner = node.field("object") if kind == "member_expression" else None
        if owner is None:
            return ""
        return f"{self._local_class_of(owner) or self._dotted(owner)}.{field_text(node, 'property')}"

    def _local_class_of(self, node: SgNode) -> str:
        """Return the class of an instance that a function makes for itself, since no other file could look it up."""
        name = node.text()
        if name not in self._instance_names or name in self._scope(self.tree):
            return ""
        declaration = self.declaration_of(node)
        value = declaration.field("value") if declaration else None
        return field_text(value, "constructor") if value else ""

    @cached_property
    def _instance_names(self) -> set[str]:
        """The variables that hold a new controller or service."""
        made = [call for call in self.calls if field_text(call, "constructor").endswith(("Controller", "Service"))]
        return {field_text(call.parent() or call, "name") for call in made} - {""}

    def _template_part(self, part: SgNode) -> Value:
        if part.kind() == "template_substitution":
            return self.of(next(iter(named_children(part)), None))
        return Value("text", part.text())

    def _operation(self, node: SgNode) -> Value:
        operator = field_text(node, "operator")
        if operator not in ("+", "||", "??"):
            return OTHER
        sides = (self.of(node.field("left")), self.of(node.field("right")))
        if operator == "+":
            return joined(sides)
        # Of a longer row of fallbacks, the first and the last are kept.
        first = sides[0].items[0] if sides[0].kind == "either" else sides[0]
        return Value("either", items=(first, sides[1]))

    def _object(self, node: SgNode) -> Value:
        fields = {}
        spread = []
        for member in named_children(node):
            if member.kind() == "pair":
                fields[without_quotes(field_text(member, "key"))] = self.of(member.field("value"))
            elif member.kind() == "spread_element":
                spread.append(self.of(member))
            else:
                fields[field_text(member, "name") or member.text()] = self.of(member)
        return Value("object", items=tuple(spread), fields=fields)

    def _function(self, node: SgNode) -> Value:
        defaults = {}
        for name, parameter in parameters_of(node).items():
            default = parameter.field("value") or parameter.field("right")
            defaults[name] = self.of(default) if default else Value("object")
        decorators = decorators_of(node) if node.kind() == "method_definition" else []
        return Value("function", "", tuple(map(self.of, decorators)), defaults, self.body(node, self._result(node)))

    def _result(self, function: SgNode) -> Value | None:
        body = function.field("body")
        if body is None or body.kind() != "statement_block":
            return self.of(body)
        # With a second `return`, the last one is not the whole truth.
        if body.text().count("return") != 1:
            return None
        for statement in named_children(body):
            if statement.kind() == "return_statement" and named_children(statement):
                return self.of(named_children(statement)[0])
        return None

    def _class(self, node: SgNode) -> Value:
        members: dict[str, Value] = {}
        for member in named_children(node.field("body")):
            name = field_text(member, "name") or field_text(member, "property")
            if name == "constructor":
                members |= self._set_by_constructor(member)
            elif member.kind() == "method_definition":
                members[name] = self.of(member)
            # A field that starts as an empty text is filled in later.
            elif field_text(member, "value").strip("\"'"):
                members[name] = self.of(member.field("value"))
        return Value("class", fields=members, body=replace(self.body(node), calls=()))

    def _set_by_constructor(self, constructor: SgNode) -> dict[str, Value]:
        """An injected member stands for its type."""
        members = {}
        for name, parameter in parameters_of(constructor).items():
            members[name] = Value("name", field_text(parameter, "type").lstrip(": "))
        for statement in named_children(constructor.field("body")):
            for assignment in named_children(statement):
                target = field_text(assignment, "left")
                value = self.of(assignment.field("right")) if target.startswith("this.") else None
                if value is not None and value.kind != "parameter":
                    members[target.removeprefix("this.")] = value
        return members
