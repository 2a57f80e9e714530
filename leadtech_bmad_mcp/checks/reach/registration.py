"""Code that is imported, and still cannot run because something was never registered or mounted."""

import posixpath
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
_CELERY_TASK = r"(?m)^@(?:\w+\.task|shared_task)\b"
_CELERY_MODULES = r"\b(?:include|imports)\s*=\s*[\[(]([^\])]*)"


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


def unincluded_tasks(patch: Patch) -> Iterator[Hit]:
    """A new module of Celery tasks that the worker does not load, while it is told to load the module's siblings."""
    added = [file for file in product_modules(patch.change) if file.status == "added" and file.language == "python"]
    for file in added:
        task = re.search(_CELERY_TASK, file.after)
        if task is None or patch.mapped is None:
            continue
        codebase = patch.mapped.after
        applications = [path for path in codebase.files_with("Celery") if _lists_a_sibling(codebase, path, file.path)]
        is_discovered = any(path.endswith(".py") for path in codebase.files_with("autodiscover_tasks"))
        if not applications or is_discovered:
            continue
        if file.path not in _loaded_by_workers(codebase, applications):
            detail = f"`{applications[0]}` lists the modules that the Celery worker loads, and `{file.path}` is not one"
            yield hit_in(file, line_number(file.after, task.start()), "include", detail)


def _listed_modules(codebase: Codebase, application: str) -> list[str]:
    """Return the files that Celery's `include` or `imports` names."""
    if not application.endswith(".py") or codebase.role(application) == "test":
        return []
    lists = " ".join(re.findall(_CELERY_MODULES, codebase.text(application) or ""))
    targets = [codebase.view(Imports).resolve(application, name) for name in re.findall(r"""["']([\w.]+)["']""", lists)]
    return [target.file for target in targets if target.file]


def _lists_a_sibling(codebase: Codebase, application: str, path: str) -> bool:
    return posixpath.dirname(path) in map(posixpath.dirname, _listed_modules(codebase, application))


def _loaded_by_workers(codebase: Codebase, applications: list[str]) -> set[str]:
    """Return the applications, the modules that they list, and all that these import as they load."""
    waiting = applications + [path for each in applications for path in _listed_modules(codebase, each)]
    loaded = set()
    while waiting:
        path = waiting.pop()
        if path in loaded or path not in codebase.paths:
            continue
        loaded.add(path)
        waiting.append(posixpath.join(posixpath.dirname(path), "__init__.py"))
        for link in codebase.view(Imports).links(path):
            # An application may import its tasks in a function that runs at the start.
            if link.target.file and (link.statement.timing == "load" or path in applications):
                waiting.append(link.target.file)
    return loaded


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
