"""The tournaments service. See docs/tournaments.md."""
