"""The base models: which they are, and how they reach this computer."""
