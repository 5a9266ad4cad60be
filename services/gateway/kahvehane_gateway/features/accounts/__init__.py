"""Guests, accounts, sessions, and a player's own data."""
