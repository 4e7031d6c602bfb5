"""Write a sentence for each photo, and the titles."""
