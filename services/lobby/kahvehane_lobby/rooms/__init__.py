"""Rooms: a group's permanent link, with a game and a running score."""
