"""The tavla referee."""
