"""The file paths that a line of a story names."""

import re

from leadtech_bmad_mcp.story.vocabulary import FILE_EXTENSIONS, FILE_NAMES, PRODUCT_NAMES

_WORD = re.compile(r"(?:[\w@.$~+*/\\()\[\]-]|\{[^{}\n]{0,200}+\})++")
_LINK = re.compile(
    r"\[((?:[^\[\]]|\[{1,2}[^\[\]]{0,80}+\]{1,2}){1,300}+)\]\(<?((?:[^()\s]|\([^()\s]{0,80}+\)){1,400}+)\)"
)
_URL = re.compile(r"\b(?:https?|wss?)://\S++")
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_HINT = re.compile(r"\.[A-Za-z]|file\b")
_LONGEST_PATH = 400
_MOST_EXPANSIONS = 64


def named_paths(text: str) -> list[str]:
    """In order, each once. A path needs a known extension: `and/or` and `/api/users` are none."""
    if not _HINT.search(text):
        return []
    words = (word for word in _WORD.findall(without_links(text)) if "." in word or word.endswith("file"))
    return list(dict.fromkeys(path for word in words for path in spellings(word) if is_file_name(path)))


def without_links(text: str) -> str:
    """A link as the fuller of its label and its target, and no web address."""
    if "](" in text:
        text = _LINK.sub(_fuller_side, text)
    return _URL.sub(" ", text) if "://" in text else text


def _fuller_side(link: re.Match[str]) -> str:
    label, target = link[1], link[2].partition("#")[0].rstrip(">")
    if "/" in label or "://" in target or "%" in target:
        return label
    return "`" + re.sub(r"^(?:\.\./)+", "", target) + "`"


def spellings(word: str) -> list[str]:
    """The paths that one word stands for, without the punctuation around it."""
    if len(word) > _LONGEST_PATH:
        return []
    word = re.sub(r"\\(?=[_\[\]()*])", "", word).replace("\\", "/").removeprefix("{project-root}/")
    paths = [_trim(word).removeprefix("./")]
    while "{" in word and len(paths) <= _MOST_EXPANSIONS and (braces := _BRACES.search(paths[0])):
        options = [option.strip() for option in braces[1].split(",")]
        paths = [path.replace(braces[0], option, 1) for path in paths for option in options]
    return paths


def _trim(word: str) -> str:
    while True:
        before = word
        word = word.rstrip(".").removesuffix("**") if not word.endswith("/**") else word
        word = word if word.startswith("**/") else word.removeprefix("**")
        for opening, closing in ("()", "[]"):
            surplus = word.count(opening) - word.count(closing)
            if surplus > 0:
                word = word[1:] if word.startswith(opening) else word.removesuffix(opening)
            elif surplus < 0:
                word = word.removesuffix(closing)
            elif word.startswith(opening) and word.endswith(closing):
                word = word[1:-1]
        if word == before:
            return word


def is_file_name(path: str) -> bool:
    name = path.rpartition("/")[2]
    stem, _, extension = name.rpartition(".")
    if name in FILE_NAMES or stem in FILE_NAMES or name.startswith((".env", ".git", ".prettier", ".eslint")):
        return True
    if (
        path.lower() in PRODUCT_NAMES
        or path.count("(") != path.count(")")
        or path in ("process.env", "import.meta.env")
    ):
        return False
    return extension in FILE_EXTENSIONS and bool(stem) and (not name.startswith(".") or "/" in path)
