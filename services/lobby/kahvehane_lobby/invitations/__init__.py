"""Invitations to a site that is not open to all."""
