"""The forms that credentials take in text, and how to keep them out of every output."""

import re

from leadtech_bmad_mcp.project.regexes import any_of, compiled

HIDDEN = "[hidden]"

TOKENS = {
    "an AWS access key": r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    "a GitHub token": r"gh[pousr]_[0-9A-Za-z]{30,}|github_pat_\w{30,}",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Stripe or Clerk key": r"[sr]k_(?:live|test)_[0-9A-Za-z]{20,}",
    "a webhook signing secret": r"whsec_[0-9A-Za-z+/]{24,}",
    "a Slack token": r"xox[abprs]-\d[0-9A-Za-z-]{20,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "a model provider's key": r"sk-[\w-]{32,}|(?:hf_|gsk_|r8_|xai-|pplx-)[0-9A-Za-z]{30,}",
    "a mail provider's key": r"SG\.[\w-]{20,}\.[\w-]{20,}|re_[0-9A-Za-z]{8}_[0-9A-Za-z]{24}\b|xkeysib-[\w-]{30,}",
    "a Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d+/[\w-]{30,}",
    "a Telegram bot token": r"(?:bot)?\d{8,10}:AA[\w-]{30,}",
    "a service's access token": r"(?:do[opr]_v1_|shp(?:at|ss)_|lin_api_|ntn_|sntry[su]_|apify_api_)[0-9A-Za-z]{30,}",
    "a package registry token": r"npm_[0-9A-Za-z]{30,}|pypi-Ag[\w-]{30,}|dckr_pat_[\w-]{20,}",
    "a Google client secret": r"GOCSPX-[\w-]{20,}",
    "a Supabase key": r"sb_secret_[\w-]{20,}|sbp_[0-9a-f]{30,}",
}
# In a notebook or a log, a token can follow an escaped line end or a colour code, where no word begins.
TOKEN = rf"(?:\\+[nrt]|\[[\d;]*m|\b)({'|'.join(TOKENS.values())})"
# What parts the lines of a key: in its own file, in a string of any language, in a comment or in a patch.
KEY_BREAK = r"""(?:\s|\\+[nrt]|[\\"'`+,>#*])"""
PRIVATE_KEY = (
    rf"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:{KEY_BREAK}|[\w-]+: .*)*"
    rf"([0-9A-Za-z+/=]{{20,}}(?:{KEY_BREAK}+[0-9A-Za-z+/=]{{20,}})*"
    rf"(?:{KEY_BREAK}+[0-9A-Za-z+/=]+{KEY_BREAK}*-----END)?)"
)
JWT = r"eyJ[\w-]{10,}\.(eyJ[\w-]{10,})\.[\w-]{20,}"
URL_PASSWORD = r"""://[^\s:/@"'`]*:([^\s/@"'`]{4,})@([\w.-]+)"""
_SECRET_NAME = (
    r"(?:(?i:secret|passw(?:or)?d|passphrase|pwd|token|secret_key_base"
    r"|(?:api|access|account|private|secret|signing|encryption|auth|role|master|service)[_-]?key)|_KEY|_PASS)"
)
# By a sign, after a type, on the next line, as the text of an XML element, or as a Kubernetes variable.
_GIVEN = (
    r"""(?:["'\]]{0,2}[ \t]*(?::?[ \t]*str(?:ing)?[ \t]*)?(?::=|=>|[:=]| =\n[ \t]+)[ \t]*|>"""
    r"""|["']?\n[ \t]+value: )"""
)
_INTRODUCED = r"\bBearer |\bPASSWORD |\bENV \w*(?:_KEY|SECRET|TOKEN|PASSWORD) |(?: -u|--user) [\w.@-]+:"
# No value starts with a dash, or `-----BEGIN` would pass for one. A Telegram token has a colon in it.
_VALUE = r"(?:\d{8,10}:)?[\w+/=.!@#$%^&*~][\w+/=.!@#$%^&*~-]{7,}"
ASSIGNED = rf"""(?:{_SECRET_NAME}{_GIVEN}|{_INTRODUCED}|Authorization{_GIVEN}["']?(?:Basic|Token) )(["'`]?)({_VALUE})"""
# Any string that stands where a secret would, whatever it is made of.
_QUOTED = (
    rf"""(?:(?i:secret(?:_?key)?|passw(?:or)?d|api_?key)(?:{_GIVEN}|(?: as \w+)?\)? (?:\|\||\?\?) )"""
    r"""|\bjwt\w*\.(?:sign|verify|encode|decode)\((?:[^(),{\n]+|\{[^{}]*\}), ?(?:key=)?|\bauth=\([^(),]+, ?)"""
    r"""(?:"([^"\n]{4,})"|'([^'\n]{4,})')"""
)
_ANY_STRING = r"""["']([\w+/=!@#$%^&*~-]{16,})["']"""
IN_PROSE = r"(?i:password|mot de passe) (?:is|est):? [`\"']?([\w!@#$%^&*+=-]{8,})"
_KEY = rf"{PRIVATE_KEY}|{TOKEN}|({JWT})"
_ANY_SECRET = any_of([_KEY, URL_PASSWORD, _QUOTED, _ANY_STRING, IN_PROSE, ASSIGNED])


def hide_keys(text: str) -> str:
    """Returns `text` without providers' tokens and private keys. It leaves all else alone, so it suits any output."""
    return compiled(_KEY).sub(_without_key, _as_valid_text(text))


def _as_valid_text(text: str) -> str:
    """Returns `text` with the stray bytes of a file name escaped, since RE2 reads only valid UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def redact(text: str) -> str:
    """Returns `text` without anything that may be a secret. It hides more than the rules report."""
    text = _as_valid_text(text)
    if not compiled(_ANY_SECRET).search(text):
        return text
    text = hide_keys(text)
    text = compiled(URL_PASSWORD).sub(_without_password, text)
    text = compiled(_QUOTED).sub(_without_quoted, text)
    text = compiled(_ANY_STRING).sub(_without_random_string, text)
    text = compiled(IN_PROSE).sub(_without_strong_password, text)
    return compiled(ASSIGNED).sub(_without_assigned, text)


def hide_strings(line: str) -> str:
    """Returns the line with every string hidden, but for the names of environment variables, which help to find it."""

    def hide(string: re.Match[str]) -> str:
        if re.fullmatch(r".[A-Z]+_[A-Z_]+.", string[0]):
            return string[0]
        return f"{string[1]}{HIDDEN}{string[1]}"

    return re.sub(r"""(["'`])(?:\\.|[^\\])*?(?:\1|$)""", hide, line)


def is_slug(token: str) -> bool:
    """Tells a name such as `sk-folding-cube-spinner` from the key that starts in the same way."""
    return re.fullmatch(r"sk(?:-[a-z]+\d?)+", token) is not None


def is_strong(password: str) -> bool:
    """Tells whether it mixes cases and digits, as rules for real passwords demand, and is no algorithm's name."""
    if re.search(r"(?i)test|argon|base64|sha\d|pbkdf", password):
        return False
    return all(re.search(kind, password) for kind in ("[a-z]", "[A-Z]", r"\d"))


def looks_random(value: str) -> bool:
    """Tell whether a value switches between letters and digits as often as keys do, and as words and names do not."""
    if len(value) < 16 or re.search(r"(?i)test|[a-z]{3}\.[a-z]{3}", value):
        return False
    runs = character_runs(value)
    has_digits = any(run.isdigit() for run in runs)
    return has_digits and len(runs) >= 7 and sum(map(len, runs)) / len(runs) < 3.2


def character_runs(value: str) -> list[str]:
    """Returns the words, the runs of capitals and the numbers that `value` is made of."""
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", value)


def _without_group(found: re.Match[str], group: int) -> str:
    start = found.start(group) - found.start()
    end = found.end(group) - found.start()
    return found[0][:start] + HIDDEN + found[0][end:]


def _without_key(found: re.Match[str]) -> str:
    group = next(group for group in (1, 2, 3) if found[group])
    if is_slug(found[group]):
        return found[0]
    return _without_group(found, group)


def _without_password(found: re.Match[str]) -> str:
    return _without_group(found, 1)


def _without_quoted(found: re.Match[str]) -> str:
    group = 1 if found[1] else 2
    # A lesson may quote a bad habit, as in `JWT_SECRET || "secret"`.
    if re.fullmatch(r"(?i)(?:dev.?)?secret|password|change.?me", found[group]):
        return found[0]
    return _without_group(found, group)


def _without_random_string(found: re.Match[str]) -> str:
    if looks_random(found[1]):
        return _without_group(found, 1)
    return found[0]


def _without_strong_password(found: re.Match[str]) -> str:
    if is_strong(found[1]):
        return _without_group(found, 1)
    return found[0]


def _without_assigned(found: re.Match[str]) -> str:
    quote, value = found.groups()
    if quote or looks_random(value):
        return _without_group(found, 2)
    return found[0]
