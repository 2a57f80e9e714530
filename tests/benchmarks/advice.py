"""Guidance, plan, checklist and the learning loop, against a large base."""

import sys

from tests.benchmarks import inputs
from tests.benchmarks.bench import Server, command, side_by_side
from tests.harness import LEADTECH


def with_base(folder, base, *arguments):
    return command(folder, "env", f"LEADTECH={base['LEADTECH']}", LEADTECH, *arguments, "--format", "json")


def guidance_plan_and_checklist(bench):
    folder, writer = inputs.clone(bench, "advice"), inputs.Writer(bench)
    base = writer.base(bench.scratch / "base", 5000)
    # Another story for each call, so that nothing can be remembered from the last.
    stories = [writer.story(15_000) for _ in range(48)]
    (folder / "story.md").write_text(stories[0])
    yardstick = command(folder, sys.executable, "-c", "import markdown_it")
    with Server(folder, env=base) as server:
        for tool, key, more in (
            ("get_guidance", "story_text", {}),
            ("validate_plan", "plan_text", {}),
            ("emit_checklist", "story_text", {"agent_role": "reviewer"}),
        ):
            ours, theirs = side_by_side(
                15, lambda tool=tool, key=key, more=more: server.tool(tool, **{key: stories.pop()}, **more)(), yardstick
            )
            bench.row(f"Warm `{tool}`, 5,000 entries", ours, "Python importing markdown-it", theirs, faster=1)
        lesson = {"why": writer.sentence(20), "proposal": writer.sentence(25)}
        bench.row("Warm `propose_capitalization`", side_by_side(9, server.tool("propose_capitalization", **lesson))[0])
        bench.row(
            "Warm `route_to_project_memory`",
            side_by_side(9, server.tool("route_to_project_memory", section="Lessons", content=lesson["why"]))[0],
        )
    for name in ("guide", "plan", "checklist", "story"):
        bench.row(f"Cold `{name}`", side_by_side(5, with_base(folder, base, name, "story.md"))[0])


def triage(bench):
    folder = inputs.clone(bench, "triage")
    bases = [inputs.Writer(bench).base(bench.scratch / f"inbox-{size}", 5000, size) for size in (500, 50)]
    many, few = side_by_side(3, *(with_base(folder, base, "triage") for base in bases))
    bench.row("Cold `triage`, 500 entries against 5,000", many, "50 entries", few, at_most=12)
    with Server(folder, env=bases[0]) as large, Server(folder, env=bases[1]) as small:
        many, few = side_by_side(5, large.tool("triage_capitalization"), small.tool("triage_capitalization"))
    bench.row("Warm `triage_capitalization`, first page", many, "50 entries", few, at_most=12)
