"""Where a workflow's documents go, and which of them are there."""

import fnmatch
import glob
import itertools
import re
from datetime import datetime
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.companions.names import inside, slug, words_of
from leadtech_bmad_mcp.companions.workflow.artefacts import VERSIONS, sha256_of
from leadtech_bmad_mcp.companions.workflow.catalogue import Workflow
from leadtech_bmad_mcp.companions.workflow.declared import AT_THE_ROOT, Declared
from leadtech_bmad_mcp.companions.workflow.placeholders import FOLDER_KEYS, Placeholders
from leadtech_bmad_mcp.companions.workflow.state import Active, State
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project, real_path

_OPEN_PART = re.compile(r"\{++[^{}]*+\}++")
_FRONT_MATTER = re.compile(rb"\A\s*+---\s*?\n.*?^---", re.DOTALL | re.MULTILINE)
# A file's time comes from a coarser clock than ours.
_CLOCK_SLACK_SECONDS = 0.05


class Outputs(Struct, frozen=True, dict=True):
    project: Project
    workflow: Workflow
    placeholders: Placeholders
    declared: Declared

    @cached_property
    def allowed(self) -> list[Path]:
        """`_bmad-output/`, or what BMAD's configuration has in its place. Never the root, nor all of `docs/`."""
        layout = self.project.bmad
        folders = []
        for key in FOLDER_KEYS:
            name = layout.folder(key)
            if name is None or name not in layout.artefact_folders:
                name = "_bmad-output"
            folders.append(inside(self.project.root, self.project.root / name))
        return list(dict.fromkeys(folders))

    @cached_property
    def location(self) -> Path | None:
        """Where BMAD's table says that the output goes, which may be a place that we do not write in."""
        named = self.workflow.output_location
        key = named.replace("-", "_")
        if key in self.placeholders.values:
            named = f"{{{key}}}"
        fixed = _fixed_start(self.placeholders.fill(named))
        return fixed if self.project.root in fixed.parents else None

    @property
    def folder(self) -> Path:
        if self.location and self._allows(self.location):
            return self.location
        return self.allowed[0]

    @property
    def pattern(self) -> str | None:
        """The usual path of the document, with the parts left open that only the specialist can fill."""
        if not self.declared.documents:
            return None
        return self.placeholders.fill(self.declared.documents[0])

    def version_path(self, file: Path) -> Path:
        """Returns where the earlier texts of a file are kept, without their number."""
        for folder in self.allowed:
            if file.is_relative_to(folder):
                return folder / VERSIONS / file.relative_to(folder)
        return self.allowed[0] / VERSIONS / file.name

    def is_root_document(self, file: Path) -> bool:
        """Tells whether this is the one file outside the output folders that the workflow is there to write."""
        if self.workflow.output_location != AT_THE_ROOT:
            return False
        return any(file == real_path(Path(document)) for document in self.declared.documents)

    def default_file(self, subject: str = "") -> Path:
        """An open name stands for one document of many, such as a story, so each run gets a new one."""
        own_name = f"{self.workflow.id}.md"
        pattern = self.pattern or self.placeholders.fill(f"{self.declared.run_folder or self.folder}/{own_name}")
        if not (self._allows(Path(pattern)) or self.is_root_document(real_path(Path(pattern)))):
            pattern = str(self.folder / own_name)
        if not _OPEN_PART.search(pattern):
            return Path(pattern)
        name = slug(subject) or self.workflow.id
        names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
        paths = (Path(_OPEN_PART.sub(each, pattern)) for each in names)
        return next(path for path in paths if not path.exists())

    def target(self, name: str, active: Active) -> Path:
        """A bare name goes into the workflow's folder. A path is from the root, or else from the output folder."""
        root = self.project.root
        path = Path(self.placeholders.fill(name).replace("\\", "/"))
        if self.is_root_document(real_path(root / path)):
            return inside(root, root / path)
        if not self._allows(root / path):
            path = self._start_of(path, active) / path
        target = inside(root, root / path)
        if not self._allows(target) or target.is_dir() or target in self.allowed or VERSIONS in target.parts:
            folder = self.project.relative(self.allowed[0])
            raise LeadtechError(f"`{name}` is not a file under {folder}/, where artefacts go.")
        return target

    def is_document(self, file: Path) -> bool:
        """Tells whether a file has the place or the plain name of the workflow's output."""
        if self.declared.run_folder and not self.declared.documents:
            # Such a skill's session is its log, and everything else is optional.
            return self._is_in_run_folder(file)
        if _is_hidden(file):
            return False
        if self.is_root_document(file) or self._has_plain_name(file):
            return True
        if self.declared.run_folder:
            return self._is_in_run_folder(file) and file.name == Path(self.declared.documents[0]).name
        return any(_matches(file, document) for document in self.declared.documents)

    def counts_when_saved(self, file: Path) -> bool:
        """A specialist may give the document a name of its own, but a log or an addendum is not the document."""
        return self.is_document(file) or not (_is_hidden(file) or self._is_in_run_folder(file))

    def produced(self, state: State, active: Active) -> list[Path]:
        """Returns this run's document, then what was written with it. Without the document, returns nothing."""
        root = self.project.root
        saved = [root / path for path in active.saved]
        written = self._written_since(state, active)
        expected = [root / path for path in (active.output_file, active.story) if path]
        is_unnamed = not (self.declared.documents or self.declared.run_folder)
        documents = [file for file in saved if self.counts_when_saved(file)]
        for file in written:
            if self.is_document(file) or file in expected or (is_unnamed and not _is_hidden(file)):
                documents.append(file)
        documents = sorted(filter(_has_content, documents), key=lambda file: not self.is_document(file))
        if not documents:
            return []
        beside = [file for file in written if self._is_in_run_folder(file) and file.parent == documents[0].parent]
        others = [file for file in (*saved, *beside) if not _is_hidden(file) and _has_content(file)]
        return list(dict.fromkeys([*documents, *others]))

    def existing(self) -> Path | None:
        """Returns the newest output that is there already, from work done without the runner."""
        files = [file for file in self._files() if self.is_document(file) and _has_content(file)]
        if self.pattern and _OPEN_PART.fullmatch(Path(self.pattern).stem):
            # The name of a story says nothing, so every note in its folder would do.
            files = [file for file in files if load_story(self.project, file).is_story]
        return max(files, key=lambda file: file.stat().st_mtime, default=None)

    def _start_of(self, path: Path, active: Active) -> Path:
        if len(path.parts) > 1:
            return self.allowed[0]
        if self.declared.run_folder and active.output_file:
            usual = self.project.root / active.output_file
            if self._is_in_run_folder(usual):
                return usual.parent
        return self.folder

    def _written_since(self, state: State, active: Active) -> list[Path]:
        known = {(each.path, each.sha256) for each in state.artifacts}
        since = datetime.fromisoformat(active.started_at).timestamp() - _CLOCK_SLACK_SECONDS
        files = self._files()
        if active.story:
            files.append(self.project.root / active.story)
        recent = [file for file in files if file.is_file() and file.stat().st_mtime >= since]
        return [file for file in recent if (self.project.relative(file), sha256_of(file)) not in known]

    def _files(self) -> list[Path]:
        if self.workflow.output_location == AT_THE_ROOT:
            return [file for file in map(real_path, map(Path, self.declared.documents)) if file.is_file()]
        places = [self.location or self.folder, *map(_fixed_start, self.declared.documents)]
        if self.declared.run_folder:
            places.append(_fixed_start(self.declared.run_folder))
        files = set()
        for place in places:
            if place.is_relative_to(self.project.root):
                files.update([place, *place.rglob("*")])
        return sorted(file for file in files if VERSIONS not in file.parts and file.is_file())

    def _is_in_run_folder(self, file: Path) -> bool:
        """BMAD lets a specialist name the run's folder otherwise, so any folder beside the usual one is one."""
        if not self.declared.run_folder:
            return False
        return _matches(file.parent, f"{Path(self.declared.run_folder).parent}/{{any}}")

    def _has_plain_name(self, file: Path) -> bool:
        """Such as `prd.md`, `shop-PRD-v2.md` or `prd/index.md`. A name with any other word is another document."""
        wanted = set(self.workflow.output_words)
        if not wanted or file.suffix not in (".md", ".yaml") or not self._allows(file):
            return False
        name = file.parent.name if file.stem == "index" else file.stem
        words = {word for word in words_of(name) if not re.fullmatch(r"v?\d+", word)}
        harmless = words_of(f"{self.placeholders.values['project_name']} {self.workflow.outputs}")
        return wanted <= words <= {*wanted, *harmless}

    def _allows(self, path: Path) -> bool:
        return any(path.is_relative_to(folder) for folder in self.allowed)


def _fixed_start(pattern: str) -> Path:
    """Returns a path up to its first part that is left open."""
    return Path(*itertools.takewhile(lambda part: "{" not in part, Path(pattern).parts))


def _matches(path: Path, pattern: str) -> bool:
    wildcards = "*".join(glob.escape(part) for part in _OPEN_PART.split(pattern))
    return len(path.parts) == len(Path(pattern).parts) and fnmatch.fnmatchcase(str(path), wildcards)


def _is_hidden(file: Path) -> bool:
    return file.name.startswith(".")


def _has_content(file: Path) -> bool:
    """A step seeds a document with front matter alone, which is not the document yet."""
    if not file.is_file():
        return False
    data = file.read_bytes()
    if file.suffix == ".md":
        data = _FRONT_MATTER.sub(b"", data)
    return bool(data.strip())
