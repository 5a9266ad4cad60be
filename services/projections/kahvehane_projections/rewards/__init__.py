"""Elo, çekirdek and the weekly board: a fold of the results stream."""
