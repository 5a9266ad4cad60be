"""Pages, rendered on the server. Whatever moves on them is in static/."""

from kahvehane_gateway.pages import (
    community,
    front,
    games,
    identity,
    moderation,
    people,
    site,
    tables,
    tournaments,
)

ROUTES = [
    route
    for part in (front, tables, people, community, tournaments, moderation, site, identity, games)
    for route in part.routes
]
