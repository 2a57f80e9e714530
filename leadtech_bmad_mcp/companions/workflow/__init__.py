"""Runs the workflows of the BMAD that a project has installed, a step at a time."""
