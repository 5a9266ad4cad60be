"""Computer players. They see one seat's view, and play by the same commands as people."""
