"""The contracts that a project's server and clients share: a package that both import, or an API's document."""

import posixpath
import re
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from msgspec import Struct

from leadtech_bmad_mcp.change.languages import COMPONENT_ENDINGS
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.modules.reader import ecosystem_of
from leadtech_bmad_mcp.codebase.packages import Packages
from leadtech_bmad_mcp.project.text import word_set

if TYPE_CHECKING:
    from leadtech_bmad_mcp.codebase.routes.view import Routes

_PACKAGE_PARENTS = ("packages", "libs")
_TOP_FOLDERS = ("shared", "contracts")
_SHARED_NAME = re.compile(
    r"(?i)(?:[\w.]+[-_.])?(?:shared|common|contracts?|types|schemas?|dtos?)(?:[-_.](?:types|contracts|schemas))?"
)
_SERVER_FOLDERS = word_set("api server backend back functions")
_CLIENT_FOLDERS = word_set("web client frontend front mobile")
_SERVER_LIBRARIES = word_set(
    "express fastify hono koa elysia @nestjs/core @nestjs/common @apollo/server graphql-yoga @trpc/server fastapi flask"
)
_CLIENT_LIBRARIES = word_set("react vue svelte @angular/core react-native expo")
_STORAGE_LIBRARIES = word_set("@prisma/client prisma drizzle-orm typeorm mongoose")
_SHAPE_WORDS = ("export interface", "export type", "export enum", "export class", "export z", "class BaseModel")
SHAPE = re.compile(r"(?m)^export (?:interface|type|enum|class) \w|= z\.\w|^class \w+\(BaseModel\)")
_DOCUMENT_ENDINGS = (".json", ".yaml", ".yml", ".graphql", ".gql")
_API_DOCUMENT = re.compile(
    r"""(?m)(?:^|")(?:openapi|swagger)["']?\s*:\s*["']?[23]\.|^(?:extend )?type (?:Query|Mutation)\b"""
)
# FastAPI's own error schema, NestJS's names for operations, and the banner of its GraphQL schema.
_GENERATED_BY_A_SERVER = re.compile(r"HTTPValidationError|operationId\W+\w+Controller_|AUTOMATICALLY GENERATED")
_SERVER_CODE = re.compile(
    r"""["'](?:express|fastify|hono|koa|elysia|@nestjs/\w+|next/server|node:https?|use server)["']"""
    r"""|\b(?:from|import) (?:fastapi|flask|django)\b|\b(?:Deno|Bun)\.serve\(|springframework|AspNetCore|"net/http\""""
    r"""|\b(?:app|router)\.(?:get|post|put|patch|delete)\(\s*["']/|\bfunction (?:GET|POST|PUT|PATCH|DELETE)\("""
)
# A project of this size has taken its shape, even if its server is a hosted service or one that we do not know.
_FILES_OF_A_BUILT_PROJECT = 20
# Not every route has a payload, so it is enough that a package or a document serves this share of them.
_SHARE_OF_ROUTES = 1 / 4
_DOCUMENTED_PATH = re.compile(r"""(?m)(?:^\s+|["'])(/[^\s"']*)["']?\s*:(?:\s|\{)""")
_PAYLOAD_FILE = re.compile(r"(?i)dto|schema|validat|types")


class Contract(Struct, frozen=True):
    path: str
    """The folder of a package, or the file of a document."""
    package_name: str | None = None

    def holds(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.path}/")


class Contracts:
    """Get it with `codebase.view(Contracts)`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._packages = codebase.view(Packages)

    @cached_property
    def shared(self) -> list[Contract]:
        """The packages, then the documents. Where the code cannot tell yet, a package counts by its name."""
        packages = []
        for candidate in self._candidates():
            is_presumed = not self.has_code_to_tell_by and in_shared_package(f"{candidate.path}/")
            if is_presumed or (self._is_shared(candidate) and self._holds_the_payloads(candidate)):
                packages.append(candidate)
        packages.sort(key=lambda package: not in_shared_package(f"{package.path}/"))
        documents = self._documents()
        if not self._describe_the_server(documents):
            documents = []
        return packages + [Contract(path) for path in documents]

    @cached_property
    def has_code_to_tell_by(self) -> bool:
        """Whether there is server code, or so much other code that the lack of contracts means something."""
        paths = []
        for path in self._codebase.paths:
            if self._codebase.role(path) == "product":
                paths.append(path)
            if len(paths) >= _FILES_OF_A_BUILT_PROJECT:
                return True
        return any(_SERVER_CODE.search(self._codebase.text(path) or "") for path in paths)

    def named(self, name: str) -> Contract:
        """Return the contract that a configuration means by a package's name or a path."""
        for package in self._packages.named(name, "npm"):
            return Contract(package.folder, name)
        path = posixpath.normpath(name)
        return next((package for package in self._candidates() if package.path == path), Contract(path))

    def _candidates(self) -> list[Contract]:
        """Return the workspace's packages that are no application, and the folders that are named as shared."""
        names: dict[str, str | None] = {}
        for folder in self._codebase.folders:
            if in_shared_package(f"{folder}/") and not in_shared_package(folder):
                names[folder] = None
        for package in self._packages.of("npm"):
            if not package.folder or package.manifest is None:
                continue
            libraries = package.manifest.dependencies & (_SERVER_LIBRARIES | _CLIENT_LIBRARIES | _STORAGE_LIBRARIES)
            if package.folder in names or not libraries:
                names[package.folder] = package.manifest.name
        return [Contract(folder, name) for folder, name in sorted(names.items())]

    def _is_shared(self, package: Contract) -> bool:
        """Tell whether the package declares shapes of data, and a server's file and a client's both import it."""
        own_files = filter(package.holds, self._codebase.files_with(*_SHAPE_WORDS))
        if not any(map(self._declares_a_shape, own_files)):
            return False
        holders = self._codebase.files_with(posixpath.basename(package.path), package.package_name or "")
        missing_sides = {"server", "client"}
        for path in holders:
            if package.holds(path) or not ecosystem_of(path) or self._codebase.role(path) != "product":
                continue
            side = self._side_of(path)
            if side in missing_sides and self._imports(path, package):
                missing_sides.remove(side)
            if not missing_sides:
                return True
        return False

    def _routes(self) -> "Routes":
        """A plain check imports this module, and has no need of the routes."""
        from leadtech_bmad_mcp.codebase.routes.view import Routes

        return self._codebase.view(Routes)

    def _holds_the_payloads(self, package: Contract) -> bool:
        """Tell whether the server's handlers take their payloads from the package, or are too few to tell by."""
        routes = self._routes()
        if not routes.show_habits:
            return True
        users = [path for path in routes.files if self._takes_payloads_from(path, package)]
        return len(users) >= _SHARE_OF_ROUTES * len(routes.files)

    def _takes_payloads_from(self, path: str, package: Contract) -> bool:
        """Tell whether a file of handlers imports the package, itself or through a file of its payloads."""
        imported = [link.target.file for link in self._codebase.view(Imports).links(path)]
        payload_files = [file for file in imported if file and _PAYLOAD_FILE.search(file)]
        return any(self._imports(file, package) for file in [path, *payload_files])

    def _declares_a_shape(self, path: str) -> bool:
        return bool(ecosystem_of(path) and SHAPE.search(self._codebase.text(path) or ""))

    def _side_of(self, path: str) -> str | None:
        """Return `server` or `client`, by the file's name, its package's libraries, its folders or its imports."""
        if path.endswith(COMPONENT_ENDINGS):
            return "client"
        if posixpath.basename(path).startswith(("route.", "+server.")) or "/pages/api/" in f"/{path}":
            return "server"
        nearest = self._packages.above(path, "npm")[:1]
        libraries = {name for package in nearest if package.manifest for name in package.manifest.dependencies}
        is_server = not libraries.isdisjoint(_SERVER_LIBRARIES)
        is_client = not libraries.isdisjoint(_CLIENT_LIBRARIES)
        if is_server != is_client and nearest[0].folder:
            return "server" if is_server else "client"
        for folder in path.split("/")[:-1]:
            last_word = re.split(r"[-_.]", folder)[-1]
            if last_word in _SERVER_FOLDERS:
                return "server"
            if last_word in _CLIENT_FOLDERS:
                return "client"
        specifiers = {link.statement.specifier for link in self._codebase.view(Imports).links(path)}
        return None if specifiers.isdisjoint(_SERVER_LIBRARIES) else "server"

    def _imports(self, path: str, package: Contract) -> bool:
        for link in self._codebase.view(Imports).links(path):
            if package.holds(link.target.file or ""):
                return True
            # Its entry may be a build's output, which git does not have.
            if package.package_name and f"{link.statement.specifier}/".startswith(f"{package.package_name}/"):
                return True
        return False

    def _describe_the_server(self, documents: list[str]) -> bool:
        """Tell whether the documents have kept up with the server's routes. One that lists no paths always counts."""
        texts = [self._codebase.text(path) or "" for path in documents]
        documented = {url for text in texts for url in _DOCUMENTED_PATH.findall(text)}
        if not documented:
            return True
        routes = self._routes()
        served = {route.url for route in routes.all}
        return not routes.show_habits or len(documented) >= _SHARE_OF_ROUTES * len(served)

    def _documents(self) -> list[str]:
        """Return the API's documents that are written first. One that the server generates follows any new route."""
        candidates = self._codebase.files_with("openapi paths", "swagger paths", "type Query", "type Mutation")
        documents = []
        for path in candidates:
            if not path.endswith(_DOCUMENT_ENDINGS) or self._codebase.role(path) in ("test", "mock"):
                continue
            text = self._codebase.text(path) or ""
            if _API_DOCUMENT.search(text) and not _GENERATED_BY_A_SERVER.search(text):
                documents.append(path)
        return documents


def in_shared_package(path: str) -> bool:
    """Tell whether one of the path's folders is named as a shared package is, such as `packages/types`."""
    folders = path.split("/")[:-1]
    if folders and folders[0] in _TOP_FOLDERS:
        return True
    return any(parent in _PACKAGE_PARENTS and _SHARED_NAME.fullmatch(name) for parent, name in pairwise(folders))
