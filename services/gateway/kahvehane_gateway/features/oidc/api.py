"""A player's link to the provider."""

from kahvehane.contracts import Nothing, identities
from kahvehane.contracts.identities import WaysIn
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

api = Endpoints("accounts")


@api("GET", "/me/identity", allow_banned=True)
async def ways_in(context: RequestContext) -> WaysIn:
    """Whether your account has a password, and whether it is linked to the site's provider."""
    return await context.ask(identities.WAYS_IN, context.token)


@api("DELETE", "/me/identity")
async def unlink_identity(context: RequestContext) -> Nothing:
    """Stop signing in with the provider. The account must have a password."""
    return await context.ask(identities.UNLINK_IDENTITY, context.me.id)
