"""Checks that hold a change to what the project itself does, or says that it does."""
