"""Tells a session that keeps someone signed in from a lesson, a chat, a checkout or a database connection."""

import re
from pathlib import PurePosixPath
from typing import Literal

from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.checks.sessions.sites import Site
from leadtech_bmad_mcp.project.text import words_of

Purpose = Literal["authentication", "unclear", "other"]

# `session:${id}`, `'auth:sess/' + id`, `sessionKey(id)`, `refresh:${token}`, with the words that stand beside it.
_KEY = re.compile(
    r"""(?i)\b(\w+[:_-])?(?:sess(?:ion)?s?(?::(\w+:)?|[/_-][$%{'"]|_?(?:key|prefix))|(refresh)(?:_?token)?s?[:_].*token)"""
    r"|^\(session_?(?:id|token),"
)
_SPLIT_SIGN_IN = re.compile(r"(?i)(sign|log)[-_]?(in|up)(?![a-z])")
_TOKEN_VARIABLE = re.compile(r"(?i)(\w*(?:token|jwt|jeton)\w*) = [^=]*$")
_ROUTE = re.compile(r"""\.(?:post|get)\(\s*["'](/[^"']*)""")
_NEARBY = 1000


def purpose_of(code: Code, site: Site, fields: str) -> Purpose:
    """Return what a site's session is for. `fields` is the code that gives it its fields."""
    call = code.text[max(code.line_start(site.start), site.start - _NEARBY) : site.end]
    if code.words.regex("other_sites").search(call):
        return "other"
    purpose = _by_form(code, site, fields)
    if purpose == "authentication" and code.words.regex("unclear_sites").search(call):
        return "unclear"
    # An object that nothing saves may be a client's copy of a session.
    if (
        purpose == "authentication"
        and site.form == "object"
        and not code.source.holds(code.words.pattern("savers"), "code")
    ):
        return "unclear"
    return purpose


def _by_form(code: Code, site: Site, fields: str) -> Purpose:
    if site.form == "cookie":
        return "authentication" if code.lists("sign_in_cookies", [site.entity]) else "other"
    words = singular_words(code.words.regex("not_fields").sub("", fields))
    if site.form in ("token", "signer"):
        return _by_token(code, site, words)
    around = singular_words(f"{code.source.path} {code.function_name_at(site.start)}")
    if site.form == "key":
        return _by_key(code, fields, words, around)
    # An ORM's or an HTTP client's own session belongs to no user.
    if site.form == "object" and not code.lists("holders", words) and not _has_credential(code, words):
        return "other"
    return _by_name(code, entity_words(code, site.entity), words, around)


def purpose_of_fragment(code: Code, fields: str) -> Purpose:
    """Return what a few fields are for, whose statement is out of sight."""
    words, around = singular_words(fields), singular_words(code.source.path)
    if "session" in words + around:
        return _by_name(code, ["session"], words, around)
    return "unclear" if _has_credential(code, words) and code.lists("sign_in", around) else "other"


def singular_words(text: str) -> list[str]:
    joined = _SPLIT_SIGN_IN.sub(lambda found: f"_{found[1]}{found[2]}_".lower(), text)
    return [re.sub(r"(?<=[^siu])s$", "", word) for word in words_of(joined)]


def entity_words(code: Code, entity: str) -> list[str]:
    """Return the words that name the thing itself, so that `userSessionsRepo` and `user_session` are equal."""
    return [word for word in singular_words(entity) if not code.lists("wrappers", [word])]


def _has_credential(code: Code, fields: list[str]) -> bool:
    return code.lists("credentials", fields) and not code.lists("not_credentials", fields)


def _by_name(code: Code, name: list[str], fields: list[str], around: list[str]) -> Purpose:
    is_token = name[-2:] in (["refresh", "token"], ["auth", "token"], ["access", "token"])
    if code.lists("business", name) or not (is_token or name[-1:] == ["session"]):
        return "other"
    qualifiers = name[:-2] if is_token else name[:-1]
    has_credential = _has_credential(code, fields)
    # Any other word before the name, such as `strava` or `edit`, makes it another thing.
    if not all(code.lists("people", [word]) or code.lists("sign_in", [word]) for word in qualifiers):
        return "unclear" if has_credential and not is_token else "other"
    if is_token:
        if code.lists("held_for_others", fields):
            return "other"
        # An access token is often a personal one, and a library makes the auth token that a call does not pass.
        is_sure = name[-2] == "refresh" or (name[-2] == "auth" and has_credential)
        return "authentication" if is_sure else "unclear"
    signs_in = has_credential or code.lists("sign_in", qualifiers + around)
    if code.lists("business", fields + around):
        return "unclear" if signs_in else "other"
    if signs_in or ("user" in fields and all(code.lists("neutral", [word]) for word in fields)):
        return "authentication"
    return "unclear" if code.lists("holders", fields) else "other"


def _by_key(code: Code, text: str, fields: list[str], around: list[str]) -> Purpose:
    key = _KEY.search(text)
    if key is None:
        return "other"
    noun = ["refresh", "token"] if key[3] else ["session"]
    purpose = _by_name(code, entity_words(code, f"{key[1] or ''} {key[2] or ''}") + noun, fields, around)
    # A key has too few fields to say more than whose it is.
    if purpose == "unclear" and not code.lists("business", fields + around):
        return "authentication"
    return purpose


def _by_token(code: Code, site: Site, claims: list[str]) -> Purpose:
    """Return what a signed token is for. The nearest name that tells decides: its variable, function, route or file."""
    if code.lists("errands", claims):
        return "other"
    above = code.text[max(site.start - _NEARBY, 0) : site.start]
    names = _TOKEN_VARIABLE.findall(above.rpartition("\n")[2])
    names += [code.function_name_at(site.start), *_ROUTE.findall(above)[-1:], code.source.path]
    for name in names:
        words = singular_words(name)
        if code.lists("errands", words):
            return "other"
        if code.lists("sign_in", words) or code.lists("sign_in_tokens", words):
            return "authentication"
        # `chartToken` names a token for something else.
        if name != code.source.path and code.lists("credentials", words) and not _is_plain(code, words):
            return "unclear"
    # Naming a user does not show that it signs anyone in, since a token for an outside service does so too.
    is_in_plain_file = _is_plain(code, singular_words(PurePosixPath(code.source.path).stem))
    names_a_user = code.lists("token_subjects", claims) or "jwt" in singular_words(code.source.path)
    return "authentication" if "sub" in claims or (is_in_plain_file and names_a_user) else "unclear"


def _is_plain(code: Code, words: list[str]) -> bool:
    return all(code.lists("plain", [word]) or code.lists("people", [word]) for word in words)
