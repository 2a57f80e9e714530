"""Globs as `.gitignore` reads them. They are turned into regexes once, when their file is validated."""

import re

_NOT_GLOBS = {
    r"^!": "a glob cannot be negated",
    r", ": "give several globs as a list",
    r"[@+?!*]\(.*\|": "write alternatives as {a,b}",
    r"\\[\w*]": "write folders with /",
    r"\[:\w+:\]": "write the characters out, as [a-z]",
}


def glob_regex(globs: list[str]) -> str:
    """One regex, for `re` and RE2 alike, that finds the paths which any glob names. Raises ValueError."""
    from pathspec import PathSpec

    expanded = [plain.removeprefix("./") for glob in globs for plain in expand_braces(glob)]
    for glob in expanded:
        if fault := next((fault for pattern, fault in _NOT_GLOBS.items() if re.search(pattern, glob)), None):
            raise ValueError(f"`{glob}`: {fault}")
    # In Next.js, `[id]` is a folder's name. It is no class of characters where it is the whole name.
    expanded = [re.sub(r"(?<![^/])\[[\w.\[\]-]{2,}\](?=/|\.\w+$)", _literal, glob) for glob in expanded]
    try:
        patterns = PathSpec.from_lines("gitignore", expanded).patterns
    except re.error as error:
        raise ValueError(f"one of {globs} is no glob: {error.msg}") from error
    regexes = [pattern.regex.pattern for pattern in patterns if pattern.regex]
    if len(regexes) < len(expanded):
        raise ValueError(f"one of {globs} matches no path")
    return "|".join(re.sub(r"\(\?P<\w+>", "(?:", regex) for regex in regexes)


def _literal(found: re.Match[str]) -> str:
    return found[0].replace("[", r"\[").replace("]", r"\]")


def expand_braces(glob: str) -> list[str]:
    """`*.{ts,tsx}` is two globs. More than 256 are refused with ValueError."""
    results = [glob]
    while any(found := [re.search(r"\{([^{}]*,[^{}]*)\}", result) for result in results]):
        results = [
            result[: braces.start()] + choice.strip() + result[braces.end() :] if braces else result
            for result, braces in zip(results, found, strict=True)
            for choice in (braces[1].split(",") if braces else [""])
        ]
        if len(results) > 256:
            raise ValueError(f"`{glob}` expands to more than 256 globs")
    return results
