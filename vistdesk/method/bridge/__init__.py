"""Find what more can be told between two photos, and tell it."""
