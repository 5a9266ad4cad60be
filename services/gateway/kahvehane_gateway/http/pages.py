"""A page is a function from a request's context to a response."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from aiohttp import web

from kahvehane_gateway.http.access import Reach
from kahvehane_gateway.http.context import RequestContext

PageHandler = Callable[[RequestContext], Awaitable[web.Response]]


@dataclass(frozen=True)
class PageRoute:
    path: str
    handler: PageHandler
    identify: bool
    allow_banned: bool
    reach: Reach

    async def serve(self, request: web.Request) -> web.Response:
        context = RequestContext(request)
        if self.identify:
            await context.identify(self.allow_banned)
        return await self.handler(context)


class Pages(list[PageRoute]):
    """A decorator that collects a module's pages."""

    def __call__(
        self, path: str, *, identify: bool = True, allow_banned: bool = False, reach: Reach = "members"
    ) -> Callable[[PageHandler], PageHandler]:
        """Without `identify`, the lobby is not asked who the visitor is."""

        def add(handler: PageHandler) -> PageHandler:
            self.append(PageRoute(path, handler, identify, allow_banned, reach))
            return handler

        return add
