"""Tells whether a route is meant to be open to anyone, by its path, its code and the story."""

import posixpath
import re

from leadtech_bmad_mcp.checks.routes.siblings import only_reads, own_code
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.routes.guards import Guards, is_marked_public
from leadtech_bmad_mcp.codebase.routes.model import Route
from leadtech_bmad_mcp.codebase.routes.reach import code_of
from leadtech_bmad_mcp.codebase.routes.urls import REST, literals_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

_COMMENT_START = ("//", "#", "/*", "*", '"""')
_NAMED_PATH = re.compile(r"(?<![\w.])/[a-z][\w-]*")


def is_open_by_nature(route: Route, words: Words) -> bool:
    """Whether it is a sign-in, health or webhook route, or the like, or carries its framework's mark for public."""
    if route.method in ("OPTIONS", "HEAD") or is_marked_public(route):
        return True
    name = route.url or route.name
    # Where its prefix is not known, the file's name stands for it.
    if not route.is_mounted:
        name = name.replace(REST, posixpath.basename(route.path).partition(".")[0], 1)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", name).lower()
    return words.regex("open_paths").search(name) is not None


def is_meant_to_be_open(patch: Patch, codebase: Codebase, route: Route, words: Words) -> bool:
    """Whether a comment or the story calls it public, or it checks a role, a signature or a key by itself."""
    if any(_says_public(comment, words) for comment in _comments_of(codebase, route)):
        return True
    if any(_is_about(sentence, route, words) for sentence in _public_sentences(patch, words)):
        return True
    if words.regex("role_tests").search(own_code(codebase, route)):
        return True
    handler = codebase.view(Guards).readable(route.handler) or route.handler
    steps = [handler, *(step for step in route.steps if step.scope in ("own", "router"))]
    return any(words.regex("other_proofs").search(code) for code in code_of(codebase, steps))


def _says_public(text: str, words: Words) -> bool:
    return words.holds("public", text) and not words.holds("denials", text)


def _comments_of(codebase: Codebase, route: Route) -> list[str]:
    """The comments just above a route and inside it. For a read in a file with no guard, the header counts too."""
    routes = codebase.view(Routes)
    in_file = routes.in_file(route.path)
    lines = [line.strip() for line in (codebase.text(route.path) or "").split("\n")]
    about_it = lines[_start_of(route, lines) : route.last_line]
    if only_reads(route) and not any(routes.guards(other) for other in in_file if other.line != route.line):
        about_it += lines[: min(_start_of(other, lines) for other in (route, *in_file))]
    return [line for line in about_it if line.startswith(_COMMENT_START)]


def _start_of(route: Route, lines: list[str]) -> int:
    """Return the index of the route's first line, with the comments and decorators that are attached to it."""
    first = route.line - 1
    while first > 0 and lines[first - 1].startswith((*_COMMENT_START, "@")):
        first -= 1
    return first


def _public_sentences(patch: Patch, words: Words) -> list[str]:
    stories = [claim.story.text for claim in patch.claims]
    stories = stories or [file.after for file in patch.change.files if file.may_be_story]
    sentences = [sentence for story in stories for sentence in re.split(r"\n|(?<=[.;!?]) ", story)]
    return [sentence for sentence in sentences if _says_public(sentence, words)]


def _is_about(sentence: str, route: Route, words: Words) -> bool:
    """A sentence is about the route that it names. One that names none is about the story's routes in general."""
    folded = fold(sentence)
    names = literals_of(route.url)[-1:] or [route.name]
    if _NAMED_PATH.search(folded):
        methods = re.findall(r"\b(?:GET|POST|PUT|PATCH|DELETE)\b", sentence)
        return f"/{names[0].lower()}" in folded and (not methods or any(map(route.takes, methods)))
    return names[0].lower() in folded or words.holds("callers", sentence)
