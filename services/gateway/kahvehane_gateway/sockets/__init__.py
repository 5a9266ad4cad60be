"""A socket follows one table, or a player's news."""
