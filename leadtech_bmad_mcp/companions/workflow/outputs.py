"""Where a workflow's documents go, and which of them are there."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from leadtech_bmad_mcp.companions.names import inside
from leadtech_bmad_mcp.companions.workflow.artefacts import VERSIONS, sha256_of
from leadtech_bmad_mcp.companions.workflow.catalogue import Workflow
from leadtech_bmad_mcp.companions.workflow.placeholders import FOLDER_KEYS, Placeholders
from leadtech_bmad_mcp.companions.workflow.state import Active, State
from leadtech_bmad_mcp.companions.workflow.steps import Route
from leadtech_bmad_mcp.project.errors import LeadtechError
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.story.markdown import read_outline

_OPEN_PART = re.compile(r"\{++[^{}]*+\}++|\*")
# A file's time comes from a coarser clock than ours.
_CLOCK_SLACK_SECONDS = 0.05


@dataclass(frozen=True)
class Outputs:
    project: Project
    workflow: Workflow
    placeholders: Placeholders

    @cached_property
    def allowed(self) -> list[Path]:
        """`_bmad-output/`, or what BMAD's configuration has in its place. Never the root, nor all of `docs/`."""
        layout = self.project.bmad
        configured = [layout.folder(key) or "" for key in FOLDER_KEYS]
        names = [name if name in layout.artefact_folders else "_bmad-output" for name in configured]
        return [inside(self.project.root, self.project.root / name) for name in dict.fromkeys(names)]

    @cached_property
    def location(self) -> Path | None:
        """Where BMAD's table says that the output goes, which may be a place that we do not write in."""
        named = self.workflow.output_location
        key = named.replace("-", "_")
        filled = self.placeholders.fill(f"{{{key}}}" if key in self.placeholders.values else named)
        fixed = Path(*itertools.takewhile(lambda part: "{" not in part, Path(filled).parts))
        return fixed if self.project.root in fixed.parents else None

    @property
    def folder(self) -> Path:
        return self.location if self.location and self._allows(self.location) else self.allowed[0]

    def base_of(self, file: Path) -> Path:
        return next(folder for folder in self.allowed if file.is_relative_to(folder))

    def pattern(self, route: Route) -> str | None:
        """The output's path as the workflow's own files give it. Parts of it may be left open."""
        declared = [self.placeholders.fill("{default_output_file}")]
        declared += [read_outline(step.text).value("outputfile") or "" for step in route.steps.values()]
        texts = [step.text for step in (route.overview, *route.steps.values()) if step]
        document = re.compile(re.escape(f"{self.folder}/") + r"""([^\s'"`*<>]{1,200}\.(?:md|yaml))""")
        words = set(self.workflow.output_words)
        mentioned = (found[0] for text in texts for found in document.finditer(text) if words <= _words(found[1]))
        candidates = itertools.chain(declared, mentioned if words else ())
        return next((path for path in candidates if self._allows(Path(path))), None)

    def default_file(self, route: Route) -> Path:
        pattern = self.pattern(route)
        if pattern and not _OPEN_PART.search(pattern):
            return Path(pattern)
        # An open name stands for one document of many, such as a story, so each run gets a new one.
        suffixes = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        paths = (self.folder / f"{self.workflow.id}{suffix}.md" for suffix in suffixes)
        return next(path for path in paths if not (pattern and path.exists()))

    def target(self, name: str) -> Path:
        """A bare name goes into the workflow's folder; a path is from the root, or else from the output folder."""
        path = Path(self.placeholders.fill(name).replace("\\", "/"))
        if not self._allows(self.project.root / path):
            path = (self.folder if len(path.parts) == 1 else self.allowed[0]) / path
        target = inside(self.project.root, self.project.root / path)
        if not self._allows(target) or target.is_dir() or target in self.allowed or VERSIONS in target.parts:
            folder = self.project.relative(self.allowed[0])
            raise LeadtechError(f"`{name}` is not a file under {folder}/, where artefacts go.")
        return target

    def produced(self, state: State, active: Active, route: Route) -> list[Path]:
        """What this run saved, or else what the specialist wrote by itself where the output belongs."""
        saved = [self.project.root / path for path in active.saved]
        if present := [file for file in saved if _has_content(file)]:
            return present
        known = {(each.path, each.sha256) for each in state.artifacts}
        since = datetime.fromisoformat(active.started_at).timestamp() - _CLOCK_SLACK_SECONDS
        pattern = _OPEN_PART.sub("*", self.pattern(route) or "/none")
        expected = self.project.root / (active.output_file or "")
        return [
            file
            for file in self._files()
            if file.stat().st_mtime >= since
            and (file == expected or file.match(pattern) or self._is_named_for_output(file))
            and _has_content(file)
            and (self.project.relative(file), sha256_of(file)) not in known
        ]

    def existing(self) -> Path | None:
        """An output that is there already, from work done without the runner."""
        named = (file for file in self._files() if self.workflow.output_words and self._is_named_for_output(file))
        return min(filter(_has_content, named), key=lambda file: len(str(file)), default=None)

    def _files(self) -> Iterator[Path]:
        for folder in dict.fromkeys([self.location or self.folder, self.folder]):
            for file in sorted(folder.rglob("*")):
                if VERSIONS not in file.parts and file.is_file():
                    yield file

    def _is_named_for_output(self, file: Path) -> bool:
        return set(self.workflow.output_words) <= _words(self.project.relative(file))

    def _allows(self, path: Path) -> bool:
        return any(path.is_relative_to(folder) for folder in self.allowed)


def _words(path: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", path.lower()))


def _has_content(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return any(line.strip() for line in stream)
