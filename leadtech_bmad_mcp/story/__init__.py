"""From Markdown to one `Story`."""
