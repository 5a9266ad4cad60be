"""Who may see or organise a tournament."""

import hmac
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from kahvehane.contracts import Nothing, tournaments
from kahvehane.contracts.tournaments import (
    Request,
    SummaryQuery,
    TournamentDetails,
    TournamentQuery,
    TournamentSummary,
)
from kahvehane.log.tournaments import SPELLING, no_such_tournament
from kahvehane.messaging.calls import Call
from kahvehane_gateway.http.club_tables import shut_out_of_club
from kahvehane_gateway.http.context import RequestContext

T = TypeVar("T")


class TournamentAccess(NamedTuple):
    """A tournament, as it stands to the one who asks."""

    id: str
    summary: TournamentSummary
    details: TournamentDetails
    may_organise: bool


async def tournament_in_path(context: RequestContext) -> TournamentAccess:
    parts = context.request.match_info
    return await tournament_called(context, parts["tournament"], parts.get("television", ""))


async def tournament_called(
    context: RequestContext, tournament_id: str, television: str = ""
) -> TournamentAccess:
    """Refuses whoever may not see it. `television` is the key of a link to its wall."""
    if not SPELLING.fullmatch(tournament_id):
        raise no_such_tournament()
    summary = await context.ask(tournaments.SUMMARY, SummaryQuery(tournament_id, context.visitor_id))
    query = TournamentQuery({tournament_id: summary.terms.club}, context.visitor_id, with_reasons=True)
    details = (await context.ask(tournaments.TOURNAMENT_DETAILS, query))[tournament_id]
    if television and not hmac.compare_digest(television.encode(), (details.television or "").encode()):
        raise tournaments.LINK_REVOKED()
    if not (television or _may_see(context, summary, details, summary.entered)):
        raise shut_out_of_club(context) if summary.terms.club else no_such_tournament()
    if details.standing:
        may_organise = details.standing.role == "admin"
    else:
        may_organise = bool(context.visitor) and summary.terms.organiser == context.visitor_id
    return TournamentAccess(tournament_id, summary, details, may_organise)


async def organised_by_me(context: RequestContext) -> TournamentAccess:
    access = await tournament_in_path(context)
    if not access.may_organise:
        raise tournaments.NOT_ORGANISER()
    return access


async def ask_as_organiser(context: RequestContext, call: Call[Request[T], Nothing], body: T) -> Nothing:
    player = context.me.id
    return await context.ask(call, Request((await organised_by_me(context)).id, player, body))


async def named_for_asker(
    context: RequestContext, summaries: list[TournamentSummary], player: str | None
) -> list[tuple[TournamentSummary, bool]]:
    """Each with whether the asker may see it, and only then with its name. They were listed for `player`."""
    clubs = {each.id or "": each.terms.club for each in summaries}
    query = TournamentQuery(clubs, context.visitor_id)
    found = await context.ask(tournaments.TOURNAMENT_DETAILS, query) if clubs else {}
    named = []
    for summary in summaries:
        details = found[summary.id or ""]
        may_see = _may_see(context, summary, details, summary.entered and player == context.visitor_id)
        terms = replace(summary.terms, name=details.name if may_see else "")
        named.append((replace(summary, terms=terms), may_see))
    return named


def _may_see(
    context: RequestContext, summary: TournamentSummary, details: TournamentDetails, has_entered: bool
) -> bool:
    standing = details.standing
    if context.is_moderator or (standing and standing.is_member):
        return True
    takes_part = has_entered or (bool(context.visitor) and summary.terms.organiser == context.visitor_id)
    if standing and standing.is_private:
        return standing.is_closed and takes_part
    return takes_part or not details.hidden
