"""From git or from diff text to one `Change`."""
