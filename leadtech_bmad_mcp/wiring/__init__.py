"""Connecting a project to the gate: init, doctor and the agents' hooks."""
