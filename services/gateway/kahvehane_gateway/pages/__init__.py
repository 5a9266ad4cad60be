"""Pages, rendered on the server. Whatever moves on them is in static/."""

from kahvehane_gateway.pages import front, house, people, tables

ROUTES = [route for part in (front, tables, people, house) for route in part.routes]
