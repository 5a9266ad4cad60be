"""Auditing a whole site: every table, and everything that was derived from them."""
