"""Progress notifications for a tool that runs another program."""

import itertools
from collections.abc import Awaitable, Callable
from typing import Any

from mcp.server.mcpserver import Context


def progress_of(context: Context[Any, Any]) -> Callable[[str], Awaitable[None]]:
    """The total is unknown, so each message counts one more."""
    counter = itertools.count(1)
    return lambda message: context.report_progress(next(counter), message=message)
