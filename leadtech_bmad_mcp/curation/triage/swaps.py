"""Finds the one word in which two otherwise equal pieces of advice differ: `in a cookie`, `in localStorage`."""

import itertools
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from leadtech_bmad_mcp.curation.triage.claims import is_verb
from leadtech_bmad_mcp.curation.vocabulary import phrases
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.text import fold

_WORD = re.compile(r"[^\W_]+")
_NAME = re.compile(r".+[A-Z\d]")
_MOST_WORDS = 120
_LONGEST_SWAP = 2


@dataclass(frozen=True)
class _Word:
    written: str
    term: str
    is_verb: bool


def swapped_word(ours: str, theirs: str, unshared: set[str]) -> str | None:
    """A rewording changes verbs and the order of words. Another thing in the same place makes other advice.

    `unshared` has the terms that only one of the two lessons uses.
    """
    said, known = _words(ours), _words(theirs)
    matcher = SequenceMatcher(None, [word.term for word in said], [word.term for word in known], autojunk=False)
    in_place = sum(block.size for block in matcher.get_matching_blocks()) / max(len(said), 1)
    for change, start, end, known_start, known_end in matcher.get_opcodes():
        if change != "replace" or end - start > _LONGEST_SWAP:
            continue
        places = (said[start:end], known[known_start:known_end][: _LONGEST_SWAP + 1])
        for new, old in itertools.product(*(_things(words, unshared) for words in places)):
            if in_place >= _copy_share(new, old):
                return f"it says `{new.written}` where the other says `{old.written}`"
    return None


def _words(text: str) -> list[_Word]:
    neighbours = itertools.pairwise(["", *_WORD.findall(text)[:_MOST_WORDS]])
    return [
        _Word(word, found[0], not previous or (is_verb(fold(word)) and not _leads_to_a_noun(fold(previous))))
        for previous, word in neighbours
        if (found := terms(word))
    ]


def _leads_to_a_noun(word: str) -> bool:
    return bool(phrases("articles").fullmatch(word) or phrases("prepositions").fullmatch(word))


def _things(words: list[_Word], unshared: set[str]) -> list[_Word]:
    return [word for word in words if word.term in unshared and not word.is_verb]


def _copy_share(new: _Word, old: _Word) -> float:
    """How much of the text must be a copy for this change to count. The plainer the word, the likelier a synonym."""
    if _NAME.match(new.written) and _NAME.match(old.written):
        return 0
    return 0.8 if new.term in common_terms() else 0.6
