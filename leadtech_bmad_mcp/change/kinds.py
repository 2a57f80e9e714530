"""What a file is to the gate, from its path."""

from typing import Literal

Kind = Literal["source", "test", "config", "docs", "artefact", "tooling", "foreign"]
