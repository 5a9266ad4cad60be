"""Tavla's pages and routes."""

from pathlib import Path

from kahvehane.plugins.web import WebPart
from kahvehane_tavla.api.calls import REFUSALS
from kahvehane_tavla.web.pages import PAGES, error_rate_evidence, error_rate_part, review_page
from kahvehane_tavla.web.routes import ROUTES

WEB = WebPart(
    Path(__file__).parent,
    position=10,
    table_pages={"review": review_page},
    pages=PAGES,
    routes=ROUTES,
    refusals=REFUSALS,
    profile=error_rate_part,
    evidence=error_rate_evidence,
)
BACKGAMMON_WEB = WebPart(Path(__file__).parent, position=40, table_pages={"review": review_page})
