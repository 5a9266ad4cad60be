"""What an installation has and how it is set: its services, games, settings and lifetimes."""
