"""The agents that a project defines, and conversations with them through Codex."""
