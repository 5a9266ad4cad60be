"""The routes that the installed games add."""

from kahvehane.plugins.web import web_parts
from kahvehane_gateway.api.endpoints import Endpoint, Endpoints


def _endpoints_of(game: str) -> list[Endpoint]:
    endpoints = Endpoints(tag=game)
    for route in web_parts()[game].routes:
        options = route._asdict()
        handler = options.pop("handler")
        endpoints(**options)(handler)
    return endpoints


api = [endpoint for game in web_parts() for endpoint in _endpoints_of(game)]
