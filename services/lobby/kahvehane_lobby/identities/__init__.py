"""Accounts that sign in with the site's OpenID Connect provider."""
