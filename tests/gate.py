"""The patch gate, called in this process, and code that it has something to say about."""

from leadtech_bmad_mcp.gates.patch import validate_patch
from leadtech_bmad_mcp.gates.selection import Selection
from leadtech_bmad_mcp.gates.stories import load_story
from leadtech_bmad_mcp.project.project import Project

EVAL = "const probe = eval(userInput);\n"
SESSION = "await prisma.session.create({ data: { userId, token } });\n"


def numbered(count, start=1):
    return "".join(f"const v{number} = {number};\n" for number in range(start, start + count))


def gate(repo, story=None, strict=True, **selection):
    project = Project(repo.root)
    claimed = load_story(project, repo.root / story) if story else None
    return validate_patch(project, Selection(**selection), story=claimed, strict=strict)


def places(report, rule="common.dynamic-code"):
    return [(f.path, f.line) for f in (*report.blocking_issues, *report.red_flags) if f.rule == rule]


def blockers(report):
    return [finding.rule for finding in report.blocking_issues]
