"""A club's seasons."""
