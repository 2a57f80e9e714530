"""Reads a sentence that forbids an import or a call: what it forbids, and in which files.

It reads only plain bans. One with a condition, as in "never call `save()` in a loop", needs a rule written by hand.
"""

import functools
import re
from collections.abc import Iterator, Set
from pathlib import Path

from msgspec import Struct

from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.project.text import fold
from leadtech_bmad_mcp.project.word_file import read_word_file
from leadtech_bmad_mcp.story.paths import is_file_name

_TOKEN = re.compile(
    r"`[^`\n]++`|(?:don|can)['’]t|[\w@~$][\w@~$/*-]*+(?:\.[\w$/*-]++)*+(?:\(\))?|[.;:!(—–→✅\n]|❌| - ", re.I
)
_STOPS = (".", ";", ":", "!", "(", "—", "–", "→", "✅", "\n", " - ")
_CALLEE = re.compile(r"((?:(?:throw )?new )?[A-Za-z_$][\w$]*+(?:\.[A-Za-z_$][\w$]*+)*+)(\([^()]*+\))?", re.ASCII)
_MODULE = re.compile(r"[@~]?[\w/*][\w./*-]*+", re.ASCII)
_LONGEST_TEXT = 1000
_LONGEST_PLACE = 3


class Ban(Struct, frozen=True):
    imports: list[str] = []
    """Packages and globs."""
    pattern: str = ""
    """An ast-grep pattern, where it forbids a call or a member."""
    files: list[str] = []
    exclude: list[str] = []

    @property
    def callee(self) -> str:
        """The function or the member that the pattern names."""
        return self.pattern.removesuffix("($$$ARGS)")


class _Word(Struct, frozen=True):
    text: str
    is_code: bool

    def is_in(self, *lists: str) -> bool:
        return not self.is_code and any(fold(self.text) in _word_lists()[name] for name in lists)


@functools.cache
def _word_lists() -> dict[str, set[str]]:
    lists = read_word_file(Path(__file__).with_name("bans.yaml"))
    return {name: set(fold(words).split()) for name, words in lists.items()}


class BanReader:
    def __init__(self, codebase: Codebase, everyday_names: Set[str]) -> None:
        """`everyday_names` are words of code, such as `any`, that are never taken for a package."""
        self._codebase = codebase
        self._everyday_names = everyday_names

    def ban_in(self, text: str) -> Ban | None:
        """Return the first plain ban of a text."""
        return next(self.bans_in(text), None)

    def bans_in(self, text: str) -> Iterator[Ban]:
        clauses = list(_clauses(text[:_LONGEST_TEXT]))
        for clause in clauses:
            for position, word in enumerate(clause):
                ban = None
                if word.is_in("banning"):
                    ban = self._ban(clause[:position], word, clause[position + 1 :])
                if ban is None and word.is_in("banned"):
                    ban = self._ban([], word, clause[:position] + clause[position + 1 :])
                if ban:
                    others = [word for other in clauses if other is not clause for word in other]
                    ban.exclude.extend(self._wrappers(clause[position:] + others, ban))
                    yield ban

    def _ban(self, before: list[_Word], banning: _Word, after: list[_Word]) -> Ban | None:
        """`before` and `after` are the words of the clause around the one that forbids."""
        names, rest = _names_and_rest(after)
        if not names:
            return None
        opening = after[: len(after) - len(rest)]
        verbs = before + opening
        # A bare "not" only sets one thing against another, as in "an `href`, not an `id`".
        is_firm = banning.is_in("firm", "banned") or any(word.is_in("using", "calling") for word in opening)
        is_import = any(word.is_in("importing") for word in verbs)
        is_call = any(word.is_in("calling") for word in verbs)
        places = self._places(rest)
        if places is None:
            return None
        files, exclude = places
        files += self._subject(before)
        if not files and _has_own_subject(before, after):
            return None
        is_contrast = banning.text == "not" and not is_firm and not any(word.is_in("obliging") for word in before)
        pattern = "" if is_import or is_contrast else self._pattern(names[0], is_call, is_firm)
        if pattern:
            return Ban(pattern=pattern, files=files, exclude=exclude)
        is_outright = banning.is_in("firm", "banned") and any(word.is_in("using") for word in opening)
        modules = [self._module(name, is_import, is_outright) for name in names]
        imports = [module for module in modules if module]
        return Ban(imports, files=files, exclude=exclude) if imports else None

    def _pattern(self, name: _Word, is_call: bool, is_firm: bool) -> str:
        callee = _CALLEE.fullmatch(name.text)
        is_file = is_file_name(name.text) and not name.text.startswith(("console.", "process."))
        if callee is None or is_file:
            return ""
        if callee[2] not in (None, "()", "(...)", "(…)"):
            return ""
        if callee[2] or fold(name.text) in _word_lists()["functions"] or (is_call and name.is_code):
            return f"{callee[1]}($$$ARGS)"
        # In `process.env.X`, the last part stands for any name.
        return re.sub(r"\.[A-Z]$", "", name.text) if is_firm and "." in name.text else ""

    def _module(self, name: _Word, is_import: bool, is_outright: bool) -> str | None:
        text = name.text
        if not _MODULE.fullmatch(text):
            return None
        if text in self._codebase.view(Packages).dependencies:
            return text
        is_package_shaped = name.is_code and text.islower() and text not in self._everyday_names
        if not is_import:
            # Without the word "import", a path is something else: a folder not to write in, a file not to commit.
            is_package = is_package_shaped and re.fullmatch(r"@[\w-]+/[\w-]+|[a-z]+", text) is not None
            return text if is_package and is_outright else None
        if text.startswith("@") and not text.startswith("@/"):
            return text
        if "/" in text or is_file_name(text) or not name.is_code:
            return self._glob(name)
        return text if is_package_shaped else None

    def _places(self, words: list[_Word]) -> tuple[list[str], list[str]] | None:
        """Return the globs that the end of a clause includes and excludes, or None if it sets another condition."""
        files: list[str] = []
        exclude: list[str] = []
        globs = None
        unknown = 0
        for word in words:
            if word.is_in("ending") and not unknown:
                break
            if word.is_in("outside"):
                globs = exclude
            elif word.is_in("inside"):
                globs = exclude if globs is exclude else files
            elif word.is_in("everywhere"):
                unknown = 0
            elif not word.is_in("filling", "using", "importing", "calling"):
                glob = None if globs is None else self._glob(word)
                # A word or two may come before the place, as in "in React components".
                unknown = 0 if glob else unknown + 1
                if globs is None or unknown == _LONGEST_PLACE:
                    return None
                if glob:
                    globs.append(glob)
        return None if unknown else (files, exclude)

    def _subject(self, words: list[_Word]) -> list[str]:
        """Return the files that the start of a clause names, as in "Stores must not" or "In `src/ui/`, never"."""
        named = [word for word in words if not word.is_in("filling", "inside", "everywhere")]
        if len(named) > _LONGEST_PLACE or any(word.is_in("importing", "calling", "using") for word in words):
            return []
        globs = [self._glob(word) for word in named]
        return [glob for glob in globs if glob]

    def _wrappers(self, words: list[_Word], ban: Ban) -> list[str]:
        """Return the files that the text says to use instead, since they must do what the others may not."""
        globs = [self._glob(word) for word in words if "/" in word.text]
        known = (*ban.files, *ban.exclude, *ban.imports)
        return [glob for glob in dict.fromkeys(globs) if glob and glob in self._codebase.paths and glob not in known]

    def _glob(self, word: _Word) -> str | None:
        """Return the glob of the files that a path, a workspace package or a plain word such as "controllers" names."""
        text = word.text.removeprefix("@/").removeprefix("~/").removeprefix("./")
        if not _MODULE.fullmatch(text):
            return None
        for package in self._codebase.view(Packages).named(text, "npm"):
            if package.folder:
                return f"{package.folder}/"
        if "*" in text:
            return text
        if "/" in text or is_file_name(text):
            return self._path_glob(text)
        singular = text.lower().removesuffix("s")
        if any(f".{singular}." in path.rpartition("/")[2] for path in self._codebase.paths):
            return f"*.{singular}.*"
        folder_names = {folder.rpartition("/")[2] for folder in self._codebase.folders}
        return next((f"{name}/" for name in (text, text.lower(), f"{singular}s") if name in folder_names), None)

    def _path_glob(self, path: str) -> str | None:
        """A path may start at a package, and a module's may lack its extension."""
        ending = f"/{path.rstrip('/')}"
        folders = [f"{folder}/" for folder in self._codebase.folders if f"/{folder}".endswith(ending)]
        files = [file for file in self._codebase.paths if f"/{file}".endswith(ending)]
        files += [file for file in self._codebase.paths if f"/{file.rpartition('.')[0]}".endswith(ending)]
        found = folders or files
        if len(found) > 1:
            return f"**{ending}/" if folders else f"**{ending}*"
        if found:
            return found[0]
        # The project may not have it yet. Capitals show a list of products, as in "Redux/Axios".
        return path if path[0].islower() else None


def _clauses(text: str) -> Iterator[list[_Word]]:
    clause: list[_Word] = []
    for token in _TOKEN.findall(text.replace("**`", "`")):
        if token in _STOPS:
            yield clause
            clause = []
        elif token == "❌":
            yield clause
            clause = [_Word("never", is_code=False)]
        elif token.startswith("`"):
            clause.append(_Word(token.strip("` "), is_code=True))
        else:
            word = token if "/" in token else token.rstrip("*")
            clause.append(_Word(word, is_code=re.search(r"[./(@]", word) is not None))
    yield clause


def _has_own_subject(before: list[_Word], after: list[_Word]) -> bool:
    """Tell whether a ban is about one thing, as in "it never calls" or "the handlers of a dialog must not"."""
    if any(word.is_in("describing") for word in before[-1:] + after[:1]):
        return True
    named = [word for word in before if not word.is_in("filling", "inside", "everywhere", "obliging")]
    return len(named) >= _LONGEST_PLACE and before[-1].is_in("obliging")


def _names_and_rest(words: list[_Word]) -> tuple[list[_Word], list[_Word]]:
    """Split what follows a ban into the names that it forbids and the rest of the clause."""
    names: list[_Word] = []
    for position, word in enumerate(words):
        if names and word.is_in("inside", "outside", "ending"):
            return names, words[position:]
        if word.is_in("filling", "using", "importing", "calling", "inside"):
            continue
        if names and not word.is_code:
            return names, words[position:]
        names.append(word)
    return names, []
