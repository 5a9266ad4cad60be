"""Friends, blocks and privacy."""
