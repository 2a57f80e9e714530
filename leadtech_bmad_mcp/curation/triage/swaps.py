"""Finds the one word in which two otherwise equal pieces of advice differ: `in a cookie`, `in localStorage`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from leadtech_bmad_mcp.curation.triage.claims import is_verb
from leadtech_bmad_mcp.knowledge.terms import common_terms, terms
from leadtech_bmad_mcp.project.text import fold

_WORD = re.compile(r"[^\W_]+")
_NAME = re.compile(r".+[A-Z\d]")
_MOST_WORDS = 120
_LONGEST_SWAP = 2
_IN_PLACE = 0.6
"""The share of a text that stands as in the other, above which it is a copy and no rewording."""


@dataclass(frozen=True)
class _Word:
    written: str
    term: str


def swapped_word(ours: str, theirs: str, unshared: set[str]) -> str | None:
    """A rewording changes verbs and plain words. Another thing in the same place makes other advice.

    `unshared` has the terms that only one of the two lessons uses.
    """
    said, known = _words(ours), _words(theirs)
    matcher = SequenceMatcher(None, [word.term for word in said], [word.term for word in known], autojunk=False)
    is_copy = sum(block.size for block in matcher.get_matching_blocks()) >= _IN_PLACE * len(said)
    for change, start, end, known_start, known_end in matcher.get_opcodes():
        if change != "replace" or end - start > _LONGEST_SWAP:
            continue
        for new in _things(said[start:end], unshared):
            for old in known[known_start:known_end][: _LONGEST_SWAP + 1]:
                are_names = _NAME.match(new.written) and _NAME.match(old.written)
                if old.term in unshared and not is_verb(fold(old.written)) and (is_copy or are_names):
                    return f"it says `{new.written}` where the other says `{old.written}`"
    return None


def _words(text: str) -> list[_Word]:
    words = (_Word(word, found[0]) for word in _WORD.findall(text)[:_MOST_WORDS] if (found := terms(word)))
    return list(words)


def _things(words: list[_Word], unshared: set[str]) -> Iterator[_Word]:
    specific = (word for word in words if word.term in unshared and word.term not in common_terms())
    return (word for word in specific if not is_verb(fold(word.written)))
