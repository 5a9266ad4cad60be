"""Telling players what waits for them: an inbox, and Web Push for a browser that is closed."""
