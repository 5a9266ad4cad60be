"""The rules of a tournament. Pure: no I/O, clock or randomness. See docs/tournaments.md."""
