"""Read models. Everything here can be dropped and made again from the log."""
