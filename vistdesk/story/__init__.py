"""The stored Story value, its graph, and what a user can do to it. None of it needs a model."""
