"""Rooms: a group's permanent link."""
