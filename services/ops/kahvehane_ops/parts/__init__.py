"""The parts of a site, which know each other: its streams, database, archive and keys."""
