"""The graph that planned the story."""
