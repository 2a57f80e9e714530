"""What the tests run in other processes."""

from leadtech_bmad_mcp.curation.propose import propose


def propose_fifty(project, writer):
    texts = [(f"Seen by writer {writer}.", f"Lesson w{writer}n{number}.\nIts second line.") for number in range(50)]
    for why, proposal in texts:
        propose(project, why, proposal, None, None, dry_run=False)
    return texts
