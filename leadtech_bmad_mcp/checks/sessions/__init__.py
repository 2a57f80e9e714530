"""Authentication sessions with no expiry.

`sites` finds where a session is stored, among the `constructs` of the syntax tree. `payload` gathers its fields, and
`expiry` looks for an expiry among them. `handovers` finds the calls that may add one unseen. `lookup` asks the other
files, and `purpose` tells whether the session keeps someone signed in. `deletions` finds a deleted expiry that no site
shows.
"""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.checks.sessions.code import Code, pieces_of
from leadtech_bmad_mcp.checks.sessions.deletions import lost_defaults, lost_fields
from leadtech_bmad_mcp.checks.sessions.expiry import expiry_names, sets_expiry
from leadtech_bmad_mcp.checks.sessions.lookup import Lookup, Maker, StoredModel
from leadtech_bmad_mcp.checks.sessions.payload import Payload, payload_of
from leadtech_bmad_mcp.checks.sessions.purpose import Purpose, is_anonymous, purpose_of
from leadtech_bmad_mcp.checks.sessions.sites import Site, find_sites
from leadtech_bmad_mcp.checks.sessions.vocabulary import SessionWords
from leadtech_bmad_mcp.project.records import replace
from leadtech_bmad_mcp.project.text import words_of
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.source import Source
from leadtech_bmad_mcp.rulebook.words import Words

# What a model takes fields from: a base class, or an object that it spreads.
_INHERITED = re.compile(r"\Aclass \w+(?: extends |\()([\w., ]+)|\.\.\.(\w+)")
_SCHEMA_OF_TABLE = re.compile(r"(\w+)\W?\.")
_SET_ELSEWHERE = "its fields are set elsewhere"
_HANDED_OVER = "unless the code that it is handed to gives one"
_STORED_FORMS = ("row", "object", "sql")


def without_expiry(source: Source, words: Words) -> Iterator[Hit]:
    vocabulary = SessionWords(words)
    file = source.file
    is_deleted = expiry_names(file.removed_text, vocabulary) and not sets_expiry(file.added_text, vocabulary)
    lookup = Lookup(Code(source, vocabulary))
    for code, start, end in pieces_of(source, vocabulary):
        for site in find_sites(code):
            verdict = _judge(code, site, lookup)
            if verdict is None:
                continue
            purpose, doubt = verdict
            site_start, site_end = start + site.start, start + site.end
            # The lines between a diff's hunks are blank.
            spans_hunks = file.partial and "\n\n\n" in source.text[site_start:site_end]
            # A token's lifetime belongs in the call that signs it, wherever its claims come from.
            is_bare_token = site.form == "token" and doubt == _SET_ELSEWHERE and not _is_configured_signer(code, site)
            # An expiry that may be out of sight is no evidence of a fault, but one that the change deletes is.
            is_note = not is_deleted and (purpose == "unclear" or (bool(doubt) and not is_bare_token))
            if purpose == "unclear":
                doubt = "if this session is for authentication"
            # A deleted expiry may have moved into the code that was not read.
            elif is_deleted and doubt not in (_SET_ELSEWHERE, _HANDED_OVER):
                doubt = ""
            elif spans_hunks or site_end > end:
                doubt = "the diff shows only part of it"
            hit = source.hit(site_start, min(site_end, end), doubt, certain=not doubt)
            yield replace(hit, note=is_note)


def deleted_expiry(before: Source, after: Source, words: Words) -> Iterator[Hit]:
    vocabulary = SessionWords(words)
    old, new = Code(before, vocabulary), Code(after, vocabulary)
    yield from lost_defaults(old, new)
    if after.file.partial:
        yield from lost_fields(old, new)


def _judge(code: Code, site: Site, lookup: Lookup) -> tuple[Purpose, str] | None:
    """Return what a session is for and why its expiry may be out of sight, or None if nothing is wrong with it."""
    payload = payload_of(code, site)
    if payload.is_built_elsewhere or payload.has_lifetime or sets_expiry(payload.text, code.vocabulary):
        return None
    if purpose_of(code, site, payload.text) == "other" or _is_set_for_the_project(code, site, lookup):
        return None
    if site.form == "model" and lookup.only_migrates(site.entity):
        return None
    model = StoredModel()
    if site.form in _STORED_FORMS:
        model = lookup.model_of(site.entity)
    # If the model has an expiry, the fields that cannot be seen here must hold it.
    if model.has_default_expiry or (payload.is_opaque and model.has_expiry):
        return None
    maker = lookup.maker_of(site) if site.form in ("row", "object") else Maker()
    # The model's fields tell more of what it is for than the call's do.
    purpose = purpose_of(code, site, payload.text, model.words)
    if maker.sets_expiry or purpose == "other":
        return None
    if purpose == "unclear" and not payload.is_opaque and is_anonymous(code, site, payload.text, model.words):
        return None
    return purpose, _doubt(code, site, payload, maker, lookup)


def _is_set_for_the_project(code: Code, site: Site, lookup: Lookup) -> bool:
    """Return whether the expiry is seen in another place: a set-up, a store, a base, a migration or a test on use."""
    if site.form == "token":
        return _is_configured_signer(code, site) and lookup.set_up_gives_token_expiry
    if site.form == "cookie":
        return _signs_expiring_token(code)
    if site.form == "key":
        is_expiring_cache = "cache" in site.entity.lower() and lookup.has_store_with("expiring_caches")
        return is_expiring_cache or lookup.has_store_with("expiring_setters")
    if lookup.tests_age_of(site.entity):
        return True
    if site.form == "model":
        return lookup.has_added_expiry(site.entity) or _inherits_expiry(code, site, lookup)
    # A class is a model, whose expiry each row must set. An object is a store that the project wrote.
    return site.form == "row" and site.entity[0].islower() and lookup.defines_with_expiry(site.entity)


def _inherits_expiry(code: Code, site: Site, lookup: Lookup) -> bool:
    for bases, spread in _INHERITED.findall(code.bare[site.start : site.end]):
        if any(lookup.defines_with_expiry(name) for name in re.findall(r"\w+", bases or spread)):
            return True
    return False


def _extends_a_session(code: Code, site: Site) -> bool:
    """Return whether the model extends another model of a session, such as that of a sign-in library."""
    for bases, _ in _INHERITED.findall(code.bare[site.start : site.end]):
        if any(code.vocabulary.names_a_session(name) for name in re.findall(r"\w+", bases)):
            return True
    return False


def _may_be_aged(code: Code, site: Site, payload: Payload, lookup: Lookup) -> bool:
    """Return whether the session's table is out of sight, or has no expiry but a time from which to count its age."""
    if site.form == "model":
        return code.vocabulary.lists_any("start_times", words_of(payload.text))
    if site.form not in _STORED_FORMS:
        return False
    model = lookup.model_of(site.entity)
    if not model.words:
        return True
    return not model.has_expiry and code.vocabulary.lists_any("start_times", model.words)


def _has_unseen_class(code: Code, site: Site, lookup: Lookup) -> bool:
    """Return whether the session's class comes from elsewhere, such as a library, and the project does not show it."""
    if site.call is None or site.form not in _STORED_FORMS or not site.entity[0].isupper():
        return False
    # The class may be reached through its module, as in `models.AuthToken`.
    module = code.module_of(site.entity) or code.module_of(site.call.names[0])
    assignments, _ = code.assignments_to(site.entity, site.start)
    if not _may_be_a_library(code, module) and not assignments:
        return False
    return not lookup.model_of(site.entity).words and not lookup.maker_of(site).is_seen


def _may_be_a_library(code: Code, module: str) -> bool:
    """Return whether a module is neither a path, nor under one of the file's folders, nor named for a database."""
    package = re.match(r"@?\w[\w-]*", module)
    if package is None or package[0] in code.source.path.split("/"):
        return False
    return not code.vocabulary.lists("databases", package[0])


def _is_in_another_schema(code: Code, site: Site) -> bool:
    """Return whether a SQL file names a table outside the default schema, as a dump of a platform's tables does."""
    schema = _SCHEMA_OF_TABLE.search(code.text, site.start, site.opening)
    if code.source.language != "sql" or schema is None:
        return False
    return not code.vocabulary.lists("default_schemas", schema[1])


def _may_call_a_service(code: Code, site: Site, lookup: Lookup) -> bool:
    """Return whether it reads as an SDK's `client.sessions.create`, with no sign of a database of the project's."""
    if site.call is None or site.call.names[-2:] != ["sessions", "create"]:
        return False
    owners = set(words_of(" ".join(site.call.names[:-2]))) - {"this", "self", "ctx"}
    if not owners or code.vocabulary.lists_any("databases", owners):
        return False
    return not lookup.model_of(site.entity).words


def _is_configured_signer(code: Code, site: Site) -> bool:
    """Return whether a framework signs the token: a service, a member such as `app.jwt`, or a call that has no key."""
    if "jwtService" in code.text[site.start : site.opening] or code.text.endswith(".", 0, site.start):
        return True
    return site.call is not None and site.call.method in ("sign", "encode") and len(site.call.arguments) == 1


def _signs_expiring_token(code: Code) -> bool:
    signers = code.calls_listed("token_signers")
    return any(sets_expiry(code.text_of(call.node), code.vocabulary) for call, _ in signers)


def _doubt(code: Code, site: Site, payload: Payload, maker: Maker, lookup: Lookup) -> str:
    """Return why the expiry may exist out of sight, or an empty string if it cannot."""
    if site.form == "cookie":
        return "the cookie has no lifetime of its own"
    if payload.is_opaque:
        return _SET_ELSEWHERE
    if payload.is_handed_over or (site.form == "row" and lookup.has_repository_for(site.entity)):
        return _HANDED_OVER
    if maker.may_set_expiry:
        return f"unless `{site.entity}` sets one itself"
    if site.form == "token" and _is_configured_signer(code, site) and not lookup.shows_signer_set_up:
        return "unless the signer's set-up gives one"
    if _has_unseen_class(code, site, lookup):
        return f"unless `{site.entity}`, which is defined out of sight, gives one"
    if _is_in_another_schema(code, site):
        return "unless its schema belongs to a platform that ends the sessions itself"
    if _may_be_aged(code, site, payload, lookup) and lookup.may_count_age:
        return "unless the project's lifetime is counted from the row's own time"
    if _may_call_a_service(code, site, lookup):
        return "unless it is another service's session"
    if site.form == "model" and _extends_a_session(code, site):
        return "unless its base class gives one"
    if "token" in site.entity.lower() and (_signs_expiring_token(code) or lookup.signs_expiring_refresh_token):
        return "unless the stored token carries its own"
    holds_credential = code.vocabulary.lists_any("credentials", words_of(payload.text))
    if site.form in ("model", *_STORED_FORMS) and not holds_credential and lookup.set_up_gives_token_expiry:
        return "unless only a token that expires leads to it"
    return ""
