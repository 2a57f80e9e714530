"""What `init` added, so that it can be updated or taken out on any clone, and nothing else with it."""

import json
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pydantic import TypeAdapter, ValidationError

from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.records import fields_of
from leadtech_bmad_mcp.wiring.clients import blank_file
from leadtech_bmad_mcp.wiring.draft import Draft
from leadtech_bmad_mcp.wiring.formats import KeyPath
from leadtech_bmad_mcp.wiring.slots import Piece, Slot, clear, fill, fingerprint, read_data, read_slot

RECEIPT_PATH = ".leadtech/init-receipt.json"
_WHOLE_FILE: KeyPath = ()


@dataclass(frozen=True)
class _Stored:
    filled: list[tuple[Slot, str]] = field(default_factory=list)
    made: list[tuple[str, KeyPath]] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)


class Receipt:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        if not draft.reaches(RECEIPT_PATH):
            raise LeadtechError(f"{RECEIPT_PATH} leads outside the project. Make .leadtech a folder of its own.")
        try:
            self._stored = TypeAdapter(_Stored).validate_json(draft.text(RECEIPT_PATH) or "{}")
        except ValidationError as error:
            problem = error.errors()[0]["msg"]
            raise LeadtechError(f"{RECEIPT_PATH} is damaged ({problem}). Restore it from git.") from error
        self.filled = dict(self._stored.filled)
        """The fingerprint of what was put in each slot."""
        self._made = set(self._stored.made)
        """The files, tables and lists that were not there before."""
        self._folders = set(self._stored.folders)

    def add(self, piece: Piece) -> None:
        slot, draft = piece.slot, self._draft
        if not draft.reaches(slot.path):
            return
        text = draft.text(slot.path)
        found = read_slot(slot, text)
        if found is not None:
            if fingerprint(found) == fingerprint(piece.value):
                return
            if fingerprint(found) != self.filled.get(slot):
                draft.notes.append(f"Kept your own version of {slot}.")
                return
        filled, made = fill(slot, clear(slot, text or blank_file(slot.path)), piece.value)
        if text is None:
            self._note_folders(slot.path)
        if text is None and slot.kind != "file":
            made.append(_WHOLE_FILE)
        draft.set_text(slot.path, filled, piece.purpose)
        self._made.update((slot.path, place) for place in made)
        self.filled[slot] = fingerprint(piece.value)

    def withdraw(self, slot: Slot) -> None:
        draft = self._draft
        written = self.filled.pop(slot)
        if not draft.reaches(slot.path):
            return
        text = draft.text(slot.path)
        found = read_slot(slot, text)
        if text is None or found is None:
            return
        if fingerprint(found) != written:
            draft.notes.append(f"Kept {slot}, which was edited after init wrote it.")
        elif slot.kind == "file":
            draft.set_text(slot.path, None, "")
        else:
            draft.set_text(slot.path, self._pruned(slot, clear(slot, text)), "")

    def save(self) -> None:
        paths = {slot.path for slot in self.filled}
        if paths and self._draft.data(RECEIPT_PATH) is None:
            self._note_folders(RECEIPT_PATH)
        in_use = {folder.as_posix() for path in paths for folder in PurePosixPath(path).parents}
        if paths:
            in_use.add(".leadtech")
        self._draft.emptied_folders += self._folders - in_use
        made = sorted(entry for entry in self._made if entry[0] in paths)
        stored = _Stored(list(self.filled.items()), made, sorted(self._folders & in_use))
        if stored != self._stored:
            self._draft.set_text(RECEIPT_PATH, _rendered(stored) if paths else None, "what `init --remove` takes out")

    def _pruned(self, slot: Slot, text: str) -> str | None:
        """Returns the text without the containers that were made for the slot and are now empty."""
        for depth in range(len(slot.place), 0, -1):
            place = slot.place[:depth]
            if (slot.path, place) in self._made and not read_data(slot.path, text, place):
                text = clear(Slot(slot.path, "key", place[:-1], place[-1]), text)
        is_blank = text.split() in ([], ["{}"], blank_file(slot.path).split())
        if is_blank and (slot.path, _WHOLE_FILE) in self._made:
            return None
        return text

    def _note_folders(self, path: str) -> None:
        for folder in PurePosixPath(path).parents:
            if not (self._draft.root / folder).exists():
                self._folders.add(folder.as_posix())
            elif not (self._draft.root / folder).is_dir():
                raise LeadtechError(f"{folder} is a file, where init needs a folder. Move or delete it.")


def _rendered(stored: _Stored) -> str:
    """One entry a line, which git merges well."""
    lists = []
    for name, entries in fields_of(stored).items():
        lines = ",".join(f"\n    {json.dumps(entry, default=vars)}" for entry in entries)
        lists.append(f'  "{name}": [{lines}\n  ]')
    return "{\n" + ",\n".join(lists) + "\n}\n"
