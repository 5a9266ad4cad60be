"""The coach: analysis, imported matches, practice and error rates. It runs in the bots service."""
