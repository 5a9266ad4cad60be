"""The life of a table, written once for every game. Nothing here awaits, reads a clock or throws dice."""
