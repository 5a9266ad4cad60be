"""Notices, and Web Push."""
