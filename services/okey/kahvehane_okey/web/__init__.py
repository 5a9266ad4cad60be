"""Okey's pages."""

from pathlib import Path

from kahvehane.plugins.web import WebPart

WEB = WebPart(Path(__file__).parent, position=20)
YUZBIR_WEB = WebPart(Path(__file__).parent, position=30)
