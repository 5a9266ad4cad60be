"""Moderators make and revoke invitations."""

from kahvehane.contracts import Nothing, invitations
from kahvehane.contracts.invitations import Invitation, InvitationRequest, Invitations, NewInvitation
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Endpoints

api = Endpoints("moderation")


@api("GET", "/moderation/invitations", anyone=False)
async def site_invitations(context: RequestContext) -> Invitations:
    """The invitations to the site that can still be used."""
    return await context.ask(invitations.INVITATIONS, Nothing())


@api("POST", "/moderation/invitations", status=201)
async def invite_to_site(context: RequestContext, body: NewInvitation) -> Invitation:
    """Make an invitation to the site. Its link is /join/{id}."""
    return await context.ask(invitations.INVITE, InvitationRequest(context.request_id, body, context.me.id))


@api("DELETE", "/moderation/invitations/{id}", idempotent=True)
async def revoke_site_invitation(context: RequestContext) -> Nothing:
    """Revoke an invitation to the site."""
    return await context.ask(invitations.REVOKE_INVITATION, context.path_part("id"))
