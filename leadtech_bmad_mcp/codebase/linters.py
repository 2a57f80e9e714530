"""What a project's linters make an error."""

import posixpath
import re

from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.file_text import FileText

_PYTHON_CONFIGS = ("ruff.toml", ".ruff.toml", ".flake8", "pyproject.toml")
_ESLINT_CONFIGS = ("eslint.config.", ".eslintrc")
_ESLINT_LEVEL = re.compile(r"""no-unused-(?:vars|imports)["']?:\s*\[?\s*["']?(\w+)""")
# Any pattern but the usual `^_` may exempt the name.
_OWN_EXEMPTIONS = re.compile(r"""varsIgnorePattern["']?:(?!\s*["']?\^_["'\s])""")
_PYTHON_LINTER = re.compile(r"(?m)^\[(?:tool\.ruff|lint|flake8)")
_EXCLUSIONS = re.compile(r"""(?:exclude|ignores|ignorePatterns)["']?\s*[=:]\s*(\[[^\]]*\]|.*)""")
_SELECTION = re.compile(r"(?m)^(?:lint\.)?(extend-)?select\s*=\s*(\[[^\]]*\]|.*(?:\n[ \t].*)*)")


def read_unused_import_is_error(file: FileText) -> bool | None:
    """Return what a linter's configuration says of an unused import, or None if it configures no linter."""
    if file.language in ("toml", "ini", None) and "no-unused" not in file.text:
        if not _PYTHON_LINTER.search(file.text):
            return None
        return "F401" not in file.text and _selects_pyflakes(file.text)
    levels = set(_ESLINT_LEVEL.findall(file.text))
    return "error" in levels and "warn" not in levels and not _OWN_EXEMPTIONS.search(file.text)


def read_excluded_names(file: FileText) -> frozenset[str]:
    """Return the file or folder that each of a linter's exclusions ends in: `legacy` for `src/legacy/**`."""
    patterns = re.findall(r"[\w./*-]+", " ".join(_EXCLUSIONS.findall(file.text)))
    names = [[part for part in pattern.split("/") if part and "*" not in part] for pattern in patterns]
    return frozenset(parts[-1] for parts in names if parts)


def _selects_pyflakes(config: str) -> bool:
    """Tell whether Ruff or Flake8 runs the group of rules that has F401. It does unless a `select` leaves it out."""
    selections = _SELECTION.findall(config)
    if all(is_extension for is_extension, _ in selections):
        return True
    return any(re.search(r"\b(?:ALL|F|F4|F40)\b", codes) for _, codes in selections)


def linter_refusing_unused_imports(codebase: Codebase, path: str) -> str | None:
    """Return the nearest configuration of a linter above the file, if it makes an unused import an error."""
    starts = _PYTHON_CONFIGS if path.endswith(".py") else _ESLINT_CONFIGS
    for folder in folders_above(path):
        configs = [posixpath.join(folder, name) for name in codebase.folders[folder] if name.startswith(starts)]
        # ESLint ignores an `.eslintrc` beside a flat configuration.
        for config in sorted(configs, key=lambda config: ".eslintrc" in config):
            is_error = codebase.facts(read_unused_import_is_error, config)
            if is_error is not None:
                excluded = codebase.facts(read_excluded_names, config) or frozenset()
                is_linted = excluded.isdisjoint(path.removeprefix(folder).split("/"))
                return config if is_error and is_linted else None
    return None
