"""The machinery of routes and pages. It knows no feature."""
