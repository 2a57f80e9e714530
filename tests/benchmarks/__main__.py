"""Times each feature on a git repository, beside its peers. The repository is only read.

.venv/bin/python -m tests.benchmarks REPOSITORY [--only PART ...]
"""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

from leadtech_bmad_mcp.project.bundled import PACKAGE
from tests.benchmarks import advice, gate, load
from tests.benchmarks.bench import Bench

PARTS = {
    "small": gate.small_change,
    "large": gate.large_change,
    "replay": gate.replay,
    "server": load.server_start,
    "advice": advice.guidance_plan_and_checklist,
    "triage": advice.triage,
    "scaling": load.scaling,
    "soak": load.soak,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help=", ".join(PARTS))
    args = parser.parse_args()
    # As an installer does, and as the peers' installers did.
    compileall.compile_dir(PACKAGE, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.repository.resolve(), Path(scratch))
        os.environ.pop("LEADTECH", None)
        os.environ["XDG_CACHE_HOME"] = str(bench.scratch / "cache")
        print("| Work | Ours | Compared with | Result | Target |\n|---|---|---|---|---|")
        for part in args.only:
            PARTS[part](bench)
        print("", *bench.notes, sep="\n")


main()
