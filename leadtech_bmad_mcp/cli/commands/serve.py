"""Run the MCP server on standard input and output."""

import argparse
from pathlib import Path

from leadtech_bmad_mcp.cli.options import add_rules
from leadtech_bmad_mcp.server.app import TOOLSETS, build_server
from leadtech_bmad_mcp.server.sidecar import ServerOptions


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--root", action="append", type=Path, default=[], metavar="DIR", help="a project to serve; repeatable"
    )
    parser.add_argument("--toolsets", default="gates", metavar="A,B", help=f"of {', '.join(TOOLSETS)}; default: gates")
    parser.add_argument(
        "--allow-wide-sandbox",
        action="store_true",
        help="let codex-run leave the read-only sandbox; needs LEADTECH_MCP_ALLOW_WRITE=1 too",
    )
    add_rules(parser)


def run(args: argparse.Namespace) -> int:
    toolsets = [name.strip() for name in args.toolsets.split(",")]
    build_server(toolsets, ServerOptions(args.root, getattr(args, "rules", None), args.allow_wide_sandbox)).run()
    return 0
