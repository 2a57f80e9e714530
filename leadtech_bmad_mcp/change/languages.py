"""A file's language, from its name."""

import functools

PATHS_REMEMBERED = 16_384
"""Many checks ask about the same paths, and a server is asked about them in every call."""

_PARSED = {
    "bash": "sh bash zsh ksh bats",
    "c": "c h",
    "cpp": "cc cpp cxx hpp hh hxx ino cu",
    "csharp": "cs",
    "css": "css scss",
    "dart": "dart",
    "elixir": "ex exs",
    "go": "go",
    "haskell": "hs",
    "hcl": "hcl tf tfvars nomad",
    "html": "html htm xhtml",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "json": "json jsonc",
    "kotlin": "kt kts",
    "lua": "lua",
    "markdown": "md markdown mdx mdc",
    "nix": "nix",
    "php": "php",
    "python": "py pyi",
    "ruby": "rb rake gemspec",
    "rust": "rs",
    "scala": "scala sc sbt",
    "solidity": "sol",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "yaml": "yaml yml",
    "zig": "zig",
}
_TEXT_ONLY = {
    "dockerfile": "dockerfile",
    "dotenv": "env",
    "graphql": "graphql gql",
    "ini": "ini cfg conf properties",
    "powershell": "ps1 psm1",
    "prisma": "prisma",
    "sql": "sql",
    "svelte": "svelte",
    "toml": "toml",
    "vue": "vue",
    "xml": "xml csproj props",
}
_INTERPRETERS = {
    "bash": "sh bash dash zsh ksh",
    "javascript": "node",
    "php": "php",
    "python": "python uv",
    "ruby": "ruby",
    "typescript": "tsx ts-node deno bun",
}
_BY_INTERPRETER = {program: name for name, programs in _INTERPRETERS.items() for program in programs.split()}
_BY_SUFFIX = {suffix: name for name, suffixes in (_PARSED | _TEXT_ONLY).items() for suffix in suffixes.split()}

PARSED_LANGUAGES = frozenset(_PARSED)
"""Those that ast-grep has built in."""
LANGUAGES = PARSED_LANGUAGES | frozenset(_TEXT_ONLY)
COMPONENT_LANGUAGES = frozenset({"vue", "svelte"})
"""Syntax rules for JavaScript and TypeScript read the `<script>` blocks of these."""
JAVASCRIPT_LANGUAGES = ("javascript", "typescript", "tsx")
SCRIPT_LANGUAGES = (*JAVASCRIPT_LANGUAGES, *sorted(COMPONENT_LANGUAGES))
PROGRAM_LANGUAGES = (*SCRIPT_LANGUAGES, "python", "dart")
"""The languages in which the map reads names and queries."""
COMPONENT_ENDINGS = (".tsx", ".jsx", ".vue", ".svelte")


def suffix_of(path: str) -> str:
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


@functools.lru_cache(maxsize=PATHS_REMEMBERED)
def language_of(path: str) -> str | None:
    language = _BY_SUFFIX.get(suffix_of(path))
    if language:
        return language
    name = path.rpartition("/")[2].lower()
    if name.startswith(("dockerfile", "containerfile")) and not name.endswith("ignore"):
        return "dockerfile"
    return "dotenv" if name.startswith(".env") else None


def script_language(path: str, text: str) -> str | None:
    """Return the language of a script with no suffix, from its first line."""
    if not text.startswith("#!") or suffix_of(path):
        return None
    words = text[2:200].partition("\n")[0].replace("/", " ").split()
    for word in words:
        program = word.rstrip("0123456789.")
        if program in _BY_INTERPRETER:
            return _BY_INTERPRETER[program]
    return None


def sample_path(language: str) -> str:
    return f"src/example.{(_PARSED | _TEXT_ONLY)[language].split()[0]}"
