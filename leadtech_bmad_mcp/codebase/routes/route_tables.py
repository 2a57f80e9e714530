"""The apps whose pages are listed in code, for React Router or Vue Router, and the links that those routers follow."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from leadtech_bmad_mcp.change.syntax import nodes_of
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.file_text import FileText
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.nodes import field_text, line_of, named_children, without_quotes
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.codebase.routes.calls import UrlUse
from leadtech_bmad_mcp.codebase.routes.routers import declared_url
from leadtech_bmad_mcp.codebase.routes.sites import Page
from leadtech_bmad_mcp.codebase.routes.urls import REST, may_lead_into, url_of
from leadtech_bmad_mcp.codebase.routes.values import Value
from leadtech_bmad_mcp.project.text import HTML_COMMENT

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_ROUTERS = {"react-router", "react-router-dom", "vue-router"}
# These make routes of files.
_ROUTE_MAKERS = re.compile(r"nuxt|@react-router/dev|@remix-run/.*|.*plugin-(?:pages|vue-router)|@generouted/.*")
_ROUTE_KEYS = {"element", "component", "components", "Component", "lazy", "loader", "children", "redirect"}
_NAVIGATES = re.compile(r"navigate|(?:this\.)?\$?router\.(?:push|replace)")
_LINK_TAG = re.compile(r"\w*Link|Navigate")
_TEMPLATE_LINK = re.compile(r"""(?:\sto="|\s:to="['`]|="\$?router\.(?:push|replace)\(['`])(/[\w/-]*)["'`?#]""")
_NOT_FOUND = re.compile(r"/?(?:\*|:\w+\(\.\*\)\*?)")


def read_route_table(file: FileText) -> list[list[Value]]:
    """Return the path of each route, after those of the routes around it."""
    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues

    values = JavaScriptValues(file.whole_tree())
    kinds = ["object", "jsx_element", "jsx_self_closing_element"] if _has_jsx(file) else ["object"]
    entries = []
    for node in nodes_of(values.tree, *kinds):
        own = _paths_of(node)
        around = [path for above in reversed(node.ancestors()) for path in _paths_of(above)[:1]] if own else []
        entries += [list(map(values.of, [*around, path])) for path in own]
    return entries


def _paths_of(node: "SgNode") -> list["SgNode"]:
    """Return the path and the aliases of a route's object or element."""
    if node.kind() == "object":
        members = {
            without_quotes(field_text(member, "key") or member.text()): member for member in named_children(node)
        }
        if "path" not in members or _ROUTE_KEYS.isdisjoint(members):
            return []
        paths = [members[key].field("value") or members[key] for key in ("path", "alias") if key in members]
        return [one for path in paths for one in (named_children(path) if path.kind() == "array" else [path])]
    tag = node.field("open_tag") if node.kind() == "jsx_element" else node
    if tag is None or node.kind() not in ("jsx_element", "jsx_self_closing_element"):
        return []
    return _attribute(tag, "path") if field_text(tag, "name").endswith("Route") else []


def _attribute(tag: "SgNode", name: str) -> list["SgNode"]:
    return [named_children(child)[-1] for child in named_children(tag) if child.text().startswith(f"{name}=")]


def _has_jsx(file: FileText) -> bool:
    return file.language in ("tsx", "javascript")


def read_router_links(file: FileText) -> list[UrlUse]:
    """Return the targets that the router resolves. An `href` goes to the server, which may have more pages."""
    from leadtech_bmad_mcp.codebase.routes.javascript_values import JavaScriptValues, arguments_of

    values = JavaScriptValues(file.whole_tree())
    targets = []
    for call in values.calls:
        if _NAVIGATES.fullmatch(values.callee(call)):
            targets += arguments_of(call)[:1]
    for tag in nodes_of(values.tree, "jsx_opening_element", "jsx_self_closing_element") if _has_jsx(file) else ():
        if _LINK_TAG.fullmatch(field_text(tag, "name")):
            targets += _attribute(tag, "to")
    links = [UrlUse(values.of(target), line_of(target)) for target in targets]
    if file.language == "vue":
        template = HTML_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), file.text)
        for number, line in enumerate(template.split("\n"), 1):
            links += [UrlUse(Value("text", url), number) for url in _TEMPLATE_LINK.findall(line)]
    return links


class RouteTables:
    """The pages of all such apps together, since one package may list those of another."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def governs(self, path: str) -> bool:
        """Tell whether a file belongs to an app whose router has only the routes that its code lists."""
        if ecosystem_of(path) != "npm":
            return False
        packages = self._codebase.view(Packages).above(path, "npm")
        declared = {name for package in packages if package.manifest for name in package.manifest.dependencies}
        return bool(declared & _ROUTERS) and not any(map(_ROUTE_MAKERS.fullmatch, declared))

    @cached_property
    def pages(self) -> list[Page]:
        paths = self._codebase.files_with(*(f"path {key}" for key in ("Route", *sorted(_ROUTE_KEYS))))
        paths = [path for path in paths if self._codebase.role(path) == "product"]
        return [page for path in paths if self.governs(path) for page in self.pages_in(path)]

    def pages_in(self, path: str) -> list[Page]:
        entries = self._codebase.facts(read_route_table, path)
        if entries is None:
            return [Page(url_of(REST), path, False, path)]
        urls = [self._url_of(entry, path) for entry in entries]
        return [Page(url, path, False, url) for url in urls if url]

    def pages_for(self, url: str) -> list[Page]:
        """Both routers ignore case by default."""
        return [page for page in self.pages if may_lead_into(url.lower(), page.url.lower())]

    def _url_of(self, entry: list[Value], path: str) -> str | None:
        """Return None for the route that shows "not found", and for one whose URL another route has."""
        # A table that begins with a relative path is nested in another.
        url = REST
        written = ""
        for part in entry:
            written = declared_url(self._codebase, part, path)
            url = written if written.startswith("/") else f"{url}/{written}"
        if not written:
            return None
        is_at_root = url_of(url) == url_of(REST)
        return None if is_at_root and _NOT_FOUND.fullmatch(written) else url_of(url)
