"""Checking the webhook's two settings. No message quotes them, since either may hold a secret."""

import base64
from urllib.parse import urlsplit

_SECRET_PREFIX = "whsec_"
_KEY_BYTES = range(24, 65)


def fault_of_webhook(url: str, secret: str) -> str | None:
    if not (url or secret):
        return None
    if not (url and secret):
        return "the settings webhook_url and webhook_secret go together, and only one is set"
    if not _is_address(url):
        return "the setting webhook_url must be an http or https address, such as https://example.org/hook"
    if not _is_secret(secret):
        return (
            "the setting webhook_secret must be whsec_ and then 24 to 64 bytes in base64, "
            "such as `echo whsec_$(openssl rand -base64 32)` prints"
        )
    return None


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in ("http", "https") and url.isprintable() and " " not in url


def _is_secret(secret: str) -> bool:
    encoded = secret.removeprefix(_SECRET_PREFIX)
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        return False
    return secret.startswith(_SECRET_PREFIX) and len(key) in _KEY_BYTES
