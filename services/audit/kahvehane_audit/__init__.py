"""Checking records and logs. See docs/records.md."""

from kahvehane_audit.records import Unreadable, Verdict, verify

__all__ = ["Unreadable", "Verdict", "verify"]
