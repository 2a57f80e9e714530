"""A link or a redirect to a page that does not exist."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from string import digits

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.routes.changes import product_scripts
from leadtech_bmad_mcp.codebase.codebase import Codebase
from leadtech_bmad_mcp.codebase.imports import Imports
from leadtech_bmad_mcp.codebase.routes.clients import Clients, Request
from leadtech_bmad_mcp.codebase.routes.route_tables import RouteTables, read_router_links
from leadtech_bmad_mcp.codebase.routes.sites import Page, Sites
from leadtech_bmad_mcp.codebase.routes.urls import HOLE, is_near, literals_of, segments_of, shape_of, url_of
from leadtech_bmad_mcp.codebase.routes.view import Routes
from leadtech_bmad_mcp.codebase.sides import MappedChange
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit

_PLAN = re.compile(r"(?i)(?:^|/)(?:epics?|prd)\b")
_MISSPELT = 0.8


def links_to_no_page(
    mapped: MappedChange, linking: list[str], tables: list[str], gone_paths: list[str]
) -> Iterator[Hit]:
    """`linking` may have new links, `tables` paths that their importers use, and `gone_paths` may have lost pages."""
    names = []
    for path in gone_paths:
        site = mapped.before.view(Sites).site_of(path)
        page = site.page_at(path) if site else None
        if page is not None:
            names += literals_of(page.url)[-1:]
        elif site is None and mapped.before.view(RouteTables).governs(path):
            kept = mapped.after.view(RouteTables).pages_in(path)
            for listed in set(mapped.before.view(RouteTables).pages_in(path)).difference(kept):
                names += literals_of(listed.url)[-1:]
    paths = [*linking, *mapped.after.files_with(*names)]
    for path in tables:
        paths += [link.path for link in mapped.after.view(Imports).importers(path)]
    scripts = product_scripts(mapped.after, paths)
    hits = {}
    for hit in new_faults(mapped, scripts, _dead_links_in):
        placed = _at_its_constant(mapped, replace(hit, note=_may_be_planned(mapped, hit)))
        hits[placed.path, placed.text] = placed
    yield from hits.values()


def _at_its_constant(mapped: MappedChange, hit: Hit) -> Hit:
    """A path that the change writes in one constant is one fault, however many links use it."""
    assert hit.path is not None
    fixed_start = re.escape(hit.text.partition("{")[0])
    written = re.compile(f"[\"'`]{fixed_start}[\"'`$]")
    if written.search(mapped.after.text(hit.path) or ""):
        return hit
    for link in mapped.after.view(Imports).links(hit.path):
        file = mapped.change.by_path.get(link.target.file or "")
        for number, line in enumerate(file.after.split("\n") if file else (), 1):
            if file and written.search(line) and file.touches(number, number):
                return replace(hit, path=file.path, line=number, excerpt=line)
    return hit


def _dead_links_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    sites = codebase.view(Sites)
    site = sites.site_of(path)
    if site is None:
        yield from _dead_router_links_in(codebase, path)
        return
    if all(page.is_handler for page in site.pages):
        return
    for link in codebase.view(Clients).links_in(path):
        url = link.address.url
        # Sites of one project may share a domain. What is under `/api` is no page.
        if any(other.pages_for(url) for other in sites.all) or url.startswith("/api/") or site.may_serve_otherwise(url):
            continue
        if any(route.takes("GET") and literals_of(route.url) for route in codebase.view(Routes).matching(url)):
            continue
        yield _dead_link(link, site.pages)


def _dead_router_links_in(codebase: Codebase, path: str) -> Iterator[Fault]:
    tables = codebase.view(RouteTables)
    if not tables.governs(path):
        return
    for link in codebase.view(Clients).links_in(path, read_router_links):
        if tables.pages and not tables.pages_for(link.address.url):
            yield _dead_link(link, tables.pages)


def _dead_link(link: Request, pages: list[Page]) -> Fault:
    detail = f"no page answers the link to `{link.address.title}`"
    near = _near_page(pages, link.address.url)
    if near is not None:
        detail += f"; there is one at `{near.url}`"
    return Fault(link.address.url, link.line, detail)


def _near_page(pages: list[Page], url: str) -> Page | None:
    """A page that the link misses by a prefix, by its id, or by a letter or two."""
    for page in pages:
        if not page.is_handler and shape_of(page.url) == url_of(url, HOLE):
            return page
        if page.is_handler or page.url.endswith("}") != url.endswith("}"):
            continue
        if _is_misspelt(shape_of(page.url), url) or (len(segments_of(url)) > 1 and is_near(page.url, url)):
            return page
    return None


def _is_misspelt(page_url: str, url: str) -> bool:
    page_segments, segments = segments_of(page_url), segments_of(url)
    if len(page_segments) != len(segments):
        return False
    differing = [pair for pair in zip(page_segments, segments, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    ours, theirs = differing[0]
    # `step-4` is the page after `step-3`.
    return ours.rstrip(digits) != theirs.rstrip(digits) and SequenceMatcher(None, ours, theirs).ratio() > _MISSPELT


def _may_be_planned(mapped: MappedChange, hit: Hit) -> bool:
    """Screens link ahead to the pages of later stories. A link that misses a page, or loses one, is a fault now."""
    assert hit.path is not None
    site = mapped.after.view(Sites).site_of(hit.path)
    if site is None:
        was_listed = mapped.before.view(RouteTables).pages_for(hit.text)
        is_near_one = _near_page(mapped.after.view(RouteTables).pages, hit.text)
        return not (was_listed or is_near_one) and _has_stories_to_come(mapped.after)
    if any(earlier.pages_for(hit.text) for earlier in mapped.before.view(Sites).all) or _near_page(
        site.pages, hit.text
    ):
        return False
    # A handler puts its links in mails and redirects, which nobody tries on a screen.
    page = site.page_at(hit.path)
    return not (page and page.is_handler) and _has_stories_to_come(mapped.after)


def _has_stories_to_come(codebase: Codebase) -> bool:
    from leadtech_bmad_mcp.story.sprint import SPRINT_FILE, read_sprint_status

    documents = [path for path in codebase.paths if path.endswith((".md", SPRINT_FILE))]
    documents = [path for path in documents if codebase.role(path) != "tooling"]
    sprints = [read_sprint_status(codebase.text(path) or "") for path in documents if path.endswith(SPRINT_FILE)]
    if sprints:
        return any(entry.value.strip() == "backlog" for entries in sprints for entry in entries.values())
    return any(_PLAN.search(path) for path in documents)
