"""Records, keys, the dice's statistics, and the verifier."""
