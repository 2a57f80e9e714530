"""The kind of a file, which decides the rules that read it, as its path gives it."""

import functools
import re
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import PATHS_REMEMBERED, language_of, suffix_of
from leadtech_bmad_mcp.change.roles import Role, role_of
from leadtech_bmad_mcp.project.config import Config
from leadtech_bmad_mcp.project.project import Project
from leadtech_bmad_mcp.project.text import word_set

Kind = Literal["source", "test", "config", "docs", "artefact", "tooling", "foreign", "opaque"]
"""`foreign` is vendored, generated, minified or a lock file. `opaque` is never read: binaries, links, dependencies."""
CODE_KINDS: tuple[Kind, ...] = ("source", "test", "config")

BINARY_SUFFIXES = word_set(
    "png jpg jpeg gif webp avif ico icns bmp tiff heic psd pdf zip gz tgz bz2 xz zst 7z rar tar jar war whl nupkg "
    "woff woff2 ttf otf eot mp3 mp4 m4a mov avi webm wav ogg flac exe dll so dylib a o pdb class pyc wasm node "
    "sqlite sqlite3 db parquet pkl npy onnx doc docx xls xlsx ppt pptx glb apk aab ipa"
)
_DEPENDENCY_FOLDERS = word_set("node_modules site-packages bower_components .venv __pycache__")
_TOOLING_FOLDERS = word_set(
    "_bmad .bmad .claude .agents .agent .codex .cursor .windsurf .gemini .opencode .roo .kiro .kilocode .trae .qwen "
    ".cline .clinerules .augment .crush .iflow .rovodev .serena .specify .junie .continue"
)
_TOOLING_PREFIXES = (
    *(f".github/{folder}/" for folder in ("agents", "chatmodes", "prompts", "skills", "instructions")),
    *(f"bmad/{folder}/" for folder in ("core", "bmm", "bmb", "cis", "_cfg", "docs")),
    "web-bundles/",
    ".bmad-",
)
_FOREIGN_FOLDERS = word_set(
    "third_party third-party vendored generated __generated__ __snapshots__ .next .nuxt .output .svelte-kit .turbo "
    ".angular .expo .yarn .vercel .cache .gradle playwright-report htmlcov lcov-report storybook-static "
    "cdk.out .obsidian .idea .build .serverless"
)
# Also ordinary words: `src/pages/vendor/` and `app/build/` hold a project's own code.
_OUTPUT_FOLDERS = word_set("dist build out coverage target vendor obj pods test-results")
# The output of a build with several targets.
_TARGET_FOLDERS = word_set(
    "dist-electron dist_electron dist-ssr dist-server dist-client dist-web dist-esm dist-cjs dist-types dev-dist"
)
_BUILT_SUFFIXES = word_set("js mjs cjs css d.ts")
_CODE_FOLDERS = word_set(
    "src app pages components features modules routes lib services api scripts tools tests test internal cmd pkg"
)
_LOCK_FILES = word_set("package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum packages.lock.json next-env.d.ts")
_GENERATED_NAME = re.compile(
    r"[.-]min\.(?:m?js|css)$|\.(?:lock|lockb|map|snap|tsbuildinfo|log)$|\.(?:bundle|generated|gen|g|pb|designer)\.\w+$"
    r"|_pb2(?:_grpc)?\.pyi?$|modelsnapshot\.cs$|_snapshot\.json$|^workbox-\w+\.js$|^mockserviceworker\.js$"
)
_COVERAGE_PAGE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte)\.html$")
_TEST_FOLDERS = word_set("test tests __tests__ __mocks__ __fixtures__ e2e cypress playwright spec testdata test-utils")
_TEST_NAME = re.compile(
    r"[._-](?:test|spec|e2e|cy|stories|mock|fixture)s?\.\w+$|^tests?[_.-]|^conftest\.py$|^(?:jest|vitest)[.-]setup\."
)
_TEST_CLASS_ENDINGS = ("Test.java", "Tests.java", "IT.java", "Test.kt", "Test.cs", "Tests.cs", "Test.php")
_CONFIG_LANGUAGES = word_set("json yaml toml ini xml dotenv dockerfile")
_DOC_SUFFIXES = word_set("md markdown mdx mdc rst txt adoc csv tsv svg patch diff")
# Code in a language that no built-in rule names.
_OTHER_CODE_SUFFIXES = word_set(
    "astro cshtml razor m mm pl r erl clj fs vb groovy jl ml less sass erb twig hbs ejs bat"
)
# A large project keeps a folder of stories for each module, and BMAD's configuration names at most one.
_STORY_OF_A_MODULE = re.compile(r"docs/.+/stories/.+\.md$")
_CONFIGURED_KINDS: dict[str, Kind] = {"ignore": "foreign", "artefacts": "artefact", "tests": "test", "source": "source"}


class Classifier(Struct, frozen=True):
    artefact_folders: tuple[str, ...] = ()
    path_regexes: dict[str, str] = {}
    story: str | None = None
    """The story of the call is an artefact wherever it is kept."""

    @classmethod
    def of(cls, project: Project, config: Config, story: str | None = None) -> "Classifier":
        return cls(tuple(f"{folder}/" for folder in project.bmad.artefact_folders), config.path_regexes, story)

    def kind(self, path: str) -> Kind:
        if self.is_artefact(path):
            return "artefact"
        default = _default_kind(path)
        if default == "opaque":
            return default
        for key, kind in _CONFIGURED_KINDS.items():
            if key in self.path_regexes and re.search(self.path_regexes[key], path):
                return kind
        return default

    def role(self, path: str) -> Role:
        """Return the role that the path alone gives. A changed file has `FileChange.role`, which weighs evidence."""
        return role_of(path, self.kind(path))

    def holds_own_code(self, prefix: str) -> bool:
        """Whether code in this folder would be the project's, and not vendored, installed or ignored."""
        return self.kind(f"{prefix}main.py") in ("source", "test")

    def is_configured(self, path: str) -> bool:
        """Tell whether the project's configuration gives this path its kind, which no evidence then changes."""
        return any(re.search(self.path_regexes[key], path) for key in _CONFIGURED_KINDS if key in self.path_regexes)

    def is_artefact(self, path: str) -> bool:
        """Tell whether a file is one of BMAD's documents, such as a story or a QA gate."""
        if path == ".director-mode-state.json" or "_bmad-output/" in path or _STORY_OF_A_MODULE.match(path):
            return True
        if path != self.story and not path.startswith(self.artefact_folders):
            return False
        # BMAD's configuration, or a call, could name the project's own code.
        return suffix_of(path) in (*_DOC_SUFFIXES, "html") or path.startswith("docs/") or not is_code(path)


@functools.lru_cache(maxsize=PATHS_REMEMBERED)
def _default_kind(path: str) -> Kind:
    """Return the kind that a path has where no configuration names it."""
    *folders, name = path.lower().split("/")
    if suffix_of(name) in BINARY_SUFFIXES or not _DEPENDENCY_FOLDERS.isdisjoint(folders):
        return "opaque"
    if path.startswith((".leadtech/", *_TOOLING_PREFIXES)) or not _TOOLING_FOLDERS.isdisjoint(folders):
        return "tooling"
    if _is_surely_foreign(folders, name) or output_folder(path):
        return "foreign"
    return own_kind(path)


def own_kind(path: str) -> Kind:
    """Return the kind of a file that is known to be the project's own."""
    name = path.rpartition("/")[2].lower()
    if suffix_of(name) in _DOC_SUFFIXES and not name.startswith(("requirements", "cmakelists")):
        return "docs"
    if enclosing_test_folder(path) or has_test_name(path):
        return "test"
    return "source" if is_code(name) else "config"


def is_code(path: str) -> bool:
    language = language_of(path)
    if language is None:
        return suffix_of(path) in _OTHER_CODE_SUFFIXES
    return language not in _CONFIG_LANGUAGES


def is_bookkeeping(path: str, kind: Kind) -> bool:
    """Tell whether a file cannot be a story's work: a stray file, an agent's prompt, or a file of BMAD's or ours."""
    if role_of(path, kind) in ("stray", "artefact"):
        return True
    if kind == "tooling":
        return "bmad" in path.lower() or path.startswith(".leadtech/") or suffix_of(path) in _DOC_SUFFIXES
    return False


def is_readable(path: str, kind: Kind) -> bool:
    return kind != "opaque" and suffix_of(path) not in BINARY_SUFFIXES


def looks_generated(path: str, text: str) -> bool:
    """Tell whether a text has a generator's banner or a minifier's long lines."""
    if re.search(r"(?m)^\W{1,8}(?:@generated\b|Code generated .* DO NOT EDIT|<auto-generated)", text[:500]):
        return True
    if suffix_of(path) not in _BUILT_SUFFIXES:
        return False
    if re.match(r"(?i)/[/*].*generated\b.*\bdo not edit", text[:500]):
        return True
    return len(text) > max(5000, 1000 * text.count("\n"))


def _is_surely_foreign(folders: list[str], name: str) -> bool:
    if name in _LOCK_FILES or _GENERATED_NAME.search(name) or not _FOREIGN_FOLDERS.isdisjoint(folders):
        return True
    if "coverage" in folders and _COVERAGE_PAGE.search(name):
        return True
    is_built = suffix_of(name) in _BUILT_SUFFIXES or name.endswith(".d.ts")
    return is_built and ("dist" in folders or not _TARGET_FOLDERS.isdisjoint(folders))


def doubtful_output_folder(path: str) -> str | None:
    """Return the folder whose name is the only reason to take the file for foreign, if there is one."""
    *folders, name = path.lower().split("/")
    return None if _is_surely_foreign(folders, name) else output_folder(path)


def output_folder(path: str) -> str | None:
    """Return the folder above the file that is named as a build's output or a package manager's store is."""
    *folders, name = path.lower().split("/")
    if _OUTPUT_FOLDERS.isdisjoint(folders):
        return None
    is_never_built = name.endswith((".ts", ".tsx", ".py")) and not name.endswith(".d.ts")
    for depth, folder in enumerate(folders):
        if folder in _CODE_FOLDERS:
            break
        is_package_name = depth > 0 and folders[depth - 1] in ("apps", "packages", "libs")
        if folder in _OUTPUT_FOLDERS and not is_package_name and not (depth > 0 and is_never_built):
            return "/".join(path.split("/")[: depth + 1])
    return None


def enclosing_test_folder(path: str) -> str | None:
    """Return the innermost folder above the file that is named as a folder of tests is."""
    folder = path.rpartition("/")[0]
    while folder:
        parent, _, name = folder.rpartition("/")
        name = name.lower()
        if name in _TEST_FOLDERS or name.endswith((".tests", ".test", "-e2e", "-tests")):
            return folder
        folder = parent
    return None


def has_test_name(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.endswith(_TEST_CLASS_ENDINGS) or bool(_TEST_NAME.search(name.lower()))
