"""Guidance, and the gates on a plan and on a patch."""
