"""The word lists of `vocabulary.yaml`."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml


@functools.cache
def vocabulary() -> dict[str, Any]:
    return dict(yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CBaseLoader))


@functools.cache
def phrases(key: str) -> re.Pattern[str]:
    return any_of(vocabulary()[key])


def any_of(listed: Iterable[str]) -> re.Pattern[str]:
    """Finds phrases as whole words in folded text, the longest first."""
    choices = (re.escape(phrase).replace(r"\*", r"\w*") for phrase in sorted(listed, key=len, reverse=True))
    return re.compile(rf"(?<![\w-])(?:{'|'.join(choices)})(?!\w)")
