"""From many photos to the few that tell the story."""
