"""Finding a table, playing at it, and replaying it."""
