"""The learning loop: inbox, triage, project memory, replay and the pilot report."""
