"""The load generator: players like any others, who play at random."""
