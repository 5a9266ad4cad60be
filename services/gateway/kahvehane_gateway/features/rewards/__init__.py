"""Profiles, boards and rankings."""
