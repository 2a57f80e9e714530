"""Curated lessons and their search index."""
