"""Tells a session that keeps someone signed in from a lesson, a chat, a checkout or a database connection."""

import re
from typing import Literal

from leadtech_bmad_mcp.rulebook.checks.sessions.sites import Site
from leadtech_bmad_mcp.rulebook.source import Source

Purpose = Literal["authentication", "unclear", "other"]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WRAPPERS = _set("repo repository model entity table schema store collection record row orm db dao new tbl")
_SIGN_IN = _set("auth authentication authenticate login signin signup oauth sso jwt connexion password credential")
_PEOPLE = _set("user admin account customer member client device web app staff active")
_CREDENTIALS = _set("token jwt cookie sid jti csrf secret bearer")
_BUSINESS = _set(
    "training quiz chat game workout checkout billing payment stripe coach coaching trainer course lesson "
    "exam study practice therapy therapist appointment booking meeting conference speaker room trading upload "
    "conversation message prompt title topic score duration scheduled exercise formation seance teacher tutor "
    "price amount cart interview poker match analytics tracking transcript venue capacity movie"
)
_NEUTRAL = _set(
    "id user userid data session created updated at date now new ip address agent device last seen activity active "
    "is revoked random uuid crypto expires expire expiry null none undefined nil this self req request headers const "
    "await string int text primary key not references default timestamp timestamptz varchar relation fields cuid "
    "time datetime unique true false users on delete cascade integer serial utc email role account sub payload"
)


def words_of(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)]


def entity_words(entity: str) -> list[str]:
    """`userSessionsRepo` and `user_session` are the same thing."""
    return [word if word == "access" else word.removesuffix("s") for word in words_of(entity) if word not in _WRAPPERS]


def purpose_of(source: Source, site: Site, fields: str) -> Purpose:
    around = _surroundings(source, site)
    words = set(words_of(fields))
    if site.form == "cookie":
        clears = re.match(r"""\([^,]*,\s*(?:value=)?(?:""|'')""", fields)
        named = re.search(r"(?i)session|auth|token|jwt|sid$", site.entity) and not re.search(
            r"(?i)[cx]srf", site.entity
        )
        return "authentication" if named and not clears else "other"
    if site.form == "token":
        names_someone = words & {"sub", "subject", "user", "uid", "role", "email"}
        return "authentication" if names_someone or around & _SIGN_IN else "unclear"
    if site.form == "key":
        key = re.search(
            r"(?i)\b((?:\w+[:_-])?(?:sess(?:ion)?|refresh(?:_?token)?)s?)[:_]|\b(session_?(?:key|prefix))", fields
        )
        if key is None:
            return "other"
        name = entity_words(re.sub(r"(?i)sess\b|session_?(?:key|prefix)", "session", key[1] or key[2]))
        return _by_name([*name, "token"] if name[-1:] == ["refresh"] else name, words, around, lean="authentication")
    if _is_library_call(source, site, words):
        return "other"
    purpose = _by_name(entity_words(site.entity), words, around)
    is_saved = site.form != "object" or re.search(r"(?i)\.(?:add|save|persist|merge|insert|create)\w*\(", source.text)
    return "unclear" if purpose == "authentication" and not is_saved else purpose


def _by_name(name: list[str], fields: set[str], around: set[str], lean: Purpose = "unclear") -> Purpose:
    if name[-2:] in (["refresh", "token"], ["auth", "token"]):
        return "authentication"
    if name[-2:] == ["access", "token"]:
        return "unclear"  # Personal access tokens often live until they are revoked.
    if name[-1:] != ["session"] or _BUSINESS.intersection(name):
        return "other"
    qualifiers = set(name[:-1])
    if qualifiers & _SIGN_IN:
        return "authentication"
    has_credential = bool(fields & _CREDENTIALS) and not fields & {"count", "usage", "total", "prompt"}
    if qualifiers - _PEOPLE:
        return "unclear" if has_credential else "other"
    if (fields | around) & _BUSINESS:
        return "unclear" if has_credential or around & _SIGN_IN else "other"
    if has_credential or around & _SIGN_IN or ("user" in fields and fields <= _NEUTRAL):
        return "authentication"
    return lean


def _surroundings(source: Source, site: Site) -> set[str]:
    """The words of the file's path, and of the name of the function that the site is in."""
    above = source.view("code")[max(site.start - 1500, 0) : site.start]
    functions = re.findall(r"\b(?:function|def|func|async) +(\w+) *\(|\b(\w+) *= *async\b", above)
    name = "".join(functions[-1]) if functions and site.form != "model" else ""
    words = words_of(
        re.sub(r"(?i)(sign|log)[-_]?(in|up)(?![a-z])", lambda m: f"_{m[1]}{m[2]}_".lower(), f"{source.path} {name}")
    )
    return {word.removesuffix("s") for word in words}


def _is_library_call(source: Source, site: Site, fields: set[str]) -> bool:
    """Stripe's and other vendors' sessions, an ORM's own, and a request's."""
    head = source.text[site.start : site.opening]
    owner = re.search(r"[\w.?!\s]*$", source.text[max(site.start - 80, 0) : site.start].rpartition(";")[2])
    owners = set(words_of(re.split(r"(?<![.\s])\s+(?![.\s])", owner[0])[-1])) if owner else set()
    if site.form == "object":
        is_positional = source.language == "python" and not re.search(r"=|\*\*", source.text[site.opening : site.end])
        return (
            is_positional or not fields & {"user", "account", *_CREDENTIALS} or bool(fields & {"aws", "bind", "engine"})
        )
    if site.form != "row":
        return False
    is_own_session = site.entity.strip("_") in ("session", "db_session", "dbSession") and not re.search(
        r"create|upsert|[\"']", head
    )
    return is_own_session or bool(owners & {"stripe", "checkout", "billing", "openai", "realtime", "identity", "req"})
