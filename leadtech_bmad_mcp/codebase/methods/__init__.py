"""The members of the project's own classes and objects, and the methods that code calls on them."""
