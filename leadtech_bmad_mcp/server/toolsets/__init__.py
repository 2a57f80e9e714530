"""One module for each toolset, with `register(server)`."""
