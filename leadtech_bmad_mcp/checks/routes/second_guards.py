"""A route that lacks the check of a role or a tenant, or the rate limit, that its siblings have."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator

from leadtech_bmad_mcp.change.model import FileChange
from leadtech_bmad_mcp.checks.routes.public import is_open_by_nature
from leadtech_bmad_mcp.checks.routes.siblings import hit_for_lack, is_new, only_reads, own_code, sibling_groups
from leadtech_bmad_mcp.codebase.routes.guards import Guards, is_guard_name, names_used, waits_for_decorator
from leadtech_bmad_mcp.codebase.routes.model import ACTION, Route, Step
from leadtech_bmad_mcp.codebase.routes.reach import code_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.words import Words

_FEWEST_SIBLINGS = 3
_SHARE = 0.75


def routes_without_second_guard(mapped: MappedChange, files: list[FileChange], words: Words) -> Iterator[Hit]:
    """Yield at most one hit for each file."""
    routes = mapped.after.view(Routes)
    for file in files:
        added = [route for route in routes.in_file(file.path) if file.touches(route.line, route.line)]
        for sort in (_TenantCheck, _RoleCheck, _RateLimit):
            hit = sort(mapped, added, words).hit()
            if hit is not None:
                yield hit
                break


class _SecondGuard(ABC):
    """Holds the new routes of one file to their siblings' guards of one sort."""

    word_list: str
    """The rule's list of the names of such guards."""

    def __init__(self, mapped: MappedChange, added: list[Route], words: Words) -> None:
        self._mapped = mapped
        self._codebase = mapped.after
        self._routes = mapped.after.view(Routes)
        self._words = words
        self._names = words.regex(self.word_list)
        self._lacking = [route for route in added if not self._guards_of(route)]

    def hit(self) -> Hit | None:
        flagged = []
        evidence = ""
        for route in filter(self._may_need, self._lacking):
            found = self._evidence(route)
            if found and is_new(self._mapped, route) and not self._does_the_work_itself(route):
                flagged.append(route)
                evidence = evidence or found
        if not flagged:
            return None
        hit = hit_for_lack(self._codebase, flagged, evidence)
        return replace(hit, note=not any(map(self._surely_needs, flagged)))

    def _surely_needs(self, route: Route) -> bool:
        return True

    @abstractmethod
    def _may_need(self, route: Route) -> bool: ...

    @abstractmethod
    def _does_the_work_itself(self, route: Route) -> bool: ...

    def _guards_of(self, route: Route) -> list[str]:
        """Return the route's guards of this sort, as a message names them."""
        names = sorted({guard.name for guard in self._routes.guards(route) or ()})
        return [f"`{name}`" for name in names if self._names.search(name) and not waits_for_decorator(name)]

    def _groups(self, route: Route) -> Iterator[tuple[str, list[Route]]]:
        for place, group in sibling_groups(self._codebase, route):
            yield place, [other for other in group if not is_open_by_nature(other, self._words)]

    def _evidence(self, route: Route) -> str | None:
        """Return what the nearest few siblings show. Reads are compared with reads, and writes with writes."""
        for place, group in self._groups(route):
            alike = [other for other in group if other not in self._lacking and only_reads(other) == only_reads(route)]
            counts = Counter(name for other in alike for name in self._guards_of(other))
            count = max(counts.values(), default=0)
            if len(alike) >= _FEWEST_SIBLINGS:
                # Where more routes go without it than have it, it is no habit.
                if count < max(len(alike) * _SHARE, len(self._lacking)):
                    return None
                return f"{count} of the {len(alike)} others like it in `{place}` have {counts.most_common(1)[0][0]}"
        return None

    def _signs_in(self, route: Route) -> bool:
        """Tell whether a guard plainly signs the caller in. One deep in the handler may check anything else too."""
        guards = self._routes.guards(route)
        if not guards or is_open_by_nature(route, self._words):
            return False
        others = {guard.name for guard in guards if guard.scope == "own" and not is_guard_name(guard.name)}
        # Behind a router's sign-in, a further step that refuses callers is the route's second guard.
        if any(guard.scope == "router" for guard in guards):
            return others.isdisjoint(step.value.text for step in route.steps)
        return not others

    def _handler_of(self, route: Route) -> Step | None:
        return self._codebase.view(Guards).readable(route.handler)


class _TenantCheck(_SecondGuard):
    word_list = "tenants"

    def _may_need(self, route: Route) -> bool:
        takes_tenant = self._words.regex("tenant_ids").search(own_code(self._codebase, route)) is not None
        return takes_tenant and self._signs_in(route)

    def _does_the_work_itself(self, route: Route) -> bool:
        return self._names.search(own_code(self._codebase, route)) is not None


class _RoleCheck(_SecondGuard):
    word_list = "roles"

    def _may_need(self, route: Route) -> bool:
        return self._signs_in(route) and not self._may_be_for_any_member(route)

    def _surely_needs(self, route: Route) -> bool:
        """Each route may have its own audience, which its URL or the other writes of its file may show."""
        # A server action looks private, and is not.
        if route.method == ACTION or self._names.search(route.url):
            return True
        _, in_file = next(self._groups(route))
        writes = [other for other in in_file if other not in self._lacking and not only_reads(other)]
        return bool(writes) and all(map(self._guards_of, writes))

    def _does_the_work_itself(self, route: Route) -> bool:
        handler = self._handler_of(route)
        if handler is None:
            return True
        reached_code = list(code_of(self._codebase, [handler]))
        # The first two pieces are the names that the handler uses, and its body.
        code = "\n".join([own_code(self._codebase, route), *reached_code[:2]])
        if self._words.regex("role_reads").search(code):
            return True
        if any(map(self._words.regex("role_comparisons").search, reached_code)):
            return True
        # A handler that refuses nobody only names a role in passing.
        bodies = [reached.value.body for reached in self._codebase.view(Guards).reached_from([handler])]
        return any(body and body.refuses for body in bodies) and self._names.search(code) is not None

    def _may_be_for_any_member(self, route: Route) -> bool:
        """Tell whether the route only reads, or changes what is the caller's own. Any member may mostly do that."""
        if self._words.regex("callers_own").search(route.url or route.name):
            return True
        if self._names.search(route.url):
            return False
        if only_reads(route):
            return route.method != ACTION
        return self._words.regex("callers_ids").search(own_code(self._codebase, route)) is not None


class _RateLimit(_SecondGuard):
    word_list = "limiters"

    def _may_need(self, route: Route) -> bool:
        if route.method == "OPTIONS" or only_reads(route) or self._handler_of(route) is None:
            return False
        # Behind a sign-in, a route is limited for reasons of its own.
        if self._routes.guards(route) and not is_open_by_nature(route, self._words):
            return False
        return self._words.regex("unlimited_paths").search(f"{route.path} {route.url or route.name}") is None

    def _guards_of(self, route: Route) -> list[str]:
        """Return one name for any limiter, since each route tends to have a limiter of its own."""
        steps = [self._handler_of(route) or route.handler, *route.steps]
        names = [name for step in steps for name in names_used(step.value)]
        return ["a rate limiter"] if any(map(self._names.search, names)) else []

    def _groups(self, route: Route) -> Iterator[tuple[str, list[Route]]]:
        for place, group in sibling_groups(self._codebase, route):
            yield place, list(filter(self._may_need, group))

    def _does_the_work_itself(self, route: Route) -> bool:
        return any(map(self._names.search, code_of(self._codebase, [route.handler, *route.steps])))
