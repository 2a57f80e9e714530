"""The project's root, configuration and BMAD layout, and how its files are read and written."""
