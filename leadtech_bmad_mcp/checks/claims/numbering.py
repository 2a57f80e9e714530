"""The numbers that lead a task, and those by which a commit names a story."""

import posixpath
import re

_TASK_LABEL = re.compile(r"(?i)^\W*(?:(?:(?:sub)?task|t[aâ]che|t|ac) ?(?=\d))?[\d.]*\W*")
_TASK_NUMBER = re.compile(r"(?i)\b(?:(?:sub)?task|t[aâ]che)s? ?(\d+(?:\.\d+)*)|^\W*t?(\d+\.\d+(?:\.\d+)*)")
_STORY_IN_SUBJECT = re.compile(r"(?i)\bstory[ -]\d+[-.]\d")


def without_label(task_text: str) -> str:
    """Return a task's words without the `Task 2:` or `1.3` that leads them."""
    return _TASK_LABEL.sub("", task_text)


def task_numbers(text: str) -> list[str]:
    return [named or bare for named, bare in _TASK_NUMBER.findall(text)]


def names_story(subject: str, story_path: str | None) -> bool:
    """Tell whether a commit's subject holds this story's number."""
    return _number_of(story_path) in re.findall(r"\d+-\d+[a-z]?", subject.replace(".", "-"))


def names_another_story(subject: str, story_path: str | None) -> bool:
    if _number_of(story_path) is None or names_story(subject, story_path):
        return False
    return _STORY_IN_SUBJECT.search(subject) is not None


def _number_of(story_path: str | None) -> str | None:
    # Every `check` imports this module, and few have a story to read.
    from leadtech_bmad_mcp.story.sprint import story_number

    return story_number(posixpath.basename(story_path or ""))
