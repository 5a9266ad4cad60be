"""How long each kind of row is kept. docs/operations.md lists the same."""

from datetime import timedelta

PRUNE_EVERY = 3600

IDLE_SESSION = timedelta(days=365)
IDLE_GUEST = timedelta(days=30)
"""Only a guest who never sat at a table. The log names the others for good."""
NOTICE = timedelta(days=90)
WRONG_GUESS = timedelta(minutes=15)
ABANDONED_SEEK = timedelta(days=1)
TABLE_REQUEST = timedelta(days=30)
SPENT_WAKEUP = timedelta(days=7)
FAILED_REVIEW = timedelta(days=1)
