"""Who the players are. None of this is in the log, so an account can be erased."""
