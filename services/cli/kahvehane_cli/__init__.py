"""The `kahvehane` command."""
