"""The method itself, free of models and windows: graph, storyline, bridges and the Story value."""
