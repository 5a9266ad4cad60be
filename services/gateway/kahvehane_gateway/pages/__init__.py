"""Pages, rendered on the server. Whatever moves on them is in static/."""

from kahvehane_gateway.pages import front, people, site, tables

ROUTES = [route for part in (front, tables, people, site) for route in part.routes]
