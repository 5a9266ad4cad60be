"""What shared pages take from a game's templates."""

from functools import cache
from typing import Any

from jinja2 import Environment, TemplateNotFound


@cache
def exports_of(templates: Environment, name: str, game: str) -> dict[str, Any]:
    """The variables and macros of `<game>/<name>.html`, over those of `game_defaults/<name>.html`."""
    exports = _exports(templates, f"game_defaults/{name}.html", game)
    try:
        return exports | _exports(templates, f"{game}/{name}.html", game)
    except TemplateNotFound:
        return exports


def _exports(templates: Environment, path: str, game: str) -> dict[str, Any]:
    module = templates.get_template(path).make_module({"game": game})
    return {key: value for key, value in vars(module).items() if not key.startswith("_")}
