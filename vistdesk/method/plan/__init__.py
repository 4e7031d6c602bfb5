"""Infer what comes before and after each photo, and find the path through the story graph."""
