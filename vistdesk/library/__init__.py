"""Saved stories and their display copies."""
