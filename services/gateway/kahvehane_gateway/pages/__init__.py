"""Pages, rendered on the server. Whatever moves on them is in static/."""

from kahvehane_gateway.pages import community, front, people, site, tables

ROUTES = [route for part in (front, tables, people, community, site) for route in part.routes]
