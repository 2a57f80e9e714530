"""What a package's manifest declares: package.json, Python's several files, and pubspec.yaml."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct

from leadtech_bmad_mcp.codebase.file_text import FileText

Ecosystem = Literal["npm", "python", "dart"]

_NPM_DEPENDENCY_KEYS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_NPM_ENTRY_KEYS = ("source", "react-native", "module", "main", "types", "typings")
_REQUIREMENTS_PATH = re.compile(r"requirements[^/]*(?:/[^/]+)?\.(?:txt|in)$")


class Manifest(Struct, frozen=True):
    ecosystem: Ecosystem
    name: str | None = None
    dependencies: frozenset[str] = frozenset()
    """Of every kind. Python's are in their normal form, as `python_package_name` gives it."""
    is_complete: bool = True
    """False where some dependencies are computed, or come from a URL that does not name them."""
    entries: dict[str, list[str]] = {}
    """The files behind each key of npm's `exports` and `imports`. The key `.` also holds `main` and its like."""
    scripts: dict[str, str] = {}
    run_time_dependencies: frozenset[str] = frozenset()
    """Those under npm's `dependencies`."""
    extras: frozenset[str] = frozenset()
    """Each extra of a Python dependency, as in `fastapi[standard]`."""
    is_private: bool = False
    """npm refuses to publish it."""


def manifest_reader(path: str) -> Callable[[FileText], Manifest | None] | None:
    """The function that reads the manifest at this path, or None if the file is no manifest."""
    if path.endswith((".txt", ".in")) and _REQUIREMENTS_PATH.search(path):
        return read_requirements
    return _READERS.get(path.rpartition("/")[2])


def python_package_name(name: str) -> str:
    """The form in which two spellings of one package's name are equal (PEP 503)."""
    return re.sub(r"[-_.]+", "-", name).lower()


def table_at(value: Any, *keys: str) -> dict[str, Any]:
    """The table under these keys. A user's file may hold anything there, which counts as an empty table."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings_in(value: Any) -> Iterator[str]:
    """Every string in a value of any shape, in order."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)


def read_package_json(file: FileText) -> Manifest | None:
    try:
        package = json.loads(file.text)
    except ValueError:
        return None
    if not isinstance(package, dict):
        return None
    dependencies = frozenset(name for key in _NPM_DEPENDENCY_KEYS for name in table_at(package, key))
    scripts = {name: str(command) for name, command in table_at(package, "scripts").items()}
    return Manifest(
        "npm",
        _name_in(package),
        dependencies,
        entries=_npm_entries(package),
        scripts=scripts,
        run_time_dependencies=frozenset(table_at(package, "dependencies")),
        is_private=package.get("private") is True,
    )


def _npm_entries(package: dict[str, Any]) -> dict[str, list[str]]:
    by_key = table_at(package, "exports")
    if not any(key.startswith(".") for key in by_key):
        by_key = {".": package.get("exports")}
    entries = {key: list(strings_in(value)) for key, value in (by_key | table_at(package, "imports")).items()}
    main_files = strings_in([package.get(key) for key in _NPM_ENTRY_KEYS])
    entries["."] = [*entries.get(".", []), *main_files]
    return entries


def read_pyproject(file: FileText) -> Manifest | None:
    document = _toml(file.text)
    if document is None:
        return None
    project = table_at(document, "project")
    tools = table_at(document, "tool")
    poetry = table_at(tools, "poetry")
    lists = [
        project.get("dependencies"),
        project.get("optional-dependencies"),
        document.get("dependency-groups"),
        table_at(document, "build-system").get("requires"),
        table_at(tools, "uv").get("dev-dependencies"),
        table_at(tools, "pdm").get("dev-dependencies"),
        [table_at(environment).get("dependencies") for environment in table_at(tools, "hatch", "envs").values()],
    ]
    requirements = list(strings_in(lists))
    requirements += table_at(poetry, "dev-dependencies")
    for group in [poetry, *table_at(poetry, "group").values()]:
        for name, options in table_at(group, "dependencies").items():
            requirements.append(f"{name}[{','.join(strings_in(table_at(options).get('extras')))}]")
    return _python_manifest(requirements, _name_in(project) or _name_in(poetry))


def read_pipfile(file: FileText) -> Manifest | None:
    document = _toml(file.text)
    if document is None:
        return None
    return _python_manifest([*table_at(document, "packages"), *table_at(document, "dev-packages")])


def read_requirements(file: FileText) -> Manifest:
    """A file that it includes with `-r` is a manifest too, and is read as one."""
    requirements = []
    for line in file.text.splitlines():
        requirement = re.sub(r"(?:^|\s)#.*|^\s*(?:-e|--editable)\s+", "", line).strip()
        if requirement and not requirement.startswith(("-", ".")):
            requirements.append(requirement.rpartition("#egg=")[2])
    return _python_manifest(requirements)


def read_setup_script(file: FileText) -> Manifest:
    """`setup.py` is a program, and we run none. `setup.cfg` often holds only the settings of tools."""
    may_declare = re.search(r"(?m)^[^#\n]*(?:install_requires|extras_require)", file.text)
    return Manifest("python", is_complete=not may_declare)


def read_pubspec(file: FileText) -> Manifest | None:
    from leadtech_bmad_mcp.project.yamlfile import parse_yaml

    package = parse_yaml(file.text, "pubspec.yaml").data
    if not isinstance(package, dict):
        return None
    dependencies = frozenset([*table_at(package, "dependencies"), *table_at(package, "dev_dependencies")])
    return Manifest("dart", _name_in(package), dependencies)


def _python_manifest(requirements: Iterable[str], name: str | None = None) -> Manifest:
    dependencies = set()
    extras: set[str] = set()
    is_complete = True
    for requirement in requirements:
        # By PEP 508, only extras, a version, a marker or a URL can follow the name.
        found = re.match(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:$|\[([^\]]*)|[(<>=!~;@\\])", requirement)
        if found:
            package = python_package_name(found[1])
            dependencies.add(package)
            extras.update(f"{package}[{extra}]" for extra in re.findall(r"[\w-]+", found[2] or ""))
        else:
            is_complete = False
    return Manifest(
        "python", name and python_package_name(name), frozenset(dependencies), is_complete, extras=frozenset(extras)
    )


def _name_in(table: dict[str, Any]) -> str | None:
    name = table.get("name")
    return name if isinstance(name, str) else None


def _toml(text: str) -> dict[str, Any] | None:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


_READERS: dict[str, Callable[[FileText], Manifest | None]] = {
    "package.json": read_package_json,
    "pyproject.toml": read_pyproject,
    "Pipfile": read_pipfile,
    "setup.py": read_setup_script,
    "setup.cfg": read_setup_script,
    "pubspec.yaml": read_pubspec,
}
