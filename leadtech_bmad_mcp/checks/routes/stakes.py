"""Tells an open route that a team would close from one that is likely to be open by design."""

from leadtech_bmad_mcp.checks.routes.page_middleware import PageMiddleware
from leadtech_bmad_mcp.checks.routes.public import is_open_by_nature
from leadtech_bmad_mcp.checks.routes.siblings import only_reads, own_code, sibling_groups
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.model import Route
from leadtech_bmad_mcp.codebase.routes.reach import code_of
from leadtech_bmad_mcp.rulebook.words import Words


def routes_at_stake(codebase: Codebase, routes: list[Route], words: Words) -> list[Route]:
    """Return those of the open routes that are the app's first, or that give a stranger some power."""
    at_stake = []
    for route in routes:
        if is_left_to_policies(codebase, route, words):
            continue
        if _gives_power(codebase, route, words) or _is_first_of_its_kind(codebase, route, routes, words):
            at_stake.append(route)
    return at_stake


def is_left_to_policies(codebase: Codebase, route: Route, words: Words) -> bool:
    """Tell whether it reaches the database as the caller, under row-level security, with no power of its own."""
    acts_as_caller = words.regex("row_security").search(codebase.text(route.path) or "")
    if not acts_as_caller or not codebase.files_with("enable row level security"):
        return False
    return not _runs(codebase, route, words, "own_powers", "paid_calls")


def _gives_power(codebase: Codebase, route: Route, words: Words) -> bool:
    """Tell whether it spends money, alters records or gives private data. A public form only adds a record."""
    private_data = words.regex("private_data")
    if private_data.search(route.url) or _runs(codebase, route, words, "paid_calls"):
        return True
    if only_reads(route):
        return private_data.search(own_code(codebase, route)) is not None
    if not _runs(codebase, route, words, "store_calls"):
        return False
    if route.method != "POST" or "{" in route.url:
        return True
    return _runs(codebase, route, words, "alterations")


def _is_first_of_its_kind(codebase: Codebase, route: Route, together: list[Route], words: Words) -> bool:
    """Tell whether the app has no other open route. Reads are compared with reads, and writes with writes."""
    *_, (_, widest_group) = sibling_groups(codebase, route)
    others = [other for other in widest_group if other not in together and not is_open_by_nature(other, words)]
    if only_reads(route):
        others = list(filter(only_reads, others)) or others
    elif _runs(codebase, route, words, "store_calls"):
        others = [other for other in others if not only_reads(other)]
    bare = [other for other in others if codebase.view(PageMiddleware).other_guards(other) == []]
    return all(is_left_to_policies(codebase, other, words) for other in bare)


def _runs(codebase: Codebase, route: Route, words: Words, *word_lists: str) -> bool:
    code = [own_code(codebase, route), *code_of(codebase, [route.handler])]
    return any(words.regex(word_list).search(piece) for piece in code for word_list in word_lists)
