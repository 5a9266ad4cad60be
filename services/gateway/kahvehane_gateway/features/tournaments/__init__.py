"""Organising, entering and following tournaments."""
