"""Globs as `.gitignore` reads them. They are turned into regexes once, when their file is validated."""

import re


def glob_regex(globs: list[str]) -> str:
    """One regex, for `re` and RE2 alike, that finds the paths which any glob names. Raises ValueError."""
    from pathspec import PathSpec

    expanded = [plain.removeprefix("./") for glob in globs for plain in expand_braces(glob)]
    if negated := [glob for glob in expanded if glob.startswith("!")]:
        raise ValueError(f"`{negated[0]}`: a glob cannot be negated")
    patterns = PathSpec.from_lines("gitignore", expanded).patterns
    regexes = [pattern.regex.pattern for pattern in patterns if pattern.regex]
    if len(regexes) < len(expanded):
        raise ValueError(f"one of {globs} matches no path")
    return "|".join(re.sub(r"\(\?P<\w+>", "(?:", regex) for regex in regexes)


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
