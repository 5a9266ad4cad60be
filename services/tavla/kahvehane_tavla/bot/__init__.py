"""The tavla computer: its play, hints and reviews. Only the bots service and the CLI load this."""
