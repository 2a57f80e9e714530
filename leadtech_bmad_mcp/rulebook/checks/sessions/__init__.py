"""Authentication sessions with no expiry. It reads text, not a tree, since schemas and SQL have no grammar here."""

from collections.abc import Iterator

from leadtech_bmad_mcp.rulebook.checks.sessions.expiry import has_default_expiry, mentions_expiry, sets_expiry
from leadtech_bmad_mcp.rulebook.checks.sessions.lookup import models_of, module_sets_token_expiry
from leadtech_bmad_mcp.rulebook.checks.sessions.payload import Payload, payload_of
from leadtech_bmad_mcp.rulebook.checks.sessions.purpose import purpose_of
from leadtech_bmad_mcp.rulebook.checks.sessions.sites import Site, find_sites
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source


def without_expiry(source: Source) -> Iterator[Hit]:
    for site in find_sites(source):
        payload = payload_of(source, site)
        if sets_expiry(payload.text) or payload.is_built_elsewhere or purpose_of(source, site, payload.text) == "other":
            continue
        models = models_of(source, site.entity) if site.form in ("row", "object", "sql") else []
        if any(map(has_default_expiry, models)) or (site.form == "token" and module_sets_token_expiry(source, site)):
            continue
        # What cannot be seen here must hold the expiry, if the model has one.
        if payload.is_opaque and any(map(sets_expiry, models)):
            continue
        purpose = purpose_of(source, site, "\n".join([payload.text, *models]))
        if purpose != "other":
            doubt = "if this session is for authentication" if purpose == "unclear" else _doubt(source, site, payload)
            yield source.hit(site.start, site.end, doubt, certain=not doubt)


def _doubt(source: Source, site: Site, payload: Payload) -> str:
    """Why the expiry may exist out of sight, if it may."""
    if mentions_expiry(source.file.removed_text) and not sets_expiry(source.file.added_text):
        return ""
    if site.form == "cookie":
        return "the cookie has no lifetime of its own"
    if source.file.partial and (not site.is_closed or "\n\n\n" in source.text[site.start : site.end]):
        return "the diff shows only part of it"
    return "its fields are set elsewhere" if payload.is_opaque else ""
