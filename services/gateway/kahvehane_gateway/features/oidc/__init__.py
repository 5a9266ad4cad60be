"""Signing in with the site's OpenID Connect provider."""
