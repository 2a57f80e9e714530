"""Measuring, and the rows of the table."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from tests.harness import LEADTECH


@dataclass
class Bench:
    repository: Path
    scratch: Path
    notes: list = field(default_factory=list)

    def row(self, work, ours, peer="", theirs=None, faster=None, at_most=None):
        """Times are in seconds. The target is `faster` times the peer's speed, or `at_most` times its time."""
        compared = result = target = ""
        if theirs:
            compared = f"{peer}: {milliseconds(theirs)}"
            result = f"{ours / theirs:.2f}x the time" if at_most else f"{theirs / ours:.2f}x the speed"
        if faster or at_most:
            met = theirs / ours >= faster if faster else ours / theirs <= at_most
            target = f"{faster or at_most}x: {'met' if met else 'missed'}"
        print(f"| {work} | {milliseconds(ours)} | {compared} | {result} | {target} |", flush=True)

    def amount(self, work, value, unit, under):
        print(
            f"| {work} | {round(value, 1):,} {unit} | | | under {under:,}: {'met' if value < under else 'missed'} |",
            flush=True,
        )


def milliseconds(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def side_by_side(runs, *actions):
    """The median wall time of each action. They take turns, after a run that fills the file system's cache."""
    times = [[] for _ in actions]
    for _ in range(runs + 1):
        for action, taken in zip(actions, times, strict=True):
            start = time.perf_counter()
            action()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def command(folder, *words, shell=False):
    """An action that runs a program and gives its output. Exit code 1 means findings."""

    def run():
        done = subprocess.run(words[0] if shell else words, cwd=folder, capture_output=True, text=True, shell=shell)
        if done.returncode not in (0, 1, 123) or "Traceback" in done.stderr:
            sys.exit(f"{words} failed with exit code {done.returncode}:\n{done.stderr[-2000:]}{done.stdout[-500:]}")
        return done.stdout

    return run


def peak_megabytes(folder, *words):
    """Of the program and all its children together, as Linux apportions shared pages, sampled as it runs."""
    peak = 0
    with tempfile.TemporaryFile() as output, subprocess.Popen(words, cwd=folder, stdout=output) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.002)
    return peak


def megabytes(pid):
    try:
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("Pss:")[2].split()[0]) / 1024
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (OSError, IndexError):
        return 0
    return own + sum(map(megabytes, children))


class Server:
    """Bare JSON-RPC over stdio, so that no client library's time is counted."""

    def __init__(self, folder, *arguments, env=None):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [LEADTECH, "serve", *arguments], cwd=folder, stdin=pipe, stdout=pipe, env=os.environ | (env or {})
        )
        self.sent = 0
        self.request(
            "initialize",
            {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}},
        )
        self.write({"method": "notifications/initialized"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def write(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def send(self, method, params):
        self.sent += 1
        self.write({"id": self.sent, "method": method, "params": params})
        return self.sent

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def request(self, method, params):
        self.send(method, params)
        return self.receive()["result"]

    def tool(self, name, **arguments):
        """An action that calls the tool and gives its result."""

        def call():
            result = self.request("tools/call", {"name": name, "arguments": arguments})
            if result.get("isError"):
                sys.exit(f"{name} failed: {result['content']}")
            return result["structuredContent"]

        return call
