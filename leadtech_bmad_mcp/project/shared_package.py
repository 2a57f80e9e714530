"""The package in which a project keeps the contracts that its parts share."""

import json
import os
import re
from itertools import pairwise
from pathlib import Path

_PACKAGE_PARENTS = ("packages", "libs")
_PARENTS = (*_PACKAGE_PARENTS, "lib", "modules")
_TOP_FOLDERS = ("shared", "contracts")
_NAME = re.compile(
    r"(?i)(?:[\w.]+[-_.])?(?:shared|common|contracts?|types|schemas?|dtos?)(?:[-_.](?:types|contracts|schemas))?"
)


def in_shared_package(path: str) -> bool:
    """From the path alone, so that it holds for a file of any revision."""
    folders = path.split("/")[:-1]
    is_at_top = bool(folders) and folders[0] in _TOP_FOLDERS
    return is_at_top or any(parent in _PACKAGE_PARENTS and _NAME.fullmatch(name) for parent, name in pairwise(folders))


def find_shared_packages(root: Path) -> list[str]:
    """Each one's folder, then the name by which code imports it. A monorepo may sit one folder down."""
    names = []
    for top in ("", *(f"{name}/" for name in _folders(root))):
        for parent in _PARENTS:
            for name in _folders(root / f"{top}{parent}"):
                folder = f"{top}{parent}/{name}"
                is_package = parent in _PACKAGE_PARENTS or (root / folder / "package.json").exists()
                if _NAME.fullmatch(name) and is_package:
                    names += [folder, *_package_name(root / folder)]
    for name in _folders(root):
        if name in _TOP_FOLDERS or (_NAME.fullmatch(name) and _package_name(root / name)):
            names += [f"{name}/", *_package_name(root / name)]
    return list(dict.fromkeys(names))


def _folders(parent: Path) -> list[str]:
    try:
        names = [entry.name for entry in os.scandir(parent) if entry.is_dir()]
    except OSError:
        return []
    return sorted(name for name in names if name[0] not in "._" and name != "node_modules")


def _package_name(folder: Path) -> list[str]:
    """A name such as `shared` is left out: as a word in a plan, it proves nothing."""
    try:
        name = json.loads((folder / "package.json").read_bytes())["name"]
    except (OSError, ValueError, KeyError, TypeError):
        return []
    return [name] if isinstance(name, str) and not name.isalpha() else []
