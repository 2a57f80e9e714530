"""Tells a session that keeps someone signed in from a lesson, a chat, a checkout or a database connection."""

import posixpath
import re
from typing import Literal

from msgspec import Struct

from leadtech_bmad_mcp.change.syntax import span_of
from leadtech_bmad_mcp.checks.sessions.code import Code
from leadtech_bmad_mcp.checks.sessions.sites import Site
from leadtech_bmad_mcp.checks.sessions.vocabulary import SessionWords, singular
from leadtech_bmad_mcp.project.text import words_of
from leadtech_bmad_mcp.rulebook.outline import function_name

Purpose = Literal["authentication", "unclear", "other"]

# `session:${id}`, `'auth:sess/' + id`, `sessionKey(id)`; the groups are the words that stand before and after.
_SESSION_KEY = re.compile(r"""(?i)\b(\w+[:_-])?(?:sess(?:ion)?s?(?::(\w+:)?|[/_-][$%{'"])|session_?(?:key|prefix))""")
_REFRESH_KEY = re.compile(r"(?i)\b(\w+[:_-])?refresh(?:_?token)?s?[:_]")
_SESSION_ID = re.compile(r"(?i)session_?(?:id|token)")
# A dotted name that is a value, and not the name of a field.
_VALUE_NAME = re.compile(r"""[\w.]++(?!["']?\s*[:=])""")
_SPLIT_SIGN_IN = re.compile(r"(?i)(sign|log)[-_]?(in|up)(?![a-z])")
# A table's row-level policy reads the caller's token, which tells nothing of what the table holds.
_CALLERS_TOKEN = re.compile(r"(?i)\bauth\.jwt\(\)(?: AS jwt)?")


class _Clues(Struct, frozen=True):
    vocabulary: SessionWords
    fields: set[str]
    """The words of the code that gives the session its fields."""
    around: set[str]
    """The words of the file's path and of the function's name."""

    def in_fields(self, name: str) -> bool:
        return self.vocabulary.lists_any(name, self.fields)

    def in_surroundings(self, name: str) -> bool:
        return self.vocabulary.lists_any(name, self.around)

    @property
    def has_credential(self) -> bool:
        return self.in_fields("credentials") and not self.in_fields("not_credentials")


def purpose_of(code: Code, site: Site, payload: str, model_words: frozenset[str] = frozenset()) -> Purpose:
    """Return what a site's session is for. `payload` is the code that gives it its fields."""
    vocabulary = code.vocabulary
    if site.form == "cookie":
        return _by_cookie(site, vocabulary)
    fields = set(words_of(_CALLERS_TOKEN.sub("", payload)))
    clues = _Clues(vocabulary, fields | model_words, _surroundings(code, site))
    if site.form == "token":
        purpose = _by_token(_token_names(code, site), code.source.path, clues)
        if purpose == "authentication" and not _is_plain_sign_in(code, site, clues) and _has_special_key(code, site):
            return "unclear"
        return purpose
    if site.form == "key":
        return _by_key(site, payload, clues)
    if site.form == "object" and _is_library_object(code, site, clues):
        return "other"
    if site.form == "row" and _is_library_row(code, site):
        return "other"
    purpose = _by_name(vocabulary.entity_words(site.entity), clues)
    if purpose == "authentication" and site.form == "object" and site.call and not code.saves(site.call):
        return "unclear"
    return purpose


def is_anonymous(code: Code, site: Site, payload: str, model_words: frozenset[str]) -> bool:
    """Return whether a stored session has neither a holder nor a credential, without which it signs nobody in."""
    if site.form == "token":
        return False
    fields = {singular(word) for word in (*words_of(payload), *model_words)}
    clues = _Clues(code.vocabulary, fields, set())
    return not clues.in_fields("holders") and not clues.has_credential


def purpose_of_fragment(code: Code, fields: str) -> Purpose:
    """Return what a few fields are for, whose statement is out of sight."""
    clues = _Clues(code.vocabulary, set(words_of(fields)), _singular_words(code.source.path))
    if "session" in clues.fields | clues.around:
        return _by_name(("session",), clues)
    if clues.in_fields("credentials") and clues.in_surroundings("sign_in"):
        return "unclear"
    return "other"


def _by_cookie(site: Site, vocabulary: SessionWords) -> Purpose:
    is_cleared = site.call is not None and site.call.argument_text(1).removeprefix("value=") in ('""', "''")
    if is_cleared or vocabulary.lists("other_cookies", site.entity):
        return "other"
    return "authentication" if vocabulary.lists("sign_in_cookies", site.entity) else "other"


def _by_token(names: list[str], path: str, clues: _Clues) -> Purpose:
    """Return what a signed token is for. Naming a user does not show that it signs anyone in: a link does so too."""
    vocabulary = clues.vocabulary
    if clues.in_fields("errands"):
        return "other"
    for name in names:
        words = _singular_words(name)
        if vocabulary.lists_any("errands", words):
            return "other"
        # `jwt` tells only what form a token has.
        telling = [word for word in words if not vocabulary.lists("token_makers", word)]
        if vocabulary.lists_any("sign_in", telling) or vocabulary.lists_any("sign_in_tokens", telling):
            return "authentication"
        names_the_token = vocabulary.lists_any("credentials", words)
        if not _is_plain(name, vocabulary) and (names_the_token or not clues.in_surroundings("sign_in")):
            return "other" if clues.in_surroundings("errands") else "unclear"
    if clues.in_surroundings("errands"):
        return "other"
    # `jwt` in a path tells as little as it does in a name.
    if vocabulary.lists_any("sign_in", clues.around - {"jwt"}):
        return "authentication"
    file_name = posixpath.splitext(posixpath.basename(path))[0]
    has_subject = clues.in_fields("token_subjects") or "jwt" in clues.around
    # `sub` is the claim that names who is signed in.
    is_for_the_project = _is_plain(file_name, vocabulary) or "sub" in clues.fields
    return "authentication" if has_subject and is_for_the_project else "unclear"


def _is_plain_sign_in(code: Code, site: Site, clues: _Clues) -> bool:
    """Return whether a sign-in function makes the token for its user, whatever else its key is named for."""
    names = _token_names(code, site)
    words = {word for name in names for word in _singular_words(name)}
    if not code.vocabulary.lists_any("sign_in", words - {"jwt"}):
        return False
    if "sub" in clues.fields:
        return True
    # `SHOP_JWT_SECRET` is the project's own key, where `HELPDESK_SECRET` may be shared with a service.
    has_jwt_key = "jwt" in words_of(" ".join(_key_names(code, site.opening, site.end)))
    return has_jwt_key and clues.in_fields("token_subjects") and all(_is_plain(name, code.vocabulary) for name in names)


def _is_plain(name: str, vocabulary: SessionWords) -> bool:
    """Return whether every word of a name could belong to the sign-in of any project."""
    lists = ("token_makers", "people", "sign_in", "sign_in_tokens", "signing_keys", "plumbing")
    return all(any(vocabulary.lists(listed, word) for listed in lists) for word in _singular_words(name))


def _has_special_key(code: Code, site: Site) -> bool:
    """Return whether the token's key is named for something else, as one that is shared with another service is."""
    names = []
    for key in _key_names(code, site.opening, site.end):
        names.append(key)
        assignments, _ = code.assignments_to(key, site.start)
        if assignments:
            names += _key_names(code, *span_of(assignments[-1].value))
    return not all(_is_plain(name.removeprefix("this."), code.vocabulary) for name in names)


def _key_names(code: Code, start: int, end: int) -> list[str]:
    """Return the variables and settings between these positions that are named as a key or a secret."""
    names = []
    for found in _VALUE_NAME.finditer(code.text, start, end):
        is_code = code.bare[found.start()] != " "
        is_setting = code.text.endswith(("('", '("', "['", '["'), 0, found.start())
        if (is_code or is_setting) and code.vocabulary.lists_any("signing_keys", words_of(found[0])):
            names.append(found[0])
    return names


def _token_names(code: Code, site: Site) -> list[str]:
    """Return the names of a token's variable, function and route, the nearest first."""
    if site.call is None:
        return []
    names = []
    holder = code.holder_of(site.call)
    if holder and code.vocabulary.lists_any("credentials", words_of(holder.target)):
        names.append(holder.target.rpartition(".")[2])
    function = code.function_around(site.start)
    if function:
        names.append(function_name(function))
    for ancestor in site.call.node.ancestors():
        outer = code.calls.get(ancestor)
        if outer and outer.argument_text(0).startswith(("'/", '"/')):
            names.append(outer.argument_text(0))
    return names


def _by_key(site: Site, payload: str, clues: _Clues) -> Purpose:
    key = _SESSION_KEY.search(payload)
    if key:
        name = (*clues.vocabulary.entity_words(" ".join(key.groups(""))), "session")
        # A chat or a game keeps its state under such a key too.
        if clues.in_fields("holders") or "session" in clues.around:
            return _by_name(name, clues, otherwise="authentication")
        return _by_name(name, clues)
    if site.call and "redis" in site.entity.lower() and _SESSION_ID.fullmatch(site.call.argument_text(0)):
        return _by_name(("session",), clues)
    key = _REFRESH_KEY.search(payload)
    if key is None or not clues.has_credential:
        return "other"
    return _by_name((*clues.vocabulary.entity_words(key[1] or ""), "refresh", "token"), clues)


def _by_name(name: tuple[str, ...], clues: _Clues, otherwise: Purpose = "unclear") -> Purpose:
    vocabulary = clues.vocabulary
    if vocabulary.lists_any("ended", name) or vocabulary.lists_any("business", name):
        return "other"
    if name[-2:] in (("refresh", "token"), ("auth", "token"), ("access", "token")):
        return _by_stored_token(name, clues)
    if name[-1:] != ("session",):
        return "other"
    qualifiers = name[:-1]
    if vocabulary.lists_any("sign_in", qualifiers):
        return "unclear" if clues.in_fields("business") and not clues.has_credential else "authentication"
    if not all(vocabulary.lists("people", word) for word in qualifiers):
        return "unclear" if clues.has_credential else "other"
    signs_in = clues.has_credential or clues.in_surroundings("sign_in")
    if clues.in_fields("business") or clues.in_surroundings("business"):
        return "unclear" if signs_in else "other"
    is_about_a_visit = "user" in clues.fields and all(vocabulary.lists("neutral", word) for word in clues.fields)
    return "authentication" if signs_in or is_about_a_visit else otherwise


def _by_stored_token(name: tuple[str, ...], clues: _Clues) -> Purpose:
    """Return what a table of tokens is for. A word before its name, such as `strava`, may make them another's."""
    vocabulary = clues.vocabulary
    if clues.in_fields("held_for_others"):
        return "other"
    if not all(vocabulary.lists("people", word) or vocabulary.lists("sign_in", word) for word in name[:-2]):
        return "unclear" if clues.in_surroundings("sign_in") else "other"
    # Access tokens are often personal ones, which live until they are revoked.
    return "unclear" if name[-2] == "access" else "authentication"


def _surroundings(code: Code, site: Site) -> set[str]:
    names = code.source.path
    function = code.function_around(site.start)
    if function and site.form != "model":
        names += f" {function_name(function)}"
    return _singular_words(names)


def _singular_words(names: str) -> set[str]:
    joined = _SPLIT_SIGN_IN.sub(lambda found: f"_{found[1]}{found[2]}_".lower(), names)
    return {singular(word) for word in words_of(joined)}


def _is_library_object(code: Code, site: Site, clues: _Clues) -> bool:
    """Return whether it is an ORM's own session or an HTTP client's, which belongs to no user."""
    has_keywords = re.search(r"=|\*\*", code.text[site.opening : site.end])
    if code.source.language == "python" and not has_keywords:
        return True
    if clues.in_fields("connection_fields") or code.vocabulary.lists("http_clients", site.entity):
        return True
    return not clues.fields & {"user", "account"} and not clues.in_fields("credentials")


def _is_library_row(code: Code, site: Site) -> bool:
    """Return whether it is a vendor's session or a request's, or an ORM's session that saves other things."""
    names_a_table = re.search(r"create|upsert|[\"']", code.text[site.start : site.opening])
    if site.entity.strip("_") in ("session", "db_session", "dbSession") and not names_a_table:
        return True
    if site.call is None or code.text[site.start - 1] != ".":
        return False
    owners = code.text[site.call.callee_start : site.start]
    return code.vocabulary.lists_any("vendors", words_of(owners))
