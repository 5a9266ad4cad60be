"""A socket follows one table: commands go to its referee, and commits come back from the log."""
