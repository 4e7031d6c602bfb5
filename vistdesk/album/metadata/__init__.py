"""What cameras and owners say of a photo: one module for each source, and `ranking` to say whom to believe."""
