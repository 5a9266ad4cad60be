"""`make chaos`: play through faults, and hold what the players saw against the log."""
