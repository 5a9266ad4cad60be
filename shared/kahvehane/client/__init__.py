"""A typed, asynchronous client of the public API. See docs/api.md."""

from kahvehane.client.http import Client
from kahvehane.client.socket import LiveTable
from kahvehane.refusal import Refused
from kahvehane.table.commands import Cancel, Ready, Return, Start

__all__ = ["Cancel", "Client", "LiveTable", "Ready", "Refused", "Return", "Start"]
