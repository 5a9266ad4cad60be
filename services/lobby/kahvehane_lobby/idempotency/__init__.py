"""Saved answers to requests that had an `Idempotency-Key`, shared by every gateway."""
