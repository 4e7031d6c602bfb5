"""What is known of a position, offline: its time zone, its town and the sights near it."""
