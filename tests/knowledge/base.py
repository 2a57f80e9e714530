"""The invented base and its queries."""

from pathlib import Path

import yaml

HERE = Path(__file__).parent
LESSONS = yaml.safe_load((HERE / "lessons.yaml").read_text(encoding="utf-8"))
QUERIES = yaml.safe_load((HERE / "queries.yaml").read_text(encoding="utf-8"))


def base_files(folder=".leadtech/knowledge"):
    return {
        f"{folder}/{name}": "".join(f"## {title}\n\n{text}\n\n" for title, text in lessons.items())
        for name, lessons in LESSONS.items()
    }
