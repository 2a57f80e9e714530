"""What the project's stories say about code that is not finished yet."""

import posixpath
import re
from functools import cached_property
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.checks.reach.changes import is_tiny, only_lays_parts
from leadtech_bmad_mcp.rulebook.subjects import Patch
from leadtech_bmad_mcp.rulebook.words import Words

if TYPE_CHECKING:
    from leadtech_bmad_mcp.story.model import Story

_STORY_NUMBER = r"(?i)\b(?:stor(?:y|ies)|hist[oó]ria|epic)\W{0,3}(\d+(?:[.-]\d+)?)"
_OPEN = ("draft", "ready", "in-progress")


class Stories:
    """The stories are read when first asked about, so ask only about a finding."""

    def __init__(self, patch: Patch) -> None:
        self._patch = patch

    @property
    def are_in_progress(self) -> bool:
        """The change claims nothing, and edits a story that is in progress."""
        if self._patch.claims or self._patch.claimed:
            return False
        return any(story.status == "in-progress" for story in self._own)

    @property
    def are_finished(self) -> bool:
        """The change is a story's whole work, or its end."""
        return bool(self._own or self._patch.claimed) and not self.are_in_progress

    @property
    def is_all_due(self) -> bool:
        """Even a small file or a limit needs a user: the story is finished, or the project has little else."""
        assert self._patch.mapped is not None
        return is_tiny(self._patch.mapped.after) or self.are_finished

    @property
    def are_midway(self) -> bool:
        """The change is only a step: its story is in progress, or it has no story and only lays parts."""
        if self._own or self._patch.claimed:
            return self.are_in_progress
        return self._patch.once(only_lays_parts)

    def will_use(self, words: Words, *names: str) -> bool:
        """Tell whether work that is still to come is likely to use the named code."""
        if any(words.holds("foundations", story.title) for story in self._own):
            return True
        return self.are_in_progress or any(map(_naming(names).search, self._open_texts))

    def leave_for_later(self, words: Words, *names: str) -> bool:
        """Tell whether the change's story names the code in a line about later work, or under such a heading."""
        naming = _naming(names)
        for story in self._own:
            for _, section, line in story.prose:
                if not naming.search(line):
                    continue
                if section in ("deferred", "excluded") or _is_about_later_work(story, words, line):
                    return True
        return False

    def put_off_wiring(self, words: Words, name: str) -> bool:
        """Tell whether a line of the change's story leaves wiring to later, and calls the code by its stem or "it"."""
        stem = re.compile(rf"(?i)\b{re.escape(name.partition('.')[0])}\b")
        for story in self._own:
            for _, _, line in story.prose:
                is_named = stem.search(line) and words.holds("wiring", line)
                if (is_named or words.holds("unnamed", line)) and _is_about_later_work(story, words, line):
                    return True
        return False

    @cached_property
    def _own(self) -> list["Story"]:
        """The stories that the change claims, or else those that it edits and that are under way."""
        if self._patch.claims:
            return [claim.story for claim in self._patch.claims]
        files = [file for file in self._patch.change.files if file.may_be_story and file.status != "deleted"]
        if not files:
            return []
        from leadtech_bmad_mcp.rulebook.story_history import story_after

        stories = [story_after(self._patch.change, file) for file in files]
        return [story for story in stories if story.is_story and story.status not in ("draft", "ready")]

    @cached_property
    def _open_texts(self) -> list[str]:
        """The text of each story that a sprint file has as open, and that the change does not claim."""
        from leadtech_bmad_mcp.story.sprint import SPRINT_FILE, read_sprint_status

        assert self._patch.mapped is not None
        codebase = self._patch.mapped.after
        names: set[str] = set()
        for path in codebase.paths:
            if path.endswith(SPRINT_FILE) and codebase.role(path) != "tooling":
                entries = read_sprint_status(codebase.text(path) or "").values()
                names.update(f"{entry.key}.md" for entry in entries if entry.status in _OPEN)
        claimed = {claim.story.path for claim in self._patch.claims}
        paths = [path for path in codebase.paths if path.rpartition("/")[2] in names and path not in claimed]
        return [codebase.text(path) or "" for path in paths]


def _naming(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, names))})(?![\w-])")


def _is_about_later_work(story: "Story", words: Words, line: str) -> bool:
    return words.holds("later", line) or _cites_later_story(story, line)


def _cites_later_story(story: "Story", line: str) -> bool:
    own = re.search(r"\d+[.-]\d+", f"{story.title} {posixpath.basename(story.path or '')}")
    own_number = _as_numbers(own[0]) if own else []
    return any(_as_numbers(number) > own_number for number in re.findall(_STORY_NUMBER, line))


def _as_numbers(story_number: str) -> list[int]:
    return [int(part[:9]) for part in re.split(r"[.-]", story_number)]
