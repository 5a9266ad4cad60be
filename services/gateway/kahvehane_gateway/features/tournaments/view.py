"""A tournament's view, joined with the words and names that the lobby keeps."""

from collections.abc import Iterable

from msgspec.structs import replace

from kahvehane.contracts import tournaments
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.named_players import NAMED_PLAYERS, NamedPlayer
from kahvehane.contracts.tournaments import TournamentView
from kahvehane.tournament.events import is_named, key_of
from kahvehane_gateway.features.tournaments.visibility import TournamentAccess
from kahvehane_gateway.http.context import RequestContext


async def view_of(context: RequestContext, access: TournamentAccess) -> TournamentView:
    """Only organisers, and its owner, are told which account a name is joined to."""
    view = with_words(await context.ask(tournaments.VIEW, access.id), access)
    named = [
        each if access.may_organise or each.account == context.visitor_id else replace(each, account=None)
        for each in await named_among(context, _everybody_in(view))
    ]
    return replace(view, named=named)


def with_words(view: TournamentView, access: TournamentAccess) -> TournamentView:
    """Words come from the lobby, and never from an old log, where no erasure or moderator reaches them."""
    details = access.details
    return replace(
        view,
        terms=replace(view.terms, name=details.name),
        acts=tuple(replace(act, reason=details.reasons.get(key_of(act), "")) for act in view.acts),
        matches=[
            replace(match, result=replace(match.result, reason=details.reasons.get(key_of(match.result), "")))
            if match.result and match.result.how == "awarded"
            else match
            for match in view.matches
        ],
        hidden=details.hidden,
        may_organise=access.may_organise,
        television=details.television if access.may_organise else None,
    )


async def named_among(context: RequestContext, players: Iterable[str]) -> list[NamedPlayer]:
    """In their order."""
    wanted = list(dict.fromkeys(filter(is_named, players)))
    found = {each.id: each for each in await context.ask(NAMED_PLAYERS, wanted)} if wanted else {}
    return [found[each] for each in wanted if each in found]


async def people_in(context: RequestContext, view: TournamentView) -> dict[str, Player]:
    accounts = [each for each in _everybody_in(view) if not is_named(each)]
    accounts += [each.account for each in view.named if each.account]
    return await context.players(accounts) | {each.id: Player(each.id, each.name) for each in view.named}


def own_id_in(context: RequestContext, view: TournamentView) -> str | None:
    """The visitor's own, unless they play here under a name that is joined to their account."""
    entered = {each.player for each in view.entrants}
    if context.visitor_id and context.visitor_id not in entered:
        for each in view.named:
            if each.account == context.visitor_id and each.id in entered:
                return each.id
    return context.visitor_id


def _everybody_in(view: TournamentView) -> list[str]:
    players = [each for entrant in view.entrants for each in (entrant.player, entrant.partner)]
    players += [view.terms.organiser, *view.left_out, *(getattr(act, "player", None) for act in view.acts)]
    return list(filter(None, players))
