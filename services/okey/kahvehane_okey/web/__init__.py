"""Okey's pages and routes."""

from pathlib import Path

from kahvehane.plugins.web import WebPart
from kahvehane_okey.web.feeding import feeding_evidence
from kahvehane_okey.web.pages import PAGES, TABLE_PAGES
from kahvehane_okey.web.routes import ROUTES

WEB = WebPart(
    Path(__file__).parent,
    position=20,
    table_pages=TABLE_PAGES,
    pages=PAGES,
    routes=ROUTES,
    evidence=feeding_evidence,
)
YUZBIR_WEB = WebPart(Path(__file__).parent, position=30, table_pages=TABLE_PAGES)
