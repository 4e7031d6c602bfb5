"""From files to photos: finding, reading, dating and ordering them. Originals are only ever read."""
