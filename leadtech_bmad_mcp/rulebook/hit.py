"""What a matcher found, before any policy says what follows from it."""

from msgspec import Struct


class Hit(Struct, frozen=True):
    path: str | None = None
    line: int | None = None
    detail: str = ""
    """What is particular to this case. It follows the rule's title in the message."""
    excerpt: str = ""
    text: str = ""
    """The content that was matched: what tells it from other hits, and what an override binds to."""
    certain: bool = True
    """A hit that is not certain is a red flag at any level."""
    last_line: int = 0
    repeat: int = 0
    """How many matches of the same code the file had before, so that their overrides do not cover this one."""
    removed: bool = False
    """It is in the file as it was before the change."""
    secret: str | None = None
    """Set on a line that holds a secret. No finding on that line shows this text, or any string."""
    note: bool = False
    """It is a habit, which asks for nothing unless the team raises it."""
    kind: str = ""
    """Which of a check's faults it is, where the check weighs them differently."""
    others: str = ""
    """The end of `detail` that names the other hits which this one stands for."""
    unless_reached: str | None = None
    """The regex of a safeguard that excuses it from another file. Files are scanned apart, so this is asked later."""
    note_asked: str | None = None
    """The regex of a task that asks for it. This too is asked later."""
    note_uncalled: bool = False
    """It is a note in a function that nothing calls."""
    note_habit: str | None = None
    """The regex of the code on its line that makes it a note where other files have the same."""
