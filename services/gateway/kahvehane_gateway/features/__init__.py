"""A folder for each feature, with its routes, pages, templates and static files.

Every `Endpoints` and `Pages` in those folders is served. Nothing has to be listed here.
"""

from importlib import import_module
from pkgutil import walk_packages
from typing import TypeVar

from kahvehane_gateway.http.endpoints import Endpoints
from kahvehane_gateway.http.pages import Pages

T = TypeVar("T")


def declared(kind: type[T]) -> list[T]:
    modules = [import_module(each.name) for each in walk_packages(__path__, f"{__name__}.")]
    return [each for module in modules for each in vars(module).values() if isinstance(each, kind)]


ENDPOINTS = [endpoint for group in declared(Endpoints) for endpoint in group]
PAGES = [page for group in declared(Pages) for page in group]
