"""The triples that a user adds to the knowledge graph."""
