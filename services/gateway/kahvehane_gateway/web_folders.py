"""The folders that pages are made from: the gateway's own, and each installed game's."""

from functools import cache
from pathlib import Path

from kahvehane.plugins.web import web_parts

GATEWAY = Path(__file__).parent


@cache
def web_folders() -> tuple[Path, ...]:
    """Each may hold `templates/`, `static/` and `locale/`. Where two have the same name, the first wins."""
    return tuple(dict.fromkeys([GATEWAY, *(part.folder for part in web_parts().values())]))
