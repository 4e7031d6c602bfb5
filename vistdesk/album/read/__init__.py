"""From files to facts: finding them, decoding them, and their dates, positions and places."""
