"""The routes and pages that the installed games add."""
