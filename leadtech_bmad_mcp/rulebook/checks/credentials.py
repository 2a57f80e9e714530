"""Secrets in any text file."""

import re
from collections.abc import Iterator

from leadtech_bmad_mcp.change.kinds import Kind
from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.regexes import compiled
from leadtech_bmad_mcp.rulebook.secrets import Secret, find_secrets, is_made_up, is_placeholder, is_public
from leadtech_bmad_mcp.rulebook.source import Source

_LITERAL = (
    r"""(\w*(?i:password|passwd|secret|(?:secret|api|secretOr)_?key))["']?(?:: ?str\w*)? ?:?[:=] ?"""
    r"""["']([\w!@#%^&*+=-][\w!@#$%^&*+=-]{7,})["']"""
)
_SIGNS_THINGS = r"(?i)(?:jwt|session|cookie|signing|auth)_?secret|^secret_?(?:or)?key$"
_IS_A_NAME = r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[a-z]+(?:[A-Z][a-z]+)+|[a-z]*[_-]?secret(?:[_-]?key)?|(?i:.*test.*)"


def in_text(source: Source) -> Iterator[Hit]:
    for secret in find_secrets(source.text):
        if _counts_in(source.file.kind, secret):
            hit = source.hit(secret.start, secret.end, secret.what, secret.certain)
            yield hit._replace(secret=secret.value, text=secret.value)


def chosen_by_hand(source: Source) -> Iterator[Hit]:
    """A password or a signing secret that does not look random, which only its place in code gives away."""
    for found in compiled(_LITERAL).finditer(source.text):
        name, value = found.groups()
        is_credential = re.search(r"[A-Za-z].*\d", value[:100]) or re.search(_SIGNS_THINGS, name)
        is_harmless = re.fullmatch(_IS_A_NAME, value[:100]) or is_placeholder(value) or is_public(name, value)
        if is_credential and not is_harmless and not any(find_secrets(found[0])):
            is_code = source.view("code")[found.end() - 1] != " "
            if is_code:
                yield source.hit(*found.span(), "a literal credential", False)._replace(secret=value, text=value)


def _counts_in(kind: Kind, secret: Secret) -> bool:
    """Tests and other people's code are full of made-up passwords and tokens, and prose has its samples."""
    if kind in ("test", "foreign"):
        return secret.certain
    return kind in ("source", "config") or not is_made_up(secret.value)
