"""Finds the credentials in a text, and says how sure each one is."""

import base64
import functools
import re
from collections.abc import Iterator

from msgspec import Struct

from leadtech_bmad_mcp.project.regexes import compiled
from leadtech_bmad_mcp.rulebook.secrets import (
    ASSIGNED,
    IN_PROSE,
    JWT,
    KEY_BREAK,
    PRIVATE_KEY,
    TOKEN,
    TOKENS,
    URL_PASSWORD,
    character_runs,
    is_slug,
    is_strong,
    looks_random,
)
from leadtech_bmad_mcp.rulebook.words import Words

_CANDIDATE = "|".join([TOKEN, PRIVATE_KEY, JWT, URL_PASSWORD, ASSIGNED, IN_PROSE])
# In characters of base64. The shortest key is Ed25519's, and one that starts with `MII` has 256 bytes or more.
_SHORTEST_KEY, _SHORTEST_LONG_KEY = 64, 340
_HOUR = 3600


class Secret(Struct, frozen=True):
    start: int
    end: int
    value: str
    what: str
    certain: bool = False
    """Its form is one that only a credential has."""
    usable: bool = False
    """It is also whole, random and not encrypted, so nothing suggests that it would not work."""
    short_lived: bool = False
    """It is of no use by the time that anyone reads it."""


def find_secrets(text: str, words: Words) -> Iterator[Secret]:
    for start, end in _candidate_spans(text):
        secret = _secret_at(text, start, end, words)
        if secret:
            yield secret


def is_placeholder(value: str, words: Words) -> bool:
    return bool(words.regex("placeholders").search(value)) or len(set(value[-16:])) < 4


def is_public(name: str, value: str, words: Words) -> bool:
    if words.regex("public_names").search(name):
        return True
    if value.startswith("AIza") and words.regex("model_key_names").search(name):
        return False
    return words.regex("public_starts").match(value) is not None


def is_remote(host: str, words: Words) -> bool:
    return "." in host and not words.regex("local_hosts").search(host)


# Two rules search each file in turn, and the second need not read it again.
@functools.lru_cache(maxsize=2)
def _candidate_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in compiled(_CANDIDATE).finditer(text)]


def _secret_at(text: str, start: int, end: int, words: Words) -> Secret | None:
    candidate = text[start:end]
    found = compiled(PRIVATE_KEY).match(candidate)
    if found:
        return _private_key(text, start, found, words)
    found = compiled(TOKEN).search(candidate)
    if found:
        return _token(text, start, end, found[1], words)
    found = compiled(JWT).search(candidate)
    if found:
        return _signed_token(start, end, found, words)
    found = compiled(URL_PASSWORD).match(candidate)
    if found:
        if _is_exposed_password(found[1], found[2], words):
            return Secret(start, end, found[1], "a password in a URL")
    elif found := compiled(ASSIGNED).match(candidate):
        name = text[max(start - 40, 0) : start + found.start(2)].rpartition("\n")[2]
        value = found[2]
        if looks_random(value) and not is_placeholder(value, words) and not is_public(name, value, words):
            return Secret(start, end, value, "a literal credential")
    elif found := compiled(IN_PROSE).match(candidate):
        password = found[1]
        if is_strong(password) and not is_placeholder(password, words):
            return Secret(start, end, password, "a password")
    return None


def _private_key(text: str, start: int, found: re.Match[str], words: Words) -> Secret | None:
    body, end = found[1], start + found.end()
    # A whole key is long enough to hold a word such as `fake` by chance, so only its start is read.
    if is_placeholder(body[:40], words):
        return None
    is_encrypted = "ENCRYPTED" in found[0][: found.start(1)]
    usable = not is_encrypted and _is_whole_key(body, text[end : end + 200]) and _is_random(body, words)
    return Secret(start, end, body, "a private key", True, usable)


def _is_whole_key(body: str, following: str) -> bool:
    """Manuals show a key's first line or two, and then cut it short."""
    length = len(compiled(rf"{KEY_BREAK}{{2,}}|\s|-----END").sub("", body))
    if length >= _SHORTEST_LONG_KEY:
        return True
    is_closed = body.endswith("-----END") or compiled(f"{KEY_BREAK}*-----END").match(following) is not None
    # Two signs of base64 are also breaks, so a few characters may have gone uncounted.
    return is_closed and length >= _SHORTEST_KEY - 4 and not body.startswith("MII")


def _token(text: str, start: int, end: int, token: str, words: Words) -> Secret | None:
    if is_slug(token) or is_placeholder(token, words):
        return None
    what = next(what for what, pattern in TOKENS.items() if re.match(pattern, token))
    certain = not words.regex("counted_off").search(token)
    # A signed link shows the id of its key by design, and never the key.
    in_signed_link = text.endswith(("Credential=", "AWSAccessKeyId="), 0, start)
    usable = certain and not in_signed_link and _is_random(token, words)
    return Secret(start, end, token, what, certain, usable)


def _is_random(key: str, words: Words) -> bool:
    """Tells a key that a machine made from one that someone typed, in words or by repeating a few characters."""
    tail = key[-64:]
    if len(set(tail)) < 10 or words.regex("counted_off").search(tail):
        return False
    runs = [run for run in character_runs(tail) if not run.isdigit()]
    # AWS's ids have one case and few digits, so their runs of letters are long.
    return key.isupper() or sum(map(len, runs)) < 4 * len(runs)


def _signed_token(start: int, end: int, found: re.Match[str], words: Words) -> Secret | None:
    token, payload = found[0], found[1]
    claims = base64.urlsafe_b64decode(payload + "A" * (-len(payload) % 4)).decode(errors="replace")
    signature = token.rpartition(".")[2]
    # The keys of a local Supabase are the same for everyone.
    if "service_role" in claims and "supabase-demo" not in claims:
        usable = _is_random(signature, words) and not is_placeholder(signature, words)
        return Secret(start, end, token, "a Supabase service key", True, usable)
    if looks_random(signature) and not words.regex("harmless_claims").search(claims):
        return Secret(start, end, token, "a signed token", short_lived=_is_passing_session(claims))
    return None


def _is_passing_session(claims: str) -> bool:
    """Tell whether a token lasts an hour at most, and names no remote issuer whose other tokens may lie beside it."""
    times = dict(re.findall(r'"(iat|exp)": ?(\d{1,12})\b', claims))
    if len(times) < 2 or "https:" in claims:
        return False
    return int(times["exp"]) - int(times["iat"]) <= _HOUR


def _is_exposed_password(password: str, host: str, words: Words) -> bool:
    if is_placeholder(password, words) or words.regex("password_stand_ins").search(password):
        return False
    return is_remote(host, words) or looks_random(password)
