"""The rules of clubs' seasons."""
