"""The content security policy: what a page may load, and who may frame it."""

from functools import cache

from kahvehane.config.settings import Settings, read
from kahvehane_gateway.http.origins import allowed_origins

HEADER = "Content-Security-Policy"


@cache
def content_policy(has_operators_files: bool = False, is_widget: bool = False) -> str:
    """No page runs a script that is inline or from another origin."""
    allowed = allowed_origins(read(Settings))
    sources = {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'self'", *allowed] if is_widget else allowed or ["'none'"],
        "object-src": ["'none'"],
    }
    if has_operators_files:
        elsewhere = ["'self'", "https:", *allowed]
        sources["form-action"] += allowed
        sources["img-src"] = [*elsewhere, "data:"]
        sources["font-src"] = [*elsewhere, "data:"]
        sources["style-src"] = [*elsewhere, "'unsafe-inline'"]
    return "; ".join(f"{name} {' '.join(values)}" for name, values in sources.items())
