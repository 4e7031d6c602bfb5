"""Choosing photos from a large album."""
