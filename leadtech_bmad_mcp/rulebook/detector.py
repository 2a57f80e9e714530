"""One `match` of a rule, ready to run."""

from msgspec import Struct

from leadtech_bmad_mcp.change.kinds import Kind
from leadtech_bmad_mcp.change.languages import COMPONENT_LANGUAGES
from leadtech_bmad_mcp.change.roles import Role
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.model import Match
from leadtech_bmad_mcp.rulebook.named_check import NamedCheck


class Detector(Struct, frozen=True, eq=False):
    rule: str
    match: Match
    kinds: tuple[Kind, ...]
    triggers: tuple[str, ...]
    """Regexes that must all occur in a file, or in its removed lines, for the match to be tried."""
    globs: dict[str, str]
    """The regex of each list of globs in the match, by its key."""
    check: NamedCheck | None = None
    """The check that the match names, if it names one."""

    @property
    def reads_files(self) -> bool:
        return not (self.match.plan or self.match.changed or self.match.imports)

    @property
    def reads_removed(self) -> bool:
        return self.match.side == "removed" or self.match.compare is not None

    def takes(self, language: str | None, kind: Kind) -> bool:
        languages = self.match.languages
        in_script = language in COMPONENT_LANGUAGES and self.match.ast is not None and "typescript" in languages
        return kind in self.kinds and (not languages or language in languages or in_script)

    def takes_role(self, role: Role) -> bool:
        # A stray copy never runs, so a match that leaves out any code leaves it out too.
        if role == "copy":
            return not self.match.exclude_roles
        return role not in self.match.exclude_roles

    def reported(self, hit: Hit, role: Role | None = None) -> tuple[str, Hit]:
        """Returns the rule's id, and the hit with the weight that this match gives it in a file of this role."""
        certain = hit.certain and self.match.certain
        # With `flag_when`, the matcher has weighed each hit by its context.
        note = hit.note or (self.match.level == "note" and not self.match.flag_when)
        # A sketch may run after all, so a match that leaves out mocks still gives a note there.
        note = note or (role == "sketch" and "mock" in self.match.exclude_roles)
        hit = replace(hit, note_asked=self.match.note_asked, note_uncalled=self.match.note_uncalled)
        hit = replace(hit, note_habit=self.match.note_habit)
        return self.rule, replace(hit, certain=certain, note=note, unless_reached=self.match.unless_reached)

    def takes_file(self, path: str, text: str) -> bool:
        """Tell whether the match applies to a file whose text is known to hold the first trigger."""
        if "files" in self.globs and not self.names("files", path):
            return False
        if self.names("exclude", path):
            return False
        return all(compiled(trigger).search(text) for trigger in self.triggers[1:])

    def names(self, key: str, path: str) -> bool:
        """Tell whether one of the globs under this key of the match names the path."""
        if key not in self.globs:
            return False
        # RE2 reads only UTF-8, which a file's name need not be.
        valid_path = path.encode(errors="replace").decode()
        return compiled(self.globs[key]).search(valid_path) is not None
