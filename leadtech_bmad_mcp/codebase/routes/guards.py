"""Tells which of a route's steps check the caller: by what their code does, or else by their names."""

import functools
import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.model import Guard, Route, Step
from leadtech_bmad_mcp.codebase.routes.named_values import NamedValue, NamedValues
from leadtech_bmad_mcp.codebase.routes.values import Value

# These read a name as lower-case words with spaces between them.
_WHO = (
    r"(?:auth|authn|authenticated|authentication|authorization|user|admin|superuser|staff|owner|ownership|member"
    r"|membership|roles?|permissions?|access|session|login|logged in|signed in|token|jwt|api key|scopes?|signature"
    r"|tenant|org|organization|workspace|account)"
)
_GUARD_NAME = re.compile(
    rf"\b(?:requires?|ensure|assert|verify|must be|^with|protect)(?: \w+)? {_WHO}\b"
    r"|\b(?:check|has|validate) (?:\w+ )?(?:auth|permissions?|roles?|access|admin|session|token|jwt|api key)\b"
    r"|\b(?:auth|authenticate|authenticated|authorize|authorise|protected|jwt verify|jwt guard)\b|^protect\b"
    r"|\bcurrent (?:\w+ )?(?:user|superuser|admin)\b|\bget (?:\w+ )?session(?: user)?$"
    rf"|\b(?:is|only) (?:admin|staff|logged in|owner)|\b{_WHO} (?:required|guard|only)\b"
    r"|\bpasses test\b|\brestrict to\b|^roles$|^jwt$|\bmodel permissions\b|\bbearer\b"
)
_NOT_A_GUARD = re.compile(
    r"\b(?:optional|skip|no|throttler?|limit|limiter|schema|dto|log|logger|error|exception|routes|router|url)\b"
    r"|^auth header\b"
    # A tenant's filter or transaction shares its name with some guards, which are then known by their refusal.
    r"|^with (?:tenant|org|organization|workspace|account)\b|\b[cx]srf\b|\bo auth (?:token|credential|account|state)"
    r"|\b(?:db|database|async|checkout) session$|\bauth (?:admin|sign|reset|update|exchange|tag|success)\b"
    # These only describe a route in its OpenAPI document.
    r"|^api (?:bearer|cookie|basic|o auth|security|unauthorized|forbidden)"
)
# These refuse some requests too, whoever sends them.
_REFUSES_ANYONE = re.compile(r"(?i)[cx]srf|cors|throttl|rate_?limit|limiter")
_LOOKS_AT_CALLER = re.compile(
    r"(?i)cookie|header|token|jwt|auth|credential|\b(?:req|request|ctx|context)\b|\b(?:user|role)"
    r"|(?:get|current|server)_?session|permission|signature|SetMetadata"
)
_OWNER = re.compile(r"\w*(?:Controller|[sS]ervice|View|ViewSet)\.")
_PUBLIC_MARK = re.compile(
    r"(?i)(?:is)?public\w*|allow_?any|allow_?anonymous|(?:skip|no|optional)_?(?:jwt)?auth|login_not_required"
)
_ROLE_MARK = re.compile(r"(?:Require)?(?:Roles?|Permissions?)")
_TAKES_GUARDS = ("UseGuards", "useGlobalGuards", "permission_classes")
# In `client.schema(form).action(run)`, the client holds the middleware.
_ENDS_BUILDER = ("action", "stateAction", "handler")
_DEEPEST = 3


@functools.lru_cache(maxsize=4096)
def is_guard_name(name: str, is_python: bool = False) -> bool:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", _OWNER.sub("", name))).lower()
    # In Python a session is the database's.
    if is_python and words.endswith("session") and not re.search("auth|user|require|verify", words):
        return False
    return _GUARD_NAME.search(words) is not None and _NOT_A_GUARD.search(words) is None


def waits_for_decorator(name: str) -> bool:
    """Whether a guard lets everyone in until a decorator such as `@Roles` tells it what to ask for, as in NestJS."""
    return re.fullmatch(r"(?:Roles?|Permissions?)Guard", name) is not None


def is_marked_public(route: Route) -> bool:
    """Whether the code itself says that anyone may call the route, as `@Public()` and `AllowAny` do."""
    values = [step.value for step in route.steps if step.scope != "global"]
    handler = route.handler.value
    values += [item for item in handler.items if item.kind == "call" or route.framework == "django"]
    if handler.kind == "class" and "permission_classes" in handler.fields:
        values.append(Value("call", "permission_classes", (handler.fields["permission_classes"],)))
    for value in values:
        names = [value.last_name, *(value.fields if value.kind == "object" else ())]
        if value.last_name == "permission_classes" and value.items:
            names += [one.last_name for one in value.items[0].elements] or ["AllowAny"]
        if any(_PUBLIC_MARK.fullmatch(name) for name in names):
            return True
    return False


class Guards:
    """Get it with `codebase.view(Guards)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._definitions = codebase.view(NamedValues)
        self._behind: dict[tuple[str, str, int], list[str]] = {}

    def of(self, route: Route) -> list[Guard] | None:
        """None if it has none that can be seen, and its handler cannot be read."""
        guards = []
        for step in route.steps:
            names = self._names_in(step.value, step.path, 0)
            if names:
                guards += [Guard(name or "middleware", step.scope) for name in names]
        handler = self.readable(route.handler)
        if handler is not None:
            guards += [Guard(name, "own") for name in self._names_in(handler.value, handler.path, 0)]
        # In NestJS these only tell a guard what to ask for.
        if route.framework == "nestjs" and all(_ROLE_MARK.fullmatch(guard.name) for guard in guards):
            guards = []
        if not guards and handler is None:
            return None
        return list(dict.fromkeys(guards))

    def readable(self, step: Step) -> Step | None:
        """A handler's own code. None if it is a package's, or cannot be followed."""
        found = self._definitions.find(step.path, step.value.text) if step.value.kind == "name" else None
        if found is not None:
            step = Step(found.value, found.path, "own")
        return step if self._is_readable(step.value, step.path) else None

    def reached_from(self, steps: list[Step]) -> Iterator[NamedValue]:
        """The project's functions and classes that these steps run, the nearest first."""
        level = [NamedValue(step.path, "", step.value) for step in steps]
        seen = set()
        for _ in range(_DEEPEST + 1):
            yield from (definition for definition in level if definition.value.body)
            names = [(one.path, name) for one in level for name in names_used(one.value)]
            found = [self._definitions.find(*name) for name in dict.fromkeys(names) if name not in seen]
            seen.update(names)
            level = [definition for definition in found if definition]

    def _is_readable(self, value: Value, path: str) -> bool:
        if value.kind != "call":
            return value.kind in ("function", "class")
        for name in (value.text.removesuffix(".bind"), *(item.text for item in value.items if item.kind == "name")):
            found = self._definitions.find(path, name)
            if found is not None and found.value.kind == "function":
                return True
        return any(self._is_readable(item, path) for item in value.items)

    def _names_in(self, value: Value, path: str, depth: int) -> list[str]:
        """The guards in an expression. An empty name is a refusal in its own code."""
        if value.last_name in _TAKES_GUARDS and value.kind == "call":
            return _listed_guards(value.items)
        names = []
        if value.kind == "call" and value.last_name in _ENDS_BUILDER:
            names += self._behind_name(value.text.partition(".")[0], path, depth)
        if value.kind in ("name", "call", "parameter", "other") and value.text:
            names += self._behind_name(value.text.removesuffix(".bind"), path, depth)
        # What a method is bound to does not run.
        parts = [] if value.text.endswith(".bind") else [*value.items]
        if value.kind == "class":
            names += _listed_guards((value.fields.get("permission_classes", Value("list")),))
            parts += [member for member in value.fields.values() if member.kind == "function"]
        elif value.kind == "object":
            parts += value.fields.values()
        for part in parts:
            if not (value.kind == "function" and part.kind == "name" and self._is_type(part, path)):
                names += self._names_in(part, path, depth)
        if value.body is not None:
            names += [callee for callee in value.body.calls if self._is_named_guard(callee, path)]
            # A decorator of the project's own may apply NestJS's guards.
            names += [callee for callee in value.body.calls if callee == "UseGuards"]
            # Following each call is slow, and needed only where no guard is in sight.
            for callee in () if names else value.body.calls:
                names += self._behind_name(callee, path, depth)
            if value.body.refuses and not names:
                names.append("")
        return names

    def _is_type(self, name: Value, path: str) -> bool:
        """A parameter's class, such as `AuthRequest`, does not run. An alias for a dependency does."""
        found = self._definitions.find(path, name.text)
        return found is not None and found.value.kind == "class"

    def _is_named_guard(self, name: str, path: str) -> bool:
        """A name is believed only if the code behind it cannot be read, refuses someone, or looks at the caller."""
        if not is_guard_name(name, path.endswith(".py")):
            return False
        found = self._definitions.find(path, name)
        body = found.value.body if found else None
        if found is None or body is None or body.refuses or found.value.kind != "function":
            return True
        lines = (self._codebase.text(found.path) or "").split("\n")[body.line - 1 : body.last_line]
        return any(map(_LOOKS_AT_CALLER.search, lines)) or any(map(is_guard_name, body.calls))

    def _behind_name(self, name: str, path: str, depth: int) -> list[str]:
        if self._is_named_guard(name, path):
            return [name]
        key = (path, name, depth)
        if key not in self._behind:
            is_guard = depth < _DEEPEST and self._leads_to_guard(name, path, depth)
            self._behind[key] = [name] if is_guard else []
        return self._behind[key]

    def _leads_to_guard(self, name: str, path: str, depth: int) -> bool:
        found = None if _REFUSES_ANYONE.search(name) else self._definitions.find(path, name)
        if found is None:
            return False
        # Another service's refusal of our own key says nothing about our caller.
        if depth > 0 and found.value.body and found.value.body.is_refused:
            return False
        return bool(self._names_in(found.value, found.path, depth + 1))


def _listed_guards(lists: tuple[Value, ...]) -> list[str]:
    """Whatever a framework is given as a guard is one, unless it only limits the rate, stops CSRF or lets all in."""
    names = [one.text or "guard" for value in lists for one in value.elements]
    return [name for name in names if not (_REFUSES_ANYONE.search(name) or re.search("(?i)allowany|optional", name))]


def names_used(value: Value) -> Iterator[str]:
    if value.kind in ("name", "call"):
        yield value.text.removesuffix(".bind")
    if value.body is not None:
        yield from value.body.calls
    for part in (*value.items, *value.fields.values()):
        yield from names_used(part)
