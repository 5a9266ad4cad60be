"""How players find a table."""
