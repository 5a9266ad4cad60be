"""Pages, the HTTP API and WebSockets. The gateway is stateless: it only asks other services."""
