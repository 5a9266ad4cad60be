"""The computer players of 101. Each sees only its seat's `Sight101`."""
