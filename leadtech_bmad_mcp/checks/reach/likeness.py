"""How alike two definitions are, and how much a copy weighs, judged by their code alone."""

import re

from leadtech_bmad_mcp.codebase.definitions import Definition

# Sizes in tokens. Less than this is never taken for a copy.
SMALLEST_NAMESAKE = 11
# Smaller code is alike by chance, unless it has the same name too.
SMALLEST = 20
# From this size a copy is a flag by itself. The copies that a file takes from one other file add up.
_LARGE = 100
# A table holds data, and code that branches this often holds a rule. Smaller copies of these drift apart too.
_MANY_DECISIONS = 2
_LARGE_RULE = 54
LARGE_TYPE = 40
# A rule of this size is told from its namesakes, even if it is worded a little differently.
_SMALL_RULE = 40
# Two placeholders or wrappers of markup often look alike.
_LARGE_MARKUP = 150
# Code of one name is a near copy if it has this much in common.
_LIKENESS = 0.85
# A copy that was then extended or trimmed is less alike, but the larger still holds nearly all of the smaller.
_LIKENESS_OF_AN_EXTENSION = 0.8
_OVERLAP = 0.95
_GROWTH = 1.15
_OPEN_TYPES = {"any", "unknown"}
_STATE = r"(?:handle|on|set)[A-Z]"


def is_near_copy(definition: Definition, namesake: Definition) -> bool:
    if _is_extension(definition, namesake):
        return definition.kind != "class" or not _have_own_subjects(definition, namesake)
    # Classes of one family, and short functions of one name, share a skeleton.
    is_skeleton = definition.kind == "class" or (definition.has_code and definition.size < _LARGE)
    if is_skeleton and _have_own_subjects(definition, namesake):
        return False
    return definition.likeness_to(namesake) >= _LIKENESS


def _is_extension(one: Definition, other: Definition) -> bool:
    """Tell whether one of the two is the other with steps added."""
    smaller, larger = sorted([one.size, other.size])
    if not one.has_code or larger < _GROWTH * smaller:
        return False
    return one.overlap_with(other) >= _OVERLAP and one.likeness_to(other) >= _LIKENESS_OF_AN_EXTENSION


def _have_own_subjects(one: Definition, other: Definition) -> bool:
    """Tell whether each uses a name that the other lacks."""
    return bool(one.names - other.names - _OPEN_TYPES) and bool(other.names - one.names - _OPEN_TYPES)


def may_have_near_copies(definition: Definition) -> bool:
    """Methods of one name are alike by design, and so are the values that a framework's function builds."""
    if definition.owner or (definition.kind == "value" and definition.has_code):
        return False
    is_large = definition.size >= min(_large_size(definition), _LARGE_RULE)
    is_rule = definition.decisions >= _MANY_DECISIONS and definition.size >= _SMALL_RULE
    return (is_large or is_rule) and not is_bound_to_its_place(definition)


def is_bound_to_its_place(definition: Definition) -> bool:
    """Tell whether it is a handler, which works on the state of the component around it."""
    return bool(definition.within) and any(re.match(_STATE, name) for name in (definition.name, *definition.names))


def needs_same_name(definition: Definition) -> bool:
    """Tell whether it only gives a shape, or is so small that other code may have its text by chance."""
    is_record = definition.kind == "class" and not definition.decisions
    return is_record or not definition.has_code or definition.size < SMALLEST


def weight_by_size(definition: Definition, originals: list[Definition]) -> float:
    # Small tables, such as styles, do not add up.
    if definition.kind == "value" and definition.size < SMALLEST:
        return 0
    weight = definition.size / _large_size(definition)
    if not definition.has_code or len(originals) > 1:
        return weight
    # Two that each have steps of their own may be variants on purpose.
    if definition.overlap_with(originals[0]) < _OVERLAP:
        return 0
    # A short helper may be written a second time, unless it runs a query or a request.
    return weight if "await" in definition.names else min(weight, definition.size / _LARGE)


def _large_size(definition: Definition) -> int:
    if is_plain_markup(definition):
        return _LARGE_MARKUP
    if definition.decisions >= _MANY_DECISIONS or (definition.kind == "value" and not definition.has_code):
        return _LARGE_RULE
    return _LARGE if definition.has_code else LARGE_TYPE


def is_one_step(definition: Definition) -> bool:
    """Tell whether it is short code without a branch, which is as quickly written as imported."""
    if not definition.has_code:
        return False
    return definition.size < SMALLEST or (definition.size < _SMALL_RULE and not definition.decisions)


def is_plain_markup(definition: Definition) -> bool:
    return definition.kind == "function" and definition.name[0].isupper() and not definition.decisions
