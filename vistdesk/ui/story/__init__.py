"""The story as a page to edit."""
