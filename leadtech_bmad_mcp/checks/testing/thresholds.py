"""Quality settings that a change turns down."""

import re
from collections import defaultdict
from collections.abc import Iterator

from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

_NUMBER = r"""["']?[ \t]{0,9}[:=> ][ \t"']{0,9}(?P<value>\d{1,3}(?:\.\d+)?)\b"""
_SCOPE = re.compile(r"""["']([^"'\s]*[/*][^"'\s]*)["']\s*:\s*$""")
_ON = "[tT]rue|enable"
_OFF = "[fF]alse|disable"
_MAY_INHERIT = r'"(?:extends|references)"|<Project\b'
_CONTEXT = 300


def coverage_lowered(before: Source, after: Source, words: Words) -> Iterator[Hit]:
    if after.file.status == "deleted":
        return
    new_thresholds = _thresholds(after, words)
    removed = []
    for (name, scope), old_values in _thresholds(before, words).items():
        label = f"`{name}` of `{scope}`" if scope else f"`{name}`"
        new_values = new_thresholds.get((name, scope), [])
        for old, new in zip(old_values, new_values, strict=False):
            if _value(new) < _value(old):
                yield after.hit(*new.span(), f"{label} goes from {old['value']} to {new['value']}")
        highest = old_values[0]
        # A folder may be renamed, or be left to a threshold that is as high.
        heirs = [values[0] for key, values in new_thresholds.items() if key[0] == name]
        if not new_values and all(_value(heir) < _value(highest) for heir in heirs):
            removed.append(before.hit(*highest.span(), f"{label} was {highest['value']}"))
    # One finding is enough for a block that went as a whole.
    yield from removed[:1]


def _thresholds(source: Source, words: Words) -> dict[tuple[str, str], list[re.Match[str]]]:
    """Return the settings of each name and each glob of files, the highest first, so that they can be reordered."""
    text = source.view("code-and-strings")
    names = f"{words.pattern('metrics')}|{words.pattern('limits')}"
    settings = defaultdict(list)
    for found in compiled(rf"(?i)\b(?P<name>{names}){_NUMBER}").finditer(text):
        context = text[max(found.start() - _CONTEXT, 0) : found.end()]
        is_metric = words.regex("metrics").fullmatch(found["name"].lower())
        if is_metric or words.regex("about_coverage").search((source.path + context).lower()):
            settings[found["name"], _scope_at(text, found.start())].append(found)
    for values in settings.values():
        values.sort(key=_value, reverse=True)
    return dict(settings)


def _scope_at(text: str, position: int) -> str:
    """Return the glob that is the key of the object around a position, or an empty string."""
    head, _, body = text[:position].rpartition("{")
    key = _SCOPE.search(head[-_CONTEXT:])
    return key[1] if key and "}" not in body else ""


def _value(setting: re.Match[str]) -> float:
    return float(setting["value"])


def strictness_lost(before: Source, after: Source, words: Words) -> Iterator[Hit]:
    if after.file.status == "deleted":
        return
    still_on = _switches(after, _ON, words)
    now_off = _switches(after, _OFF, words)
    may_be_on_unseen = "strict" in still_on or after.file.partial or re.search(_MAY_INHERIT, after.text)
    for name, old in _switches(before, _ON, words).items():
        if name in still_on:
            continue
        if name in now_off:
            yield after.hit(*now_off[name].span(), f"`{name}` is switched off")
        elif not may_be_on_unseen:
            yield before.hit(*old.span(), f"`{name}` is removed")


def _switches(source: Source, value: str, words: Words) -> dict[str, re.Match[str]]:
    """Return the switches that have this value, by name."""
    setting = compiled(rf'\b(?P<name>{words.pattern("switches")})"? ?[:=>] ?(?:{value})\b')
    return {found["name"]: found for found in setting.finditer(source.view("code-and-strings"))}
