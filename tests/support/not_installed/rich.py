"""Hides a library that only the tests' tools bring. structlog would import it in every process of a site."""

raise ImportError("rich is not among Kahvehane's dependencies")
