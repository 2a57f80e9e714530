"""Secrets in any text file."""

from collections.abc import Iterator

from leadtech_bmad_mcp.rulebook.hit import Hit
from leadtech_bmad_mcp.rulebook.secrets import find_secrets
from leadtech_bmad_mcp.rulebook.source import Source


def in_text(source: Source) -> Iterator[Hit]:
    for secret in find_secrets(source.text):
        # Tests are full of made-up passwords and tokens.
        if secret.certain or source.file.kind != "test":
            hit = source.hit(secret.start, secret.end, secret.what, secret.certain)
            yield hit._replace(secret=secret.value, text=secret.value)
