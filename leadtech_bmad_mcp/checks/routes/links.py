"""A link or a redirect to a page that does not exist."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from string import digits

from leadtech_bmad_mcp.checks.between_files import Fault, new_faults
from leadtech_bmad_mcp.checks.reach.stories import Stories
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
from leadtech_bmad_mcp.rulebook.subjects import Patch

_PLAN = re.compile(r"(?i)(?:^|/)(?:epics?|prd)\b")
_MISSPELT = 0.8
_ENDS_WITH_ID = re.compile(r"\w/\{(?:id|\w+Id|\w+_id)\}$")
_NEAR_A_PAGE = "near a page"


def links_to_no_page(
    patch: Patch, mapped: MappedChange, linking: list[str], tables: list[str], gone_paths: list[str]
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
        placed = _at_its_constant(mapped, replace(hit, note=_may_be_planned(patch, mapped, hit)))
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
        pages = [page for other in sites.all for page in other.pages_for(url)]
        if url.startswith("/api/") or site.may_serve_otherwise(url):
            continue
        if pages:
            if not _has_own_page(pages, url):
                yield from _taken_for_id(codebase, link, pages[0])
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
    if near is None:
        return Fault(link.address.url, link.line, detail)
    return Fault(link.address.url, link.line, f"{detail}; there is one at `{near.url}`", kind=_NEAR_A_PAGE)


def _has_own_page(pages: list[Page], url: str) -> bool:
    """Tell whether a page that fits the URL is meant for it. `/orders/import` fits `/orders/{id}` only by chance."""
    ends_with_word = re.search(r"/[a-z]+(?:-[a-z]+)*$", url)
    return any(not (ends_with_word and _ENDS_WITH_ID.search(page.url)) for page in pages)


def _taken_for_id(codebase: Codebase, link: Request, page: Page) -> Iterator[Fault]:
    """The link is sound if some code compares a value with the word, or has it as a record's id."""
    url = link.address.url
    word = url.rpartition("/")[2]
    known = re.compile(rf"""(?:= |case |(?i:id|slug)["']?: )["']{word}["']""")
    paths = [path for path in codebase.files_with(word) if codebase.role(path) != "test"]
    if not any(known.search(codebase.text(path) or "") for path in paths):
        detail = f"the link to `{link.address.title}` has no page of its own; `{page.url}` takes `{word}` for an id"
        yield Fault(url, link.line, detail)


def _near_page(pages: list[Page], url: str) -> Page | None:
    """A page that the link misses by a prefix, by its id, or by a letter or two."""
    for page in pages:
        if not page.is_handler and shape_of(page.url) == url_of(url, HOLE):
            return page
        if page.url.startswith("/api/") or page.url.endswith("}") != url.endswith("}"):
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


def _may_be_planned(patch: Patch, mapped: MappedChange, hit: Hit) -> bool:
    """Screens link ahead to the pages of later work. A link that misses a page, or loses one, is a fault now."""
    assert hit.path is not None
    site = mapped.after.view(Sites).site_of(hit.path)
    if site is None:
        had_page = bool(mapped.before.view(RouteTables).pages_for(hit.text))
    else:
        had_page = any(_has_own_page(old.pages_for(hit.text), hit.text) for old in mapped.before.view(Sites).all)
    if had_page or hit.kind == _NEAR_A_PAGE:
        return False
    # A handler puts its links in mails and redirects, which nobody tries on a screen.
    page = site.page_at(hit.path) if site else None
    if page and page.is_handler:
        return False
    # In a grown project a change is a step in building screens, unless it ends a story.
    if not Stories(patch).is_all_due:
        return True
    return _has_stories_to_come(mapped.after)


def _has_stories_to_come(codebase: Codebase) -> bool:
    from leadtech_bmad_mcp.story.sprint import SPRINT_FILE, read_sprint_status

    documents = [path for path in codebase.paths if path.endswith((".md", SPRINT_FILE))]
    documents = [path for path in documents if codebase.role(path) != "tooling"]
    sprints = [read_sprint_status(codebase.text(path) or "") for path in documents if path.endswith(SPRINT_FILE)]
    if sprints:
        return any(entry.value.strip() == "backlog" for entries in sprints for entry in entries.values())
    return any(_PLAN.search(path) for path in documents)
