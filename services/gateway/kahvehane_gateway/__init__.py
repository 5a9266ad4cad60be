"""Pages, the HTTP API and WebSockets. It holds no state and has no database: it asks."""
