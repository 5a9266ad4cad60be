"""Keeping a site on one server: its files, its nightly backup, and the doctor."""
