"""Players, their names, and the ways to sign in."""
