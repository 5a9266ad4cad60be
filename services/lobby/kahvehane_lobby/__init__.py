"""Who the players are, and how they find a table."""
