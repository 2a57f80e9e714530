"""Rules: their model, their layers and their matchers."""
