"""The project's existing helpers that a story's tasks would otherwise write again."""

import re
from collections import defaultdict
from itertools import islice

from msgspec import Struct

from leadtech_bmad_mcp.advice.results import Reusable
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.modules.model import Module
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of, read_module
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.reach.loading import is_loaded_by_convention
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.text import printable, word_set
from leadtech_bmad_mcp.story.model import Story

_SHARED_PLACES = word_set("lib libs util utils helper helpers shared common core hooks composables middleware guards")
_ROUTERS = ("APIRouter", "Router", "Controller")
_MOST_FILES_READ = 200
_MOST_PASSAGES = 120
_MOST_WEIGHED = 24
_MOST_MODULES = 4
_MOST_NAMES = 3
_COMMON_WORTH = 0.5
# One specific word and one common word, as in `formatPrice`.
_LEAST_WORTH = 1.5
_MANY_USERS = 5
_WORTH_OF_A_USER = 0.4
_USERS_OF_A_PART = 4
_GENERAL_CLASSES = ("Service", "Repository", "Client", "Guard", "Schema", "Error")


class _Helper(Struct, frozen=True):
    path: str
    name: str
    line: int
    worth: float
    """How much the words say that it shares with one task or criterion."""
    is_general: bool
    """False for what may be a part of one feature, as most components are."""


def reusable_modules(codebase: Codebase, story: Story) -> list[Reusable]:
    """Return the modules with a helper whose name says what a task or a criterion says, the likeliest first."""
    passages = _passages(story)
    if not passages:
        return []
    helpers = []
    for path, module in codebase.facts_by_path(read_module, _files_to_read(codebase, story, passages)).items():
        if module and not _serves_routes(module):
            helpers += _helpers(path, module, passages)
    helpers = [helper for helper in helpers if not _is_in_the_story(helper, story)]
    helpers = [helper for helper in helpers if not is_loaded_by_convention(codebase, helper.path)]
    helpers = _within_reach(codebase, story, helpers)
    helpers.sort(key=lambda helper: (-helper.worth, helper.path, helper.line))
    users = {helper: _users(codebase, helper) for helper in helpers[:_MOST_WEIGHED]}
    usable = [helper for helper in users if helper.is_general or users[helper] >= _USERS_OF_A_PART]
    # What many files use is the project's way of doing it.
    usable.sort(key=lambda helper: -helper.worth - _WORTH_OF_A_USER * min(users[helper], _MANY_USERS))
    by_name: dict[str, _Helper] = {}
    by_path: defaultdict[str, list[_Helper]] = defaultdict(list)
    for helper in usable:
        if by_name.setdefault(helper.name, helper) is helper:
            by_path[helper.path].append(helper)
    modules = []
    for path, found in list(by_path.items())[:_MOST_MODULES]:
        modules.append(Reusable(printable(path), found[0].line, [helper.name for helper in found[:_MOST_NAMES]]))
    return modules


def _passages(story: Story) -> list[set[str]]:
    """Return the terms of each thing that the story asks for. A loose text has only its lines."""
    texts = [task.text for task in story.tasks if not (task.deferred or task.follow_up)]
    texts += [criterion.text for criterion in story.criteria]
    texts = texts or story.plan.strip().splitlines()
    return [set(terms(text)) for text in texts[:_MOST_PASSAGES]]


def _files_to_read(codebase: Codebase, story: Story, passages: list[set[str]]) -> list[str]:
    """Return the product's files that are named after a word of the story, or stand where shared code is kept."""
    words = set().union(*passages) - common_terms()
    own = tuple(f"/{task.target}" for task in story.tasks if task.target)
    ranked = []
    for path in codebase.paths:
        if not ecosystem_of(path) or f"/{path}".endswith(own):
            continue
        is_shared = _is_shared(path)
        shared_words = len(words & _stem_terms(path))
        if is_shared or shared_words:
            ranked.append((-shared_words - is_shared, path))
    products = (path for _, path in sorted(ranked) if codebase.role(path) == "product")
    return list(islice(products, _MOST_FILES_READ))


def _helpers(path: str, module: Module, passages: list[set[str]]) -> list[_Helper]:
    is_shared = _is_shared(path)
    subject = _stem_terms(path) - common_terms()
    is_on_subject = is_shared and bool(subject) and any(subject <= passage for passage in passages)
    exported = set(module.exports.values())
    helpers = {}
    for declaration in module.declarations:
        name = declaration.name
        if declaration.kind not in ("function", "class", "variable") or name not in exported or name.startswith("_"):
            continue
        words = set(terms(re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", name)))
        worth = _worth(words, passages)
        is_function = name[0].islower()
        if is_on_subject and is_function:
            worth = max(worth + _COMMON_WORTH, _LEAST_WORTH)
        if worth >= _LEAST_WORTH:
            is_general = is_shared or is_function or name.endswith(_GENERAL_CLASSES)
            helpers[name] = _Helper(path, name, declaration.line, worth, is_general)
    return list(helpers.values())


def _serves_routes(module: Module) -> bool:
    """A server calls a file's handlers, and no task does."""
    return any(binding.name in _ROUTERS for statement in module.imports for binding in statement.bindings)


def _within_reach(codebase: Codebase, story: Story, helpers: list[_Helper]) -> list[_Helper]:
    """In a monorepo, return the helpers of the packages that the tasks work in, and those of its libraries."""
    worked_in = {_package_of(codebase, path) for task in story.tasks for path in task.files} - {""}
    reachable = []
    for helper in helpers:
        package = _package_of(codebase, helper.path)
        is_library = _is_shared(package) or "packages/" in package
        if not worked_in or package in ("", *worked_in) or is_library:
            reachable.append(helper)
    return reachable


def _package_of(codebase: Codebase, path: str) -> str:
    packages = codebase.view(Packages).above(path, ecosystem_of(path) or "npm")
    return packages[0].folder if packages else ""


def _is_shared(path: str) -> bool:
    return not _SHARED_PLACES.isdisjoint(re.split("[/.]", path))


def _stem_terms(path: str) -> set[str]:
    return set(terms(path.rpartition("/")[2].partition(".")[0]))


def _worth(name_terms: set[str], passages: list[set[str]]) -> float:
    """A name fits a passage that has all its specific words."""
    specific = name_terms - common_terms()
    common = name_terms - specific
    balances = [len(common & passage) - len(common - passage) for passage in passages if specific <= passage]
    if not (specific and balances):
        return 0
    return len(specific) + _COMMON_WORTH * max(balances)


def _is_in_the_story(helper: _Helper, story: Story) -> bool:
    """Tell whether the story says already where the helper is, or has its file as its own work."""
    if f"/{helper.path}".endswith(tuple(f"/{path}" for path in story.listed_paths)):
        return True
    return helper.name in story.plan and helper.path.rpartition("/")[2] in story.plan


def _users(codebase: Codebase, helper: _Helper) -> int:
    holders = codebase.files_with(helper.name)
    return sum(path != helper.path and codebase.role(path) == "product" for path in holders)
