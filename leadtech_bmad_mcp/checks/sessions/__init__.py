"""Authentication sessions with no expiry.

Each site that stores a session or signs a token (`sites`) is asked four questions, and any of them can clear it:

1. Do its own fields (`payload`) set an expiry?
2. Is it for something else than signing in (`purpose`)?
3. Does its model, or the class that it calls or extends, give it one (`lookup`)?
4. Does anything in the project give such sessions a lifetime (`lookup`)? This is not asked where the fault is in view:
   a token that is signed here, an expiry that is deleted or set to nothing, or a column that the write leaves empty.

A site that is left blocks if it surely signs someone in and all its fields are in view. Otherwise it gets a note.
"""

from collections.abc import Iterator

from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.checks.sessions.deletions import lost_defaults, lost_fields, lost_signer_lifetime
from leadtech_bmad_mcp.checks.sessions.expiry import expiry_names, has_default_expiry, sets_expiry
from leadtech_bmad_mcp.checks.sessions.lookup import Lookup, only_migrates
from leadtech_bmad_mcp.checks.sessions.payload import Payload, payload_of
from leadtech_bmad_mcp.checks.sessions.purpose import Purpose, purpose_of
from leadtech_bmad_mcp.checks.sessions.sites import Site, find_sites
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words


def without_expiry(source: Source, words: Words) -> Iterator[Hit]:
    code = Code(source, words)
    lookup = Lookup(code)
    file = source.file
    is_deleted = bool(expiry_names(file.removed_text, code)) and not sets_expiry(file.added_text, code)
    for site in find_sites(code):
        hit = _hit(code, site, lookup, is_deleted)
        if hit:
            yield hit


def deleted_expiry(before: Source, after: Source, words: Words) -> Iterator[Hit]:
    old, new = Code(before, words), Code(after, words)
    yield from lost_defaults(old, new)
    yield from lost_signer_lifetime(old, new)
    if after.file.partial:
        yield from lost_fields(old, new)


def _hit(code: Code, site: Site, lookup: Lookup, is_deleted: bool) -> Hit | None:
    """Return the hit for a site, or None if one of the four questions clears it."""
    payload = payload_of(code, site)
    if payload.is_settled or sets_expiry(payload.text, code) or purpose_of(code, site, payload.text) == "other":
        return None

    models = lookup.models_of(site)
    # A model's fields tell more of what it is for than one write does.
    purpose = purpose_of(code, site, payload.text + models)
    if purpose == "other" or has_default_expiry(models, code):
        return None
    if lookup.inherits_expiry(site) or only_migrates(code, site):
        return None

    has_column = sets_expiry(models, code)
    if has_column and payload.is_partial:
        return None
    is_emptied = is_deleted or has_column or bool(expiry_names(payload.text, code))
    is_in_view = site.form == "token" or (is_emptied and site.form != "signer")
    if not is_in_view and lookup.finds_lifetime(site, payload.text):
        return None
    return _graded(code, site, lookup, purpose, payload, is_deleted)


def _graded(code: Code, site: Site, lookup: Lookup, purpose: Purpose, payload: Payload, is_deleted: bool) -> Hit:
    """Return the site's hit as a block, a red flag or a note, by how much of the fault was seen."""
    hit = code.source.hit(site.start, site.end)
    if purpose == "unclear":
        return replace(hit, detail="if this session is for authentication", certain=False, note=not is_deleted)
    if is_deleted:
        return hit
    if site.is_cut:
        return replace(hit, detail="the diff shows only part of it", certain=False)
    if site.form == "cookie":
        return replace(hit, detail="the cookie has no lifetime of its own", certain=False, note=True)
    if site.form == "signer" and not lookup.shows_signer_set_up:
        return replace(hit, detail="unless the signer's set-up gives one", certain=False, note=True)
    if payload.is_partial:
        # A token's lifetime belongs in the call that signs it, wherever its claims come from.
        return replace(hit, detail="its fields are set elsewhere", certain=False, note=site.form != "token")
    return hit
