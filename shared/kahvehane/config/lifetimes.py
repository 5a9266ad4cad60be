"""How long each kind of row is kept. docs/operations.md lists the same."""

from datetime import timedelta

PRUNE_EVERY = 3600

IDLE_SESSION = timedelta(days=365)
IDLE_GUEST = timedelta(days=30)
"""Only a guest who never sat at a table. The log names the others for good."""
NOTICE = timedelta(days=90)
CHAT = timedelta(days=30)
SOCKET_EVENT = timedelta(days=30)
PERFORMANCE = timedelta(days=14)
"""The figures of each minute, and outages."""
WRONG_GUESS = timedelta(minutes=15)
CONFIRMATION = timedelta(minutes=5)
"""How long a password, or a fresh sign-in at the provider, counts for an act that asks for one."""
RECOVERY_LINK = timedelta(days=1)
ABANDONED_SEEK = timedelta(days=1)
VISIT = timedelta(days=1)
LOOKOUT = timedelta(hours=12)
SAVED_ANSWER = timedelta(days=1)
TABLE_REQUEST = timedelta(days=30)
ENDED_TABLE = timedelta(days=7)
"""In the clock, where the row makes a late commit harmless."""
SEEN_ENDING = timedelta(minutes=1)
FAILED_REVIEW = timedelta(days=1)
