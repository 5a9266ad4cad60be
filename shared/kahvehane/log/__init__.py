"""The event log, which is the source of truth: one append-only JetStream subject for each table."""
