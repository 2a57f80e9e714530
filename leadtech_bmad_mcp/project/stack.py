"""Which technologies a project uses, by its manifests, and which ones a text names."""

import functools
import os
import re
from collections.abc import Iterator, Set
from pathlib import Path

import re2
from msgspec import Struct

from leadtech_bmad_mcp.project.text import DOCUMENT_LIMIT, unix_lines


class Technology(Struct, frozen=True):
    named: str = ""
    """A regex for its name in prose, where that is not just its own name. Case counts: `Express` is not `express`."""
    packages: str = ""
    """A regex for the whole name of a package that brings it, where that is not just its own name."""
    implies: tuple[str, ...] = ()


TECHNOLOGIES = {
    "angular": Technology(packages="@angular/core"),
    "django": Technology(packages="django(?:restframework)?", implies=("python",)),
    "docker": Technology("(?i:docker(?:file)?)"),
    "dotnet": Technology(r"(?i:dotnet|asp\.net)|\.NET|C#"),
    "drizzle": Technology(packages="drizzle-orm"),
    "expo": Technology("Expo|EXPO|expo-[a-z]+|(?i:react[ -]native)", "expo|react-native", ("react",)),
    "express": Technology(r"Express|(?i:express\.?js)"),
    "fastapi": Technology(implies=("python",)),
    "flask": Technology(implies=("python",)),
    "go": Technology("(?i:golang)"),
    "graphql": Technology(packages="graphql|graphene|strawberry-graphql"),
    "java": Technology(),
    "javascript": Technology(r"(?i:javascript|node\.?js)"),
    "jest": Technology(),
    "laravel": Technology(packages="laravel/framework", implies=("php",)),
    "mongoose": Technology(),
    "n8n": Technology(packages="n8n(?:-workflow)?"),
    "nestjs": Technology(r"(?i:nest\.?js)", "@nestjs/(?:core|common)", ("typescript",)),
    "nextjs": Technology(r"(?i:next\.?js)|App Router", "next", ("react",)),
    "php": Technology(),
    "playwright": Technology(packages="(?:pytest-)?playwright|@playwright/test"),
    "prisma": Technology(packages="prisma|@prisma/client"),
    "pytest": Technology(implies=("python",)),
    "python": Technology(),
    "react": Technology(r"React|REACT|(?i:react\.?js|react-[a-z]+)"),
    "ruby": Technology(),
    "rust": Technology("Rust"),
    "spring": Technology("Spring(?: Boot)?", r"org\.springframework[\w.]*", ("java",)),
    "sqlalchemy": Technology("(?i:sqlalchemy|alembic)", "(?:flask-)?sqlalchemy|sqlmodel|alembic", ("python",)),
    "stripe": Technology(packages=r"stripe|@stripe/[\w-]+|dj-stripe"),
    "supabase": Technology(packages=r"supabase|@supabase/[\w-]+"),
    "svelte": Technology("(?i:svelte(?:kit)?)"),
    "tailwind": Technology("(?i:tailwind(?:css)?)", "tailwindcss"),
    "typeorm": Technology(),
    "typescript": Technology(implies=("javascript",)),
    "vitest": Technology(),
    # `Vue` alone is French for a view.
    "vue": Technology(r"(?i:vue\.?js|nuxt|pinia)|Vue (?:[23]|[Rr]outer|components?)|\w+\.vue", "vue|nuxt"),
}
_MANIFESTS = {
    "javascript": r"package\.json",
    "python": r"pyproject\.toml|requirements[\w.-]*\.(?:txt|in)|Pipfile|setup\.(?:py|cfg)",
    "go": r"go\.mod",
    "java": r"pom\.xml|build\.gradle(?:\.kts)?",
    "dotnet": r".+\.csproj",
    "php": r"composer\.json",
    "ruby": "Gemfile",
    "rust": r"Cargo\.toml",
}
_MARKERS = {
    "docker": r"Dockerfile.*|(?:docker-)?compose(?:\.\w+)?\.ya?ml",
    "typescript": r"tsconfig(?:\.\w+)?\.json",
    "django": r"manage\.py",
    "pytest": r"pytest\.ini|conftest\.py",
    "prisma": r"schema\.prisma",
    "supabase": "supabase",
    "n8n": r"\.?n8n(?:[-_]workflows)?",
}
_NO_PACKAGE_INSIDE = re.compile(
    r"[._].*|node_modules|venv|env|vendor|dist|build|out|target|bin|obj|coverage|docs?|public|static|assets"
    r"|tests?|fixtures|examples?|components|migrations"
)
_DEEPEST_PACKAGE = 3
_MOST_FOLDERS = 400


def project_stack(root: Path) -> frozenset[str]:
    """Returns the project's technologies, or none if no manifest says which language it is in."""
    found: set[str] = set()
    for entry in _entries(root):
        sign = _file_signs().fullmatch(entry.name)
        if sign is None:
            continue
        found.add(str(sign.lastgroup))
        if sign.lastgroup in _MANIFESTS:
            found |= _packages_in(_manifest_bytes(entry.path), entry.name.endswith(".json"))
    if found.isdisjoint(_MANIFESTS):
        return frozenset()
    return with_implied(found)


def named_in(text: str) -> frozenset[str]:
    """Returns the technologies that a text names, without those that they imply."""
    names = list(TECHNOLOGIES)
    positions = _names().Match(text.encode(errors="replace")) or ()
    return frozenset(names[position] for position in positions)


def with_implied(names: Set[str]) -> frozenset[str]:
    """Returns these technologies, and all that they build on."""
    found = set(names)
    for name in names:
        found |= with_implied(set(TECHNOLOGIES[name].implies))
    return frozenset(found)


def _entries(root: Path) -> Iterator[os.DirEntry[str]]:
    """Yields the project's entries level by level, so that the bound on folders drops only the deepest ones."""
    folders = [(str(root), 0)]
    for folder, depth in folders:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            continue
        for entry in entries:
            yield entry
            may_descend = depth < _DEEPEST_PACKAGE and len(folders) < _MOST_FOLDERS
            if may_descend and entry.is_dir(follow_symlinks=False) and not _NO_PACKAGE_INSIDE.fullmatch(entry.name):
                folders.append((entry.path, depth + 1))


def _manifest_bytes(path: str) -> bytes:
    """Returns the content, or nothing if it cannot be read: the name has already told the language."""
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            return file.read(DOCUMENT_LIMIT)
    except OSError:
        return b""


@functools.lru_cache(maxsize=256)
def _packages_in(manifest: bytes, is_json: bool) -> frozenset[str]:
    """Returns the technologies that a manifest's packages bring. It is not parsed, so a half-edited one counts."""
    # Package names are ASCII. Dropping the rest also reads the UTF-16 that `pip freeze >` writes on Windows.
    text = unix_lines(manifest.replace(b"\0", b"").decode("ascii", "ignore").lower())
    if is_json:
        names = re.findall(r'"([@\w./-]+)"\s*:', text)
    else:
        names = re.findall(r"(?:^[ \t]*|[\"'>])([\w.-]+)", re.sub("#.*", "", text), re.MULTILINE)
    matches = [_packages().fullmatch(name) for name in names]
    return frozenset(str(match.lastgroup) for match in matches if match)


def _any_of(regexes: dict[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{regex})" for name, regex in regexes.items()))


@functools.cache
def _names() -> re2.Set:
    names = re2.Set.SearchSet()
    for name, technology in TECHNOLOGIES.items():
        regex = technology.named or f"(?i:{name})"
        names.Add(rf"(?:^|\W)(?:{regex})(?:$|\W)")
    names.Compile()
    return names


@functools.cache
def _file_signs() -> re.Pattern[str]:
    return _any_of(_MANIFESTS | _MARKERS)


@functools.cache
def _packages() -> re.Pattern[str]:
    regexes = {}
    for name, technology in TECHNOLOGIES.items():
        if name not in _MANIFESTS:
            regexes[name] = technology.packages or name
    return _any_of(regexes)
