"""The truth: one append-only JetStream subject for each table."""
