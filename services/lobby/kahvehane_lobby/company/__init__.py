"""Talk at the tables, and what players and operators do about bad company."""
