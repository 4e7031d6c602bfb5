"""From files to shots: finding and unpacking them, decoding them, and counting each shot once."""
