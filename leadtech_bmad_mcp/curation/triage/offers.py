"""What a curator can do so that the gate enforces a lesson. It only offers, and writes nothing."""

import shlex
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from leadtech_bmad_mcp.change.languages import SCRIPT_LANGUAGES, language_of
from leadtech_bmad_mcp.checks.conventions.bans import Ban, BanReader
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.curation.lesson_rule import RuleRequest, draft_rule, free_rule_id
from leadtech_bmad_mcp.curation.results import Offer
from leadtech_bmad_mcp.curation.shelving import preview_entry
from leadtech_bmad_mcp.curation.triage.assessment import Assessment, can_apply
from leadtech_bmad_mcp.gates.policy import Policy, load_policy
from leadtech_bmad_mcp.knowledge.entry import Entry
from leadtech_bmad_mcp.knowledge.faults import fault_kinds
from leadtech_bmad_mcp.knowledge.precedent import precedent_of_entry
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.knowledge.vocabulary import everyday_names, phrases
from leadtech_bmad_mcp.project.config import CONFIG_PATH
from leadtech_bmad_mcp.project.enumerations import in_backticks
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.rulebook.model import Rule

_MOST_RAISED = 2
# An offer repeats its names several times, and must fit a tool's result.
_LONGEST_BAN = 400


class Offers:
    def __init__(self, project: Project, codebase: Codebase) -> None:
        self._project = project
        self._codebase = codebase
        self._bans = BanReader(codebase, everyday_names())
        self._offered: dict[str, Offer] = {}
        """The ready rules by their ids, which must differ for them to be replayed together."""

    @cached_property
    def _policy(self) -> Policy:
        return load_policy(self._project)

    def for_lesson(self, assessment: Assessment) -> list[Offer]:
        lesson = assessment.lesson
        if not (lesson.placed and lesson.advice):
            return []
        entry = preview_entry(lesson, assessment.new_entry_file)
        rules = self._covering_rules(assessment, entry)
        offers = [offer for rule in rules for offer in self._raisings(lesson.id, rule)][:_MOST_RAISED]
        ready = self._ready_rule(lesson.id, entry, lesson.advice)
        return [*offers, ready] if ready else offers

    def for_entries(self, entries: list[Entry]) -> Iterator[Offer]:
        """Yield a ready rule for each standard or accepted lesson that no rule enforces, and no rule twice."""
        offered = set()
        for entry in entries:
            offer = self._ready_rule(entry.id, entry, f"{entry.advice}\n{entry.title}")
            if offer and offer.summary not in offered:
                offered.add(offer.summary)
                yield offer

    def _covering_rules(self, assessment: Assessment, entry: Entry) -> list[Rule]:
        """Return the built-in rules that find the lesson's kind of fault or have its keywords, the likeliest first."""
        kind = fault_kinds().get(precedent_of_entry(entry).kind or "")
        of_kind = kind.rules if kind else []
        said = set(terms(assessment.lesson.advice))
        near = [neighbour.entry for neighbour in assessment.neighbours if neighbour.store == "rule"]
        ids = [rule.id for rule in near if rule.id in of_kind] or of_kind[:1]
        rulebook = self._policy.rulebook
        if not ids:
            ids = [rule.id for rule in near if _has_a_keyword(said, rulebook.rules[rule.id])]
        # Few rules have a strict form, so a lesson that forbids something is tried on each of them.
        if not of_kind and phrases("forbidding").search(fold(assessment.lesson.advice)):
            strict = [rule for rule in rulebook.rules.values() if rule.has_strict_form]
            ids += [rule.id for rule in strict if _has_a_keyword(said - common_terms(), rule)]
        rules = [rulebook.rules[rule_id] for rule_id in dict.fromkeys(ids) if rule_id in rulebook.built_in]
        return [rule for rule in rules if can_apply(rule.stack, assessment.absent_technologies)]

    def _raisings(self, lesson_id: str, rule: Rule) -> Iterator[Offer]:
        """A rule that the team has switched off, or has set to a level itself, stays as it is."""
        settings = self._policy.config.settings
        if self._policy.level(rule) == "off" or not rule.match:
            return
        if rule.has_strict_form and rule.id not in settings.strict:
            summary = f"Run the strict form of `{rule.id}`: {rule.title}."
            yield Offer(lesson_id, "strict", rule.id, summary, f"Add `{rule.id}` to `strict` in {CONFIG_PATH}.")
        gives_notes = rule.level == "note" or bool(rule.examples.note) or any(match.level for match in rule.match)
        if gives_notes and rule.id not in settings.rules and rule.id not in settings.notes:
            summary = f"Raise the notes of `{rule.id}` to red flags: {rule.title}."
            yield Offer(lesson_id, "flag", rule.id, summary, f"Add `{rule.id}: flag` under `notes` in {CONFIG_PATH}.")

    def _ready_rule(self, lesson_id: str, entry: Entry, text: str) -> Offer | None:
        ban = self._bans.ban_in(text)
        if ban is None or len(str(ban)) > _LONGEST_BAN or self._is_enforced(ban):
            return None
        request = self._request(lesson_id, entry, ban)
        try:
            draft = draft_rule(entry, request)
        except LeadtechError:
            # A rule that fails its own examples, or holds a secret, is not ready.
            return None
        offer = Offer(lesson_id, "rule", draft.id, _summary(request), _command(request), draft.text)
        self._offered[draft.id] = offer
        return offer

    def _is_enforced(self, ban: Ban) -> bool:
        for detector in self._policy.rulebook.detectors:
            match = detector.match
            if match.imports and ban.imports == match.imports.to and set(match.imports.from_) >= set(ban.files):
                return True
            if match.ast == {"pattern": ban.pattern} and set(match.files) >= set(ban.files):
                return True
        return False

    def _request(self, lesson_id: str, entry: Entry, ban: Ban) -> RuleRequest:
        files = ban.files or list(entry.globs)
        name = ban.callee or ban.imports[0]
        rule_id = free_rule_id(self._offered.keys() | self._policy.rulebook.rules.keys(), entry.domain, f"no {name}")
        if ban.imports:
            return RuleRequest(lesson_id, [], [], id=rule_id, imports=ban.imports, files=files, exclude=ban.exclude)
        bad = f"result = {ban.pattern.replace('$$$ARGS', 'value')}"
        languages = ["python"] if self._is_python(name) else None
        good = "result = allowed(value)"
        return RuleRequest(
            lesson_id, [bad], [good], ban.pattern, languages=languages, id=rule_id, files=files, exclude=ban.exclude
        )

    def _is_python(self, name: str) -> bool:
        """Tell whether most of the code that holds a name, or else most of all the code, is Python."""
        paths = self._codebase.files_with(name) or self._codebase.paths
        languages = Counter(map(language_of, paths))
        return languages["python"] > sum(languages[language] for language in SCRIPT_LANGUAGES)


def _has_a_keyword(said: set[str], rule: Rule) -> bool:
    keywords = [set(terms(keyword)) for keyword in rule.keywords]
    return any(keyword and keyword <= said for keyword in keywords)


def _summary(request: RuleRequest) -> str:
    what = f"`{(request.pattern or '').replace('$$$ARGS', '')}`"
    if request.imports:
        what = f"an import of {_listed(request.imports)}"
    where = f" in {_listed(request.files)}" if request.files else ""
    spared = f", except in {_listed(request.exclude)}" if request.exclude else ""
    return f"Add a rule that flags {what}{where}{spared}."


def _listed(names: list[str]) -> str:
    return " or ".join(in_backticks(names))


def _command(request: RuleRequest) -> str:
    options: dict[str, list[str]] = {
        "--lesson": [request.lesson],
        "--id": [request.id or ""],
        "--imports": request.imports,
        "--pattern": [request.pattern or ""],
        "--language": request.languages or [],
        "--files": request.files,
        "--exclude": request.exclude,
        "--bad": request.bad,
        "--good": request.good,
    }
    words = ["leadtech", "rules", "new"]
    for option, values in options.items():
        for value in filter(None, values):
            words += [option, value]
    return shlex.join(words)
