"""The HTTP API. See docs/api.md."""

from kahvehane_gateway.api import accounts, company, fairness, inbox, rewards, tables

ENDPOINTS = [
    endpoint for part in (accounts, tables, company, inbox, rewards, fairness) for endpoint in part.api
]
