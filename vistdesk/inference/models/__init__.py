"""Each model behind its protocol."""
