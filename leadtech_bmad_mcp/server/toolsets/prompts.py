"""A prompt for each of the three roles, for clients in which BMAD's customization does not reach the agent."""

from leadtech_bmad_mcp.project.text import printable
from leadtech_bmad_mcp.server.sidecar import Sidecar


def register(server: Sidecar) -> None:
    @server.prompt()
    def analyst(story_path: str = "") -> str:
        """Add the patterns, risks and gates that matter to a story."""
        return _prompt("analyst", story_path)

    @server.prompt()
    def builder(story_path: str = "") -> str:
        """Implement a story: gate the plan, write the code, gate the patch."""
        return _prompt("builder", story_path)

    @server.prompt()
    def reviewer(story_path: str = "") -> str:
        """Review a change with a checklist and an advisory gate."""
        return _prompt("reviewer", story_path)


def _prompt(role: str, story_path: str) -> str:
    from leadtech_bmad_mcp.wiring.steps import playbook

    story = f"the story {printable(story_path)}" if story_path else "the story at hand (ask which, if it is not clear)"
    book = playbook()
    return f"You are the {role} of {story}. Take these steps in order.\n\n{book.sections(book.prompts[role])}"
