"""Logs, metrics and health checks. Each says which service it is of."""
