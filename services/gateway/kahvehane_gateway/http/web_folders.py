"""The folders that pages are made from: the gateway's own, its features', and each installed game's."""

from functools import cache
from pathlib import Path

from kahvehane.plugins.web import web_parts

GATEWAY = Path(__file__).parents[1]


@cache
def package_folders() -> tuple[Path, ...]:
    """Each has a `locale/` for all that it holds."""
    return tuple(dict.fromkeys([GATEWAY, *(part.folder for part in web_parts().values())]))


@cache
def web_folders() -> tuple[Path, ...]:
    """Each may hold `templates/` and `static/`. Where two have the same name, the first wins."""
    return (GATEWAY, *sorted(GATEWAY.glob("features/*/")), *package_folders()[1:])
