"""How alike two definitions are, and how much a copy weighs, judged by their code alone."""

import re

from leadtech_bmad_mcp.codebase.definitions import Definition

# Sizes in tokens. Less than this is never taken for a copy.
SMALLEST_NAMESAKE = 11
# Smaller code is alike by chance, unless it has the same name too.
SMALLEST = 20
# From this size an exact copy is a flag by itself. The copies that a file takes from one other file add up.
_PASTED = 60
# A near copy takes more work to share.
_LARGE = 90
# Two placeholders or wrappers of markup often look alike.
_LARGE_MARKUP = 150
# A type, and a function that branches this often, are told from their namesakes at a smaller size.
_MANY_DECISIONS = 2
_DISTINCT = 54
_SMALL_RULE = 40
# With this many copies already, even the smallest function is worth sharing.
_MANY_COPIES = 3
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
    # Handlers of one name are alike, and each works on the state of its own screen.
    if re.match(_STATE, definition.name) or is_bound_to_its_place(definition):
        return False
    is_rule = definition.kind == "type" or definition.decisions >= _MANY_DECISIONS
    return definition.size >= (_SMALL_RULE if is_rule else _DISTINCT)


def is_bound_to_its_place(definition: Definition) -> bool:
    """Tell whether it is a handler, which works on the state of the component around it."""
    return bool(definition.within) and any(re.match(_STATE, name) for name in (definition.name, *definition.names))


def needs_same_name(definition: Definition) -> bool:
    """Tell whether it only gives a shape, or is so small that other code may have its text by chance."""
    is_record = definition.kind == "class" and not definition.decisions
    return is_record or not definition.has_code or definition.size < SMALLEST


def weight_by_size(definition: Definition, originals: list[Definition]) -> float:
    # Small pieces, such as styles and one-line helpers, do not add up.
    if definition.size < SMALLEST:
        return 0
    if is_plain_markup(definition):
        return definition.size / _LARGE_MARKUP
    is_exact = any(other.fingerprint == definition.fingerprint for other in originals)
    # Two that each have steps of their own may be variants on purpose.
    if not is_exact and len(originals) == 1 and definition.overlap_with(originals[0]) < _OVERLAP:
        return 0
    # A query or a request drifts apart at a cost, even if its copy already differs.
    is_pasted = is_exact or "await" in definition.names
    return definition.size / (_PASTED if is_pasted else _LARGE)


def is_spreading(definition: Definition, originals: list[Definition]) -> bool:
    """Tell whether a function is written out for the fourth time."""
    if definition.kind != "function" or definition.size < SMALLEST:
        return False
    twins = [other for other in originals if other.fingerprint == definition.fingerprint]
    return len(twins) >= _MANY_COPIES


def is_one_step(definition: Definition) -> bool:
    """Tell whether it is short code without a branch, which is as quickly written as found under another name."""
    return definition.size < _SMALL_RULE and not definition.decisions


def is_plain_markup(definition: Definition) -> bool:
    return definition.kind == "function" and definition.name[0].isupper() and not definition.decisions
