"""URL paths in one form for every framework: `{name}` is any one segment, and `{*}` is any number of them."""

import functools
import re

HOLE = "{}"
REST = "{*}"

_REST_SEGMENT = re.compile(
    r"\*\w*|\{\*\w*\}|\[\[?\.\.\.[\w-]+\]\]?|:\w+(?:[*+?]|\{.*|\(\.\*\))|\{\w+:path\}|<path:\w+>|\(\.\*\)"
)
_PARAMETER = re.compile(r":(\w+)(?:\(.*\))?|\{(\w*)(?::\w+)?\}|\[([\w-]+)\]|<(?:\w+:)?(\w+)>")
_NOT_LITERAL = re.compile(r"[{}<>\[\]()*:?+|\\]")


def url_of(*parts: str) -> str:
    """Joins prefixes and a path, each in its framework's notation."""
    segments: list[str] = []
    for written in "/".join(parts).split("/"):
        for segment in _segments(written):
            if segment != REST or segments[-1:] != [REST]:
                segments.append(segment)
    return "/" + "/".join(segments)


def _segments(written: str) -> list[str]:
    if not written:
        return []
    if _REST_SEGMENT.fullmatch(written):
        return [REST]
    parameter = _PARAMETER.fullmatch(written)
    if parameter:
        return ["{" + "".join(parameter.groups("")).replace("-", "_") + "}"]
    if REST in written:
        start, _, end = written.partition(REST)
        return [*_segments(start), REST, *_segments(end)]
    if "*" in written or "?" in written:
        return [REST]
    if _NOT_LITERAL.search(written):
        return [HOLE]
    return [written]


@functools.lru_cache(maxsize=4096)
def segments_of(url: str) -> tuple[str, ...]:
    return tuple(filter(None, url.split("/")))


def literals_of(url: str) -> list[str]:
    return [segment for segment in segments_of(url) if not segment.startswith("{")]


def names_in(url: str) -> list[str]:
    """Return the fixed segments, without those of a prefix such as `/api/v1`."""
    return [segment for segment in literals_of(url) if not re.fullmatch(r"api|v\d+", segment)]


def may_lead_into(url: str, pattern: str) -> bool:
    """Whether a URL may fit a pattern with an open part. Where either has an unknown start, they must share a name."""
    names = names_in(pattern)
    has_unknown_start = url.startswith("/" + REST) or pattern.startswith("/" + REST)
    if has_unknown_start and names and set(names).isdisjoint(segments_of(url)):
        return False
    return may_match(pattern, url)


def is_near(first: str, second: str) -> bool:
    """Whether two URLs end alike, and one only has a segment or two more, as with a forgotten prefix."""
    short, long = sorted([literals_of(first), literals_of(second)], key=len)
    return (
        bool(short)
        and short[-1] == long[-1]
        and set(short) <= set(long)
        and 0 < len(long) - len(short) <= min(2, len(short))
    )


def shape_of(url: str) -> str:
    """The URL without the names of its parameters."""
    return re.sub(r"\{\w+\}", HOLE, url)


def may_match(first: str, second: str) -> bool:
    """Whether some path fits both."""
    left, right = segments_of(first), segments_of(second)
    reached = {(0, 0)}
    waiting = [(0, 0)]
    while waiting:
        at_left, at_right = waiting.pop()
        if (at_left, at_right) == (len(left), len(right)):
            return True
        for left_step, right_step in _steps(left[at_left : at_left + 1], right[at_right : at_right + 1]):
            position = (at_left + left_step, at_right + right_step)
            if position not in reached:
                reached.add(position)
                waiting.append(position)
    return False


def may_answer(pattern: str, url: str) -> bool:
    """Whether a request may mean this route. `/items/{}/stock` fits `/items/tags/{tag}` only by chance."""
    known_pattern = pattern.removeprefix("/" + REST)
    known_url = url.removeprefix("/" + REST)
    if REST in known_pattern + known_url:
        return may_match(pattern, url)
    pairs = zip(reversed(segments_of(known_pattern)), reversed(segments_of(known_url)), strict=False)
    open_sides = {(ours.startswith("{"), theirs.startswith("{")) for ours, theirs in pairs}
    return may_match(pattern, url) and not {(True, False), (False, True)} <= open_sides


def covers(pattern: str, url: str) -> bool:
    """Whether a pattern, such as a middleware's, fits a route's URL whatever its parameters are."""
    return may_match(pattern, re.sub(r"\{\w*\}", "...", url))


def _steps(left: tuple[str, ...], right: tuple[str, ...]) -> list[tuple[int, int]]:
    """How far each side can advance, given its next segment if it has one."""
    if (REST,) in (left, right):
        return [(len(left), 0), (0, len(right))]
    if left and right and (left == right or left[0].startswith("{") or right[0].startswith("{")):
        return [(1, 1)]
    return []
