"""Outside copies: encrypted backups that restic sends to a store off the machine, every few minutes."""
