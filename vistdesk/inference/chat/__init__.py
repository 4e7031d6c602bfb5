"""Models of the user's choice, on a server or from the hub, and the choice itself."""
