"""Code that is imported, and still cannot run because something was never registered or mounted."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.reach.changes import hit_in, product_modules
from leadtech_bmad_mcp.checks.reach.stories import Stories
from leadtech_bmad_mcp.checks.reach.wiring import Wiring
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.reach.users import Users
from leadtech_bmad_mcp.project.text import line_number
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.subjects import Patch

# A package, a hook of it that throws unless it is under a provider, and the names that give it one.
_HOOKS = (
    ("next-auth/react", "useSession", ("SessionProvider",)),
    ("@tanstack/react-query", "useQuery", ("QueryClientProvider", "PersistQueryClientProvider", "QueryClient")),
    ("@tanstack/react-query", "useMutation", ("QueryClientProvider", "PersistQueryClientProvider", "QueryClient")),
    ("@apollo/client", "useQuery", ("ApolloProvider", "ApolloNextAppProvider", "ApolloClient")),
    ("react-redux", "useSelector", ("Provider",)),
)


def unincluded_urls(patch: Patch) -> Iterator[Hit]:
    """A new `urls.py` of Django that no other includes. Its name alone does not load it."""
    files = [file for file in product_modules(patch.change) if file.status == "added" and "urlpatterns" in file.after]
    if not files or patch.mapped is None:
        return
    from leadtech_bmad_mcp.codebase.routes.view import Routes

    for file in files:
        for router in patch.mapped.after.view(Routes).unmounted(file.path)[:1]:
            detail = f"nothing includes the `{router.name}` of `{file.path}`"
            yield hit_in(file, router.line, router.name, detail, Stories(patch).are_in_progress)


def unmounted_providers(patch: Patch) -> Iterator[Hit]:
    """The first use of a library's hook, in an application that mounts no provider for it."""
    for package, hook, providers in _HOOKS:
        files = [file for file in product_modules(patch.change) if package in file.after and hook in file.added_text]
        mapped = patch.mapped if files else None
        if mapped is None or _product_uses(mapped.after, providers) or _product_imports(mapped.before, package, hook):
            continue
        for file in files:
            call = re.search(rf"\b{hook}[(<]", file.after)
            if not call or not _imports(mapped.after, file.path, package, hook):
                continue
            if not Wiring(mapped.after, patch.change).is_public(file.path):
                line = line_number(file.after, call.start())
                yield hit_in(file, line, hook, f"`{hook}` needs a `{providers[0]}` above it, and nothing mounts one")
                break


def _product_uses(codebase: Codebase, names: tuple[str, ...]) -> bool:
    return any(codebase.role(path) != "test" for path in codebase.files_with(*names))


def _product_imports(codebase: Codebase, package: str, name: str) -> bool:
    paths = [path for path in codebase.files_with(f"{package} {name}") if codebase.role(path) != "test"]
    return any(_imports(codebase, path, package, name) for path in paths)


def _imports(codebase: Codebase, path: str, package: str, name: str) -> bool:
    """Tell whether a file imports this name of a package, and uses it."""
    module = codebase.view(Imports).module(path)
    for statement in module.imports if module else ():
        for binding in statement.bindings if statement.specifier == package else ():
            if binding.name == name and Users(codebase).count(path, binding.alias):
                return True
    return False
