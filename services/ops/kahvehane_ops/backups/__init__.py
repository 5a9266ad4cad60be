"""`kahvehane backup` and `restore`. docs/records.md describes the file."""
