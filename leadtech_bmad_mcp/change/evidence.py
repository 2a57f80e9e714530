"""Settles the role of each changed file. Evidence outranks a doubtful name."""

import posixpath
import re

from leadtech_bmad_mcp.change import kinds
from leadtech_bmad_mcp.change.importers import imported_paths, lines_with, reaches
from leadtech_bmad_mcp.change.model import Change, FileChange
from leadtech_bmad_mcp.change.roles import derived_role, is_shadcn_component, is_surely_script, role_of, sketch_folder
from leadtech_bmad_mcp.project.text import word_set

# The files that show a folder to be a tool's, as paths from that folder.
_JAVA_BUILDS = ("../pom.xml", "../build.gradle", "../build.gradle.kts", "../build.sbt")
_BUILDS = ("../package.json", "../pubspec.yaml", "../CMakeLists.txt", "../foundry.toml", *_JAVA_BUILDS)
_MANIFESTS = {
    "vendor": ("../composer.json", "../go.mod", "../Gemfile", "../Cargo.toml", "autoload.php", "modules.txt"),
    "coverage": ("lcov.info", "coverage-final.json", "clover.xml", "index.html"),
    "target": ("../Cargo.toml", "../dbt_project.yml", *_JAVA_BUILDS),
    "pods": ("../Podfile",),
    "obj": ("project.assets.json",),
    "build": _BUILDS,
    "out": _BUILDS,
}
_PACKAGE_FILES = ("package.json", "LICENSE", "LICENSE.md", "LICENSE.txt")
# The files that show a folder such as `docs/` to be a package, a service or a site.
_ENTRY_FILES = word_set("package.json pyproject.toml setup.py requirements.txt __init__.py Dockerfile index.html")
_ASSET_FOLDERS = word_set("public static assets wwwroot www js javascripts")
# A library's licence banner, or what a compiler or a bundler leaves in its output.
_FOREIGN_MARK = re.compile(
    r"/\*!|@preserve|(?i:@license|\bMIT\b|licensed under)|sourceMappingURL=|__esModule|__webpack"
)

_SURE_TEST_NAME = re.compile(
    r"\.(?:test|spec|e2e|cy|stories|\w+-spec)\.\w+$|_test\.go$|^conftest\.py$|^(?:jest|vitest)[.-]|^test[.-]setup"
)
# Test cases, and the imports and assertions of test frameworks.
_TEST_MARKS = (
    r"""^[ \t]*(?:describe|it|test|suite|context)(?:\.\w+)*\(\s*["'`\[]""",
    r"^[ \t]*(?:(?:before|after)(?:Each|All)|(?:jest|vi|cy)\.\w+|Deno\.test)\(",
    r"""["'](?:vitest|@jest/|node:test|bun:test|@playwright/|@testing-library/|@storybook/|supertest|chai["'])""",
    r"^(?:(?:async )?def test|class Test\w*:|(?:import|from) (?:pytest|unittest|django\.test)\b)",
    r"@\w*Test\b|#\[(?:\w+::)?test|\[(?:Fact|Theory|Test(?:Case|Method)?)[](]|\b(?:RSpec|Assert)\.|\bassert[A-Z]\w+\(",
    r"\b(?:org\.junit|Xunit|NUnit|PHPUnit|flutter_test)\b|(?:\(|extends |< )[\w.:]{0,40}TestCase\b",
)
# Helpers of tests export things too, so only an importer makes these product code.
_SUPPORT_NAME = re.compile(r"(?i)^test|mock|fixture|util|helper|setup|base|abstract")
_ORDINARY_WORDS = word_set("test tests spec")
_FEATURE_FOLDERS = word_set("app pages api routes features modules components domain services controllers views")
_ROUTE_FILE = re.compile(r"(?:^|/)(?:app/.*/(?:page|route|layout)|routes/.*/\+[\w.]+|pages/api/.*)\.\w+$")
_CLASS_LANGUAGES = word_set("java kotlin csharp php")
_SHADCN_MARK = re.compile(r"radix-ui|class-variance-authority|data-slot=|\bcn\(|@/components/ui/")


def settle_roles(change: Change) -> None:
    """Correct the kind and the role of each file whose name misleads, and mark what moved into the code as new."""
    files = [file for file in change.files if not change.classifier.is_configured(file.path)]
    for file in change.files:
        if file.role == "sketch" and change.classifier.is_configured(file.path):
            file.proven_role = "test" if file.kind == "test" else "product"
    _claim_own_code(change, files)
    _claim_packages(change, files)
    _claim_imported_code(change, files)
    _disown_check_scripts(change, files)
    _disown_published_crates(change, files)
    _disown_derived_files(change, files)
    for file in files:
        if file.role == "scaffold" and is_shadcn_component(file.path) and not _SHADCN_MARK.search(_text(file)):
            file.proven_role = "product"
    for file in change.files:
        if _moved_into_code(change, file):
            file.mark_as_new()


def _text(file: FileChange) -> str:
    return file.after or file.before


def _claim_own_code(change: Change, files: list[FileChange]) -> None:
    """Take code in a folder such as `server/vendor/` for the project's own, unless something shows that it is not."""
    manifests: dict[str, list[str]] = {}
    for file in files:
        folder = file.kind == "foreign" and kinds.doubtful_output_folder(file.path)
        if not folder or not kinds.is_code(file.path) or _looks_foreign(file):
            continue
        if _imports_from_outside(file, folder):
            file.kind = kinds.own_kind(file.path)
        elif _may_be_own_folder(folder) or folder.lower() == "vendor":
            manifests[file.path] = _manifest_paths(file.path, folder)
    wanted = sorted({path for paths in manifests.values() for path in paths})
    contents = dict(zip(wanted, change.after.read_many(wanted), strict=True))
    for file in files:
        if file.path not in manifests or any(contents[path] is not None for path in manifests[file.path]):
            continue
        if file.path.lower().startswith("vendor/"):
            # At the root it is more likely a copy. Nothing shows that, so what would block is a red flag.
            file.seems_generated = True
        else:
            file.kind = kinds.own_kind(file.path)


def _claim_packages(change: Change, files: list[FileChange]) -> None:
    """Take a sketch for what its name says, where its folder turns out to be a package, a service or a site."""
    is_package: dict[str, bool] = {}
    for file in files:
        folder = file.role == "sketch" and sketch_folder(file.path)
        if not folder:
            continue
        if folder not in is_package:
            entries = change.after.read_many([f"{folder}/{name}" for name in _ENTRY_FILES])
            is_package[folder] = any(entry is not None for entry in entries)
        if is_package[folder]:
            file.proven_role = role_of(file.path.removeprefix(f"{folder}/"), file.kind)


def _disown_check_scripts(change: Change, files: list[FileChange]) -> None:
    """Take a file such as `db/policy-check.ts` for a script, where the root's `package.json` runs it."""
    for file in files:
        if file.role != "product" or not posixpath.splitext(file.path)[0].endswith("-check"):
            continue
        if f" {file.path}".encode() in (change.after.read("package.json") or b""):
            file.proven_role = "script"


def _disown_published_crates(change: Change, files: list[FileChange]) -> None:
    """Take Rust code for vendored where its crate holds the file that `cargo package` writes."""
    is_published: dict[str, bool] = {}
    for file in files:
        crate, separator, _ = file.path.rpartition("/src/")
        if file.kind != "source" or file.language != "rust" or not separator:
            continue
        if crate not in is_published:
            is_published[crate] = change.after.read(f"{crate}/.cargo_vcs_info.json") is not None
        if is_published[crate]:
            file.kind = "foreign"
            file.proven_role = "vendored"
            # Anyone can add that file, so what would block is still a red flag.
            file.seems_generated = True


def _disown_derived_files(change: Change, files: list[FileChange]) -> None:
    """Mark the compiled scripts and the copies. The rules on one file still read a compiled script."""
    for file in files:
        if file.role != "product":
            continue
        role = derived_role(file.path, lambda path: change.after.read(path) is not None)
        # A script that goes while TypeScript of its name stays may have been rewritten in TypeScript.
        is_rewritten = role == "generated" and file.status == "deleted"
        if role and not is_rewritten:
            file.proven_role = role


def _looks_foreign(file: FileChange) -> bool:
    text = _text(file)
    return kinds.looks_generated(file.path, text) or bool(_FOREIGN_MARK.search(text[:1000] + text[-300:]))


def _imports_from_outside(file: FileChange, folder: str) -> bool:
    """Tell whether the file imports the project's code by a relative path, as a copied library never does."""
    paths = imported_paths(file.path, _text(file))
    return any(path.startswith("/") and not reaches(path, folder) and not path.endswith(".json") for path in paths)


def _may_be_own_folder(folder: str) -> bool:
    """Tell whether a folder such as `vendor/` may hold own code. At the root and among a site's assets it does not."""
    *parents, name = folder.lower().split("/")
    return bool(parents) and name in _MANIFESTS and _ASSET_FOLDERS.isdisjoint(parents)


def _manifest_paths(path: str, folder: str) -> list[str]:
    names = list(_MANIFESTS[posixpath.basename(folder).lower()])
    package = path.removeprefix(f"{folder}/").rpartition("/")[0].partition("/")[0]
    names += [posixpath.join(package, name) for name in _PACKAGE_FILES]
    return [posixpath.normpath(f"{folder}/{name}") for name in names]


def _claim_imported_code(change: Change, files: list[FileChange]) -> None:
    """Take a test, a script or a sketch for product code, where it plainly is or product code imports it."""
    doubtful = []
    for file in files:
        if not _has_doubtful_name(file):
            continue
        if _is_plainly_product(file):
            _make_product(file)
        else:
            doubtful.append(file)
    if not doubtful:
        return
    # The change often holds the importer, which saves the search.
    changed = [(file.path, file.after) for file in change.files if file.role == "product"]
    doubtful = _promote_imported(doubtful, changed)
    if doubtful:
        lines = lines_with(change.after, {_import_target(file) for file in doubtful})
        _promote_imported(doubtful, [(path, line) for path, line in lines if change.classifier.role(path) == "product"])


def _has_doubtful_name(file: FileChange) -> bool:
    if file.role == "sketch":
        return file.kind == "source" and file.status != "deleted"
    if file.role == "script":
        return file.status != "deleted" and not is_surely_script(file.path)
    if file.role != "test" or not kinds.is_code(file.path) or file.language == "bash":
        return False
    if _SURE_TEST_NAME.search(posixpath.basename(file.path).lower()):
        return False
    folder = kinds.enclosing_test_folder(file.path)
    if folder and not _may_be_feature(folder):
        return False
    # The old text counts too, so that taking the tests out of a file is seen as that.
    return bool(_text(file).strip()) and not _holds_tests(file.after) and not _holds_tests(file.before)


def _holds_tests(text: str) -> bool:
    return any(re.search(mark, text, re.MULTILINE) for mark in _TEST_MARKS)


def _may_be_feature(folder: str) -> bool:
    """Tell whether a folder such as `features/tests/` may be about the tests that the product's users take."""
    *parents, name = folder.lower().split("/")
    if kinds.enclosing_test_folder(folder):
        return False
    return name in _ORDINARY_WORDS and not _FEATURE_FOLDERS.isdisjoint(parents)


def _is_plainly_product(file: FileChange) -> bool:
    """Tell whether a file with a test's name and no test in it is a route, a class or a module that exports."""
    if file.kind != "test" or file.partial:
        return False
    if _ROUTE_FILE.search(file.path):
        return True
    if kinds.enclosing_test_folder(file.path) or _SUPPORT_NAME.search(posixpath.basename(file.path)):
        return False
    return file.language in _CLASS_LANGUAGES or bool(re.search(r"(?m)^(?:export |module\.exports)", _text(file)))


def _import_target(file: FileChange) -> str:
    """Return the file's folder of sketches or tests, if it has one, since the files in it import each other."""
    folder = sketch_folder(file.path) if file.role == "sketch" else kinds.enclosing_test_folder(file.path)
    return folder or posixpath.splitext(file.path)[0]


def _promote_imported(doubtful: list[FileChange], product_texts: list[tuple[str, str]]) -> list[FileChange]:
    """Make product code of the files that these texts import, and return the others."""
    targets = {_import_target(file) for file in doubtful}
    reached: set[str] = set()
    for path, text in product_texts:
        if ".config." in path:
            continue  # A test runner's configuration imports its helpers.
        named = [target for target in targets - reached if posixpath.basename(target) in text]
        if not named:
            continue
        for imported in imported_paths(path, text):
            reached.update(target for target in named if reaches(imported, target))
    others = []
    for file in doubtful:
        if _import_target(file) in reached:
            _make_product(file)
        else:
            others.append(file)
    return others


def _make_product(file: FileChange) -> None:
    file.kind = "source"
    file.proven_role = "mock" if role_of(file.path, "source") == "mock" else "product"


def _moved_into_code(change: Change, file: FileChange) -> bool:
    """Tell whether a renamed file comes under rules that did not read it where it was."""
    if file.old_path is None or file.kind not in kinds.CODE_KINDS:
        return False
    if change.classifier.role(file.old_path) == "sketch":
        return change.classifier.role(file.path) != "sketch"
    old_kind = change.classifier.kind(file.old_path)
    if old_kind in (file.kind, change.classifier.kind(file.path)):
        return False
    return file.kind == "source" or old_kind not in kinds.CODE_KINDS
