"""The apps whose files are their routes: Next.js, with either router, and Expo Router."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.codebase import Codebase, folders_above
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.nodes import field_text, without_quotes
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.routes.middleware import read_middleware
from leadtech_bmad_mcp.codebase.routes.model import ACTION, ANY_METHOD, HTTP_METHODS, Framework, Route, Step
from leadtech_bmad_mcp.codebase.routes.named_values import NamedValues
from leadtech_bmad_mcp.codebase.routes.urls import REST, may_match, shape_of, url_of
from leadtech_bmad_mcp.codebase.routes.values import OTHER, Value

_SCRIPTS = (".ts", ".js", ".mjs", ".mts", ".cjs")
_ROUTE_FILE = re.compile(r"(?:src/)?(app|pages)/(.+)\.(?:[jt]sx?|mdx?)")
_NEXT_FILE = re.compile(r"(?:^|/)(?:app/(?:.*/)?(?:page|route|layout)|pages/api/.*)\.[jt]sx?$")
_OTHER_FRAMEWORKS = ("express", "fastify", "hono", "@nestjs/core", "@angular/core", "vue", "astro", "vite")
# A last resort, which answers 404.
_NOT_FOUND = re.compile(r"(?i)\[\.\.\.(?:not[-_]?found|404|missing|unmatched)\]")
_LOCALE = re.compile(r"^/\{(?:locale|lang|lng|language)\}")
_LOCALE_NAME = re.compile(r"/(?:\{.*?\}|[a-z]{2}(?:-\w+)?)(?:/|$)")


class Page(Struct, frozen=True):
    """A file that answers for a URL."""

    url: str
    path: str
    is_handler: bool
    """It is an API route, and no screen."""
    address: str
    """Two files with one address cannot both be served."""

    def collides_with(self, other: "Page") -> bool:
        # A project's own `src/pages` is no router where the routes are beside `src`.
        is_same_tree = ("src" in self.path.split("/")) == ("src" in other.path.split("/"))
        return other.path != self.path and is_same_tree and shape_of(other.address) == shape_of(self.address)


def read_configured_urls(file: FileText) -> list[str]:
    """The URLs that the rewrites, redirects, locales and base path of `next.config` add."""
    urls = []
    for pair in nodes_of(file.whole_tree(), "pair"):
        key = without_quotes(field_text(pair, "key"))
        value = field_text(pair, "value")
        # The source of a header only says where the header is sent.
        if key == "source" and re.search(r"\bdestination\b", (pair.parent() or pair).text()):
            is_literal = value[0] in "\"'`" and "${" not in value
            urls.append(url_of(value[1:-1] if is_literal else REST))
        elif key in ("basePath", "i18n", "pageExtensions") and not re.search("mdx?", value):
            urls.append(url_of(REST))
    return urls


class Site:
    def __init__(self, codebase: Codebase, folder: str, framework: Framework) -> None:
        self._codebase = codebase
        self.folder = folder
        self.framework = framework

    @cached_property
    def pages(self) -> list[Page]:
        starts = tuple(posixpath.join(self.folder, name, "") for name in ("app", "src/app", "pages", "src/pages"))
        pages = map(self.page_at, sorted(path for path in self._codebase.paths if path.startswith(starts)))
        return [page for page in pages if page]

    def page_at(self, path: str) -> Page | None:
        found = _ROUTE_FILE.fullmatch(path.removeprefix(posixpath.join(self.folder, "")))
        if found is None or _NOT_FOUND.search(path):
            return None
        *folders, name = found[2].split("/")
        if self.framework == "expo":
            return _expo_page(path, folders, name) if found[1] == "app" else None
        if found[1] == "pages":
            url = url_of(*folders, "" if name == "index" else name)
            return None if name.startswith("_") else Page(url, path, folders[:1] == ["api"], url)
        if name not in ("page", "route") or any(folder.startswith("_") for folder in folders):
            return None
        # A page that intercepts another only stands in for it.
        if any(folder.startswith("(.") for folder in folders):
            return None
        url = url_of(*(folder for folder in folders if not folder.startswith(("(", "@"))))
        # A slot shares its URL by design.
        is_shared = any(folder.startswith("@") for folder in folders)
        return Page(url, path, name == "route", path if is_shared else url)

    def pages_for(self, url: str) -> list[Page]:
        """A link may leave out the locale, which the middleware adds."""
        has_locale = _LOCALE_NAME.match(url) is not None
        pages = []
        for page in self.pages:
            if may_match(_LOCALE.sub("", page.url), url) or (has_locale and may_match(page.url, url)):
                pages.append(page)
        return pages

    def may_serve_otherwise(self, url: str) -> bool:
        """Whether a rewrite, a redirect or a static file may answer for this URL."""
        if "." in url.rpartition("/")[2] or url.startswith(("/_", "/.")):
            return True
        if posixpath.join(self.folder, "public", url.strip("/")) in self._codebase.folders:
            return True
        for path in set(self.middleware_files).intersection(self._codebase.files_with("rewrite")):
            middleware = self._codebase.facts(read_middleware, path)
            if middleware is None or middleware.runs_for(url):
                return True
        return any(may_match(other, url) for other in self._other_urls)

    @cached_property
    def _other_urls(self) -> list[str]:
        # An Expo app's host sends every path to the app, which still needs a screen for it.
        if self.framework == "expo":
            return []
        urls = []
        for config in self._files("next.config"):
            configured = self._codebase.facts(read_configured_urls, config)
            urls += [REST] if configured is None else configured
        is_rewritten = set(self._files("vercel", (".json",))) & set(self._codebase.files_with("source destination"))
        # next-intl can give each page other names.
        if is_rewritten or self._codebase.files_with("pathnames defineRouting", "pathnames createMiddleware"):
            urls.append(REST)
        return urls

    @cached_property
    def middleware_files(self) -> list[str]:
        return [path for name in ("middleware", "src/middleware", "proxy", "src/proxy") for path in self._files(name)]

    def routes_in(self, page: Page) -> Iterator[Route]:
        path = page.path
        imports = self._codebase.view(Imports)
        exported = imports.exported_names(path)
        steps = tuple(self.middleware_for(page.url))
        names = [name for name in (*HTTP_METHODS, "default") if name in exported]
        for name in names:
            method = ANY_METHOD if name == "default" else name
            yield _exported_route(self._codebase, path, name, method, page.url, self, steps)
        module = imports.module(path)
        if module is None or module.has_unknown_exports or not names:
            yield Route(ANY_METHOD, page.url, path, 1, 1, self.framework, Step(OTHER, path, "own"), app=self.folder)

    def middleware_for(self, url: str) -> Iterator[Step]:
        definitions = self._codebase.view(NamedValues)
        for path in self.middleware_files:
            middleware = self._codebase.facts(read_middleware, path)
            if middleware is None or middleware.covers(url):
                exported = self._codebase.view(Imports).exported_names(path)
                for name in sorted(exported & {"middleware", "proxy", "default"}):
                    found = definitions.exported(path, name)
                    # What cannot be followed is a library's, as in `export { auth as middleware }`.
                    if found is None or found.value.kind == "other":
                        yield Step(Value("name", "auth"), path, "middleware")
                    else:
                        yield Step(found.value, found.path, "middleware")

    def _files(self, stem: str, endings: tuple[str, ...] = _SCRIPTS) -> list[str]:
        paths = [posixpath.join(self.folder, stem + ending) for ending in endings]
        return [path for path in paths if path in self._codebase.paths]


class Sites:
    """Get it with `codebase.view(Sites)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    @cached_property
    def all(self) -> list[Site]:
        sites: dict[str, Site] = {}
        for folder in sorted(self._codebase.folders):
            above, _, name = folder.rpartition("/")
            if name not in ("app", "pages") or not self._codebase.is_own(f"{folder}/page.tsx"):
                continue
            root = posixpath.dirname(above) if posixpath.basename(above) == "src" else above
            is_inside_site = any(f"/{folder}".startswith((f"/{known}/app/", f"/{known}/src/app/")) for known in sites)
            is_inside_site |= "" in sites and folder.startswith(("app/", "src/app/"))
            framework = None if root in sites or is_inside_site else self._framework(root, folder)
            if framework:
                sites[root] = Site(self._codebase, root, framework)
        return list(sites.values())

    def site_of(self, path: str) -> Site | None:
        """The app that a file belongs to. A package inside the app's folder is not part of it."""
        by_folder = {site.folder: site for site in self.all}
        for folder in folders_above(path):
            if folder in by_folder or "package.json" in self._codebase.folders.get(folder, ()):
                return by_folder.get(folder)
        return None

    def actions_in(self, path: str) -> Iterator[Route]:
        """The functions that a `use server` file exports."""
        module = self._codebase.view(Imports).module(path)
        if module is not None and "use server" in module.directives:
            declared = {one.name for one in module.declarations if one.kind in ("function", "variable")}
            for name, local_name in module.exports.items():
                if local_name in declared:
                    yield _exported_route(self._codebase, path, name, ACTION, "", self.site_of(path), ())

    def _framework(self, root: str, folder: str) -> Framework | None:
        """What makes routes of an `app` or `pages` folder, going by the files beside it and then by those in it."""
        folders = self._codebase.folders
        if any(name.startswith("next.config.") for name in folders[root]):
            return "next"
        if folder.endswith("app") and any(name.startswith("_layout.") for name in folders[folder]):
            return "expo"
        # The folder may be a package that is called `app`.
        if "package.json" in folders[folder] or f"{folder}/src/app" in folders:
            return None
        manifest = posixpath.join(root, "package.json")
        packages = self._codebase.view(Packages)
        declared = {name for name in ("next", *_OTHER_FRAMEWORKS) if packages.declares(manifest, name, "npm")}
        if "next" in declared and "package.json" in folders[root]:
            return "next"
        if declared and "next" not in declared:
            return None
        inside = (path for path in self._codebase.paths if path.startswith(f"{folder}/"))
        return "next" if any(_NEXT_FILE.search(path) for path in inside) else None


def _expo_page(path: str, folders: list[str], name: str) -> Page | None:
    stem = re.sub(r"\.\w+$", "", name)
    platform = name.removeprefix(stem)
    if stem.startswith(("_layout", "+")) or platform in (".test", ".spec", ".d"):
        return None
    parts = [*folders, "" if stem == "index" else stem.removesuffix("+api")]
    url = url_of(*(part for part in parts if not part.startswith("(")))
    # Groups and platforms may each have their own screen for a URL.
    return Page(url, path, stem.endswith("+api"), "/".join(filter(None, [*parts, platform])))


def _exported_route(
    codebase: Codebase, path: str, name: str, method: str, url: str, site: Site | None, steps: tuple[Step, ...]
) -> Route:
    found = codebase.view(NamedValues).exported(path, name)
    handler = Step(found.value, found.path, "own") if found else Step(OTHER, path, "own")
    module = codebase.view(Imports).module(path)
    assert module is not None
    places = [(one.line, one.last_line) for one in module.declarations if one.name == module.exports.get(name)]
    line, last_line = places[0] if places else (1, 1)
    framework = site.framework if site else "next"
    return Route(method, url, path, line, last_line, framework, handler, steps, name, site.folder if site else "")
