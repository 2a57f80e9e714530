"""The opt-in toolsets: agents, workflow and director."""
