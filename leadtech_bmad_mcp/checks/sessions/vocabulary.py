"""The words in the names of code, looked up in the rule's lists."""

from collections.abc import Iterable

from leadtech_bmad_mcp.project.text import words_of
from leadtech_bmad_mcp.rulebook.words import Words


class SessionWords:
    """The rule's word lists. Answers are remembered, since the sites of a file ask about the same few words."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self._listed: dict[tuple[str, str], bool] = {}
        self._expiries: dict[str, bool] = {}

    def lists(self, name: str, word: str) -> bool:
        """Return whether the list of this name has the word."""
        if (name, word) not in self._listed:
            self._listed[name, word] = self.words.regex(name).fullmatch(word) is not None
        return self._listed[name, word]

    def lists_any(self, name: str, words: Iterable[str]) -> bool:
        return any(self.lists(name, word) for word in words)

    def names_a_session(self, name: str) -> bool:
        return self.lists("session_names", name)

    def is_expiry(self, identifier: str) -> bool:
        if identifier not in self._expiries:
            snake_case = "_".join(words_of(identifier))
            is_denied = self.words.regex("not_expiries").search(snake_case)
            self._expiries[identifier] = not is_denied and bool(self.words.regex("expiries").search(snake_case))
        return self._expiries[identifier]

    def entity_words(self, entity: str) -> tuple[str, ...]:
        """Return the words that name the thing itself, so that `userSessionsRepo` and `user_session` are equal."""
        words = [word for word in words_of(entity) if not self.lists("wrappers", word)]
        return tuple(singular(word) for word in words)


def singular(word: str) -> str:
    if word.endswith("ss"):
        return word
    return word.removesuffix("s")
