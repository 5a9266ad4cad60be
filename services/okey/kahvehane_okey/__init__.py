"""Okey: its rules, bots, pages and commands, and its referee service."""
