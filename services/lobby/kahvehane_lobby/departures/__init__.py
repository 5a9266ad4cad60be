"""Taking a player out of the tables and tournaments that they may no longer be in."""
