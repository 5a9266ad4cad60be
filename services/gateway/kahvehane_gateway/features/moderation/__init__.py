"""Reports, and the moderators' routes and pages."""
