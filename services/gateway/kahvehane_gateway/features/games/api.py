"""The routes that the installed games add."""

from kahvehane.plugins.web import web_parts
from kahvehane_gateway.http.endpoints import Endpoints

api = Endpoints("games")

for _game, _part in web_parts().items():
    for _route in _part.routes:
        _options = _route._asdict()
        _handler = _options.pop("handler")
        api(**_options, tag=_game)(_handler)
