"""Commands that answer questions about positions, with no server."""
