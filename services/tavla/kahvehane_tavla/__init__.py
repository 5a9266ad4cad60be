"""Tavla: its rules, bot, pages, file format and commands, and its referee service."""
