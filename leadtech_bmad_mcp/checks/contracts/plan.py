"""Whether a plan builds on the contracts that a project's parts share. The phrases are in the rule's YAML."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.contracts import Contract, Contracts
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import any_of, folded_regex
from leadtech_bmad_mcp.project.text import HTML_COMMENT, fold
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.plan_matcher import line_hit, lines_of
from leadtech_bmad_mcp.rulebook.subjects import Patch, Plan
from leadtech_bmad_mcp.rulebook.words import Words

_EMPHASIS_OR_WRAP = re.compile(r"[`*]|(?<=[a-z,])\n(?= {0,8}[a-z])")
_CODE_NAME = re.compile(r"`([A-Z]\w+)`|\b([A-Za-z][a-z]+[A-Z]\w+)")
_SENTENCE = re.compile(r"(?m)\S.*?(?:[.;] |$)")
_MENTION = "<contracts>"
"""What the rule's phrases say in the place of any name for the contracts."""


def has_shared_contracts(subject: Patch | Plan) -> bool:
    """Tells whether the project has shared contracts, or has no code that could show the opposite."""
    codebase = subject.codebase
    if codebase is None or contracts_of(subject.project, codebase):
        return True
    return not codebase.view(Contracts).has_code_to_tell_by


def contracts_of(project: Project, codebase: Codebase) -> list[Contract]:
    """Returns the contracts that the configuration names or, if it names none, those that the code shows."""
    contracts = codebase.view(Contracts)
    return [contracts.named(name) for name in project.config.settings.shared_contracts] or contracts.shared


def unreferenced(plan: Plan, words: Words) -> Iterator[Hit]:
    text = _plain_sentences(plan.folded)
    contracts = contracts_of(plan.project, plan.codebase)
    sentences = _sentences_on_contracts(text, contracts, words)
    affects_none = words.holds("unaffected", text)
    if sentences or affects_none:
        yield from _goes_around(plan, sentences, affects_none, words)
    elif not contracts and not plan.codebase.view(Contracts).has_code_to_tell_by:
        yield Hit(plan.story.path)
    else:
        line = _line_that_changes_the_api(plan, words)
        if line and not _names_a_shared_type(plan, contracts):
            places = plan.project.config.settings.shared_contracts or [contract.path for contract in contracts]
            yield line_hit(plan, line, f"this project keeps them in {places[0]}" if places else "")


def _line_that_changes_the_api(plan: Plan, words: Words) -> int | None:
    """Returns the first line of the plan's work that adds or changes an endpoint or a payload."""
    steps = [(task.line, task.text) for task in plan.story.tasks if not (task.deferred or task.follow_up)]
    for number, step in steps or lines_of(plan, ["top", "intent", "criteria", "notes"]):
        if any(_changes_the_api(sentence, words) for sentence in re.split(r"[.;] ", fold(step))):
            return number
    return None


def _changes_the_api(sentence: str, words: Words) -> bool:
    found = folded_regex(words.pattern("api_changes")).search(sentence)
    if found is None or words.holds("outside_contracts", sentence):
        return False
    return not words.holds("api_uses", sentence[: found.end()])


def _names_a_shared_type(plan: Plan, contracts: list[Contract]) -> bool:
    """Tells whether the plan builds on the contracts by naming something that they export."""
    names = {quoted or compound for quoted, compound in _CODE_NAME.findall(plan.story.plan)}
    imports = plan.codebase.view(Imports)
    for path in plan.codebase.paths:
        if not any(contract.holds(path) for contract in contracts):
            continue
        module = imports.module(path)
        if module and not names.isdisjoint(module.exports):
            return True
    return False


def _goes_around(plan: Plan, sentences: dict[int, str], affects_none: bool, words: Words) -> Iterator[Hit]:
    bypassing = [start for start, sentence in sentences.items() if words.holds("bypassing", sentence)]
    doing_without = [start for start, sentence in sentences.items() if words.holds("doing_without", sentence)]
    if bypassing:
        yield plan.hit(bypassing[0], "it goes around them")
    elif doing_without and not affects_none:
        # Keeping one thing out of a package that the plan otherwise uses may be a sound choice.
        is_used_elsewhere = len(doing_without) < len(sentences)
        yield replace(plan.hit(doing_without[0], "it goes around them"), note=is_used_elsewhere)


def _plain_sentences(text: str) -> str:
    """Returns the text with spaces for comments, emphasis, and line ends inside a sentence."""
    uncommented = HTML_COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    return _EMPHASIS_OR_WRAP.sub(" ", uncommented)


def _sentences_on_contracts(text: str, contracts: list[Contract], words: Words) -> dict[int, str]:
    """Returns each sentence that names the contracts, by where it starts, with `<contracts>` in place of the name."""
    names = [re.escape(fold(name)) for contract in contracts for name in _names_of(contract)]
    mention = folded_regex(rf"(?:\b{words.pattern('articles')}[ ']+)*{any_of([*names, *words['mentions']])}")
    harmless = folded_regex(words.pattern("harmless"))
    sentences = {}
    for found in _SENTENCE.finditer(text):
        sentence = harmless.sub("_", " ".join(found[0].split()))
        marked = mention.sub(_MENTION, sentence)
        if marked != sentence:
            sentences[found.start()] = marked
    return sentences


def _names_of(contract: Contract) -> list[str]:
    """Returns how a plan may name the contract. A bare word such as `shared` proves nothing, so it is none of them."""
    # A plan names `packages/types` also where the monorepo is one folder down.
    last_parts = "/".join(contract.path.split("/")[-2:])
    names = [f"{last_parts}/" if last_parts.isalpha() else last_parts]
    if contract.package_name and not contract.package_name.isalpha():
        names.append(contract.package_name)
    return names
