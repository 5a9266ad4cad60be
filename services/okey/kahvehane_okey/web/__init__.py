"""Okey's pages."""

from pathlib import Path

from kahvehane.plugins.web import WebPart
from kahvehane_okey.web.feeding import feeding_evidence

WEB = WebPart(Path(__file__).parent, position=20, evidence=feeding_evidence)
YUZBIR_WEB = WebPart(Path(__file__).parent, position=30)
