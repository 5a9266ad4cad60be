"""Organising, entering and following tournaments."""

import asyncio
import secrets
from collections.abc import Awaitable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from icalendar import Calendar, Event
from msgspec import Raw
from msgspec.structs import replace

from kahvehane.contracts import Nothing, accounts, fairness, tournaments
from kahvehane.contracts.clubs import CLUBS_OF, MEMBERS_ONLY
from kahvehane.contracts.named_players import NAME_ENTERED, NAMES_OF_ACCOUNT
from kahvehane.contracts.tables import NO_BOTS
from kahvehane.contracts.tournaments import (
    Act,
    Award,
    Entry,
    ListQuery,
    NewTournament,
    Removal,
    Request,
    TelevisionChange,
    Tournaments,
    TournamentSummary,
    TournamentView,
    Waiting,
)
from kahvehane.messaging.bus import Unavailable
from kahvehane.plugins.web import Rate
from kahvehane.records.tournament import TournamentRecord
from kahvehane.refusal import Refused
from kahvehane.tournament.formats import rules_of
from kahvehane_gateway.features.clubs.api import club_called
from kahvehane_gateway.features.tournaments.name_lists import folded
from kahvehane_gateway.features.tournaments.view import own_id_in, people_in, view_of, with_words
from kahvehane_gateway.features.tournaments.visibility import (
    TournamentAccess,
    ask_as_organiser,
    named_for_asker,
    organised_by_me,
    tournament_called,
    tournament_in_path,
)
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Download, Endpoints
from kahvehane_gateway.http.spreadsheets import as_csv, csv_word

_USUAL_LENGTH = timedelta(hours=2)
_RECORDS = Rate(burst=20, per_second=0.5)

_LISTS_WITHIN = 0.5

api = Endpoints("tournaments", {"tournament": {"type": "string", "pattern": "^[a-z2-7]{20}$"}})


@api("GET", "/tournaments", query=("club",))
async def list_tournaments(context: RequestContext) -> Tournaments:
    """The listed ones and your own, or a club's: those to come or under way, and then last week's."""
    if (club := context.text("club")) and not context.is_moderator:
        await require_role(context, club, "admin", "member")
    return await tournaments_in(context, club or None)


@api("POST", "/tournaments", status=201, idempotent=True)
async def organise(context: RequestContext, body: NewTournament) -> TournamentView:
    """Organise a tournament. The same `id` gives the same tournament."""
    if not context.me.registered:
        raise accounts.NOT_REGISTERED("only a registered player can organise a tournament")
    if body.club is not None:
        await require_role(context, body.club, "admin")
    context.app.limits.new_tournaments.of(context.me.id).take_or_refuse()
    made = await context.ask_as_player(tournaments.CREATE, body)
    return with_words(made, await tournament_called(context, made.id))


@api("GET", "/tournaments/{tournament}")
async def tournament(context: RequestContext) -> TournamentView:
    """A tournament. A match names sides by their place in `sides`; its `table` opens just after pairing."""
    return await view_of(context, await tournament_in_path(context))


@api("PUT", "/tournaments/{tournament}/entry")
async def enter_tournament(context: RequestContext, body: Entry) -> Nothing:
    """Enter. Make the contribution only after you have noted the tournament's commitment."""
    access = await tournament_in_path(context)
    if (standing := access.details.standing) and not standing.is_member:
        raise MEMBERS_ONLY()
    if context.me.bot and not await _is_a_bot(context, access.summary.terms.organiser):
        raise NO_BOTS("a bot may enter only a tournament that a bot has organised")
    if body.partner:
        entrants = (await view_of(context, access)).entrants
        if body.partner not in (entrant.player for entrant in entrants):
            body = replace(body, partner=(await context.ask(accounts.PLAYER_CALLED, body.partner)).id)
    context.app.limits.take_entry(context.me.id, context.caller.address)
    await _require_not_entered_by_name(context, access)
    return await context.ask(tournaments.ENTER, Request(access.id, context.me.id, body))


@api("DELETE", "/tournaments/{tournament}/entry")
async def withdraw(context: RequestContext) -> Nothing:
    """Withdraw from a tournament."""
    access = await tournament_in_path(context)
    return await context.ask(tournaments.WITHDRAW, Request(access.id, context.me.id, Nothing()))


@api("POST", "/tournaments/{tournament}/check-in", idempotent=True)
async def check_in(context: RequestContext) -> Nothing:
    """Say that you are ready to play, once check-in has opened."""
    access = await tournament_in_path(context)
    return await context.ask(tournaments.CHECK_IN, Request(access.id, context.me.id, Nothing()))


@api("PUT", "/tournaments/{tournament}/waiting")
async def wait_for_opponent(context: RequestContext, body: Waiting) -> Nothing:
    """In a league, say that you are ready for 10 minutes. The table opens when your opponent says so too."""
    access = await tournament_in_path(context)
    return await context.ask(tournaments.WAIT_FOR_OPPONENT, Request(access.id, context.me.id, body))


@api("POST", "/tournaments/{tournament}/start")
async def start_early(context: RequestContext, body: Act) -> Nothing:
    """An organiser starts it now. Before check-in has opened, everybody who has entered plays.

    On real boards the `reason` may be empty.
    """
    return await ask_as_organiser(context, tournaments.START, body)


@api("POST", "/tournaments/{tournament}/removals")
async def remove_entrant(context: RequestContext, body: Removal) -> Nothing:
    """An organiser removes a player."""
    return await ask_as_organiser(context, tournaments.REMOVE, body)


@api("POST", "/tournaments/{tournament}/awards")
async def award_match(context: RequestContext, body: Award) -> Nothing:
    """An organiser decides a match. Its table is closed, and earns nothing."""
    return await ask_as_organiser(context, tournaments.AWARD, body)


@api("POST", "/tournaments/{tournament}/cancellation", idempotent=True)
async def cancel_tournament(context: RequestContext, body: Act) -> Nothing:
    """An organiser cancels the tournament."""
    return await ask_as_organiser(context, tournaments.CANCEL, body)


@api("POST", "/tournaments/{tournament}/television")
async def renew_television_link(context: RequestContext) -> TournamentView:
    """An organiser makes a key that opens /tournaments/{id}/wall/{key} to anyone, and ends the last key."""
    await _change_television(context, secrets.token_hex(8))
    return await tournament(context)


@api("DELETE", "/tournaments/{tournament}/television")
async def revoke_television_link(context: RequestContext) -> Nothing:
    """An organiser revokes the key that opens the wall."""
    return await _change_television(context, None)


@api("GET", "/tournaments/{tournament}/record", holds=TournamentRecord, rate=_RECORDS)
async def tournament_record(context: RequestContext) -> Raw:
    """The signed record of one that has ended."""
    access = await tournament_in_path(context)
    return Raw(await context.ask_for_all(fairness.TOURNAMENT_RECORD, access.id))


@api("GET", "/tournaments/{tournament}/csv", query=("separator", "language"))
async def results_as_csv(context: RequestContext) -> Download:
    """The standings, as CSV."""
    found = await tournament(context)
    people = await people_in(context, found)
    rules = rules_of(found.terms)
    tiebreaks = rules.tiebreaks
    rows: list[list[str | int]] = [
        [
            "" if standing.mark else standing.rank,
            people[player].labelled_name if player in people else "",
            standing.wins,
            *([] if standing.points is None else [standing.points]),
            *standing.tiebreaks,
            standing.byes,
            csv_word(context, standing.settled_by or ""),
            csv_word(context, standing.mark or ""),
        ]
        for standing in found.standings
        for player in found.sides[standing.side]
    ]
    header = (
        "rank",
        "player",
        "wins",
        *["place points"] * rules.counts_places,
        *tiebreaks,
        "byes",
        "settled by",
        "note",
    )
    return await as_csv(context, f"tournament-{found.id}", header, rows)


@api("GET", "/tournaments/{tournament}/calendar")
async def calendar_file(context: RequestContext) -> Download:
    """The tournament as an iCalendar file."""
    found = await tournament(context)
    start = datetime.fromtimestamp(found.terms.starts_at / 1000, UTC)
    event = Event()
    event.add("uid", f"{found.id}@kahvehane")
    event.add("dtstamp", datetime.now(UTC))
    event.add("dtstart", start)
    event.add("dtend", start + _USUAL_LENGTH)
    event.add("summary", found.terms.name)
    event.add("url", f"{context.origin}/tournaments/{found.id}")
    calendar = Calendar(prodid="-//Kahvehane//Tournaments//EN", version="2.0")
    calendar.add_component(event)
    return Download(f"tournament-{found.id}.ics", calendar.to_ical(), "text/calendar")


@api("GET", "/players/{player}/trophies")
async def trophies(context: RequestContext) -> Tournaments:
    """The tournaments in which a player came in the first three. One that you may not see has no name."""
    return await trophies_of(context, (await context.named_player()).id)


async def tournaments_in(context: RequestContext, club: str | None) -> Tournaments:
    """Those that the asker may see."""
    is_member = context.visitor and context.visitor.registered
    own_clubs = await context.ask(CLUBS_OF, context.me.id) if is_member and not club else []
    found = await context.ask(tournaments.LIST, ListQuery(context.visitor_id, club, own_clubs))
    named = await named_for_asker(context, found.tournaments, context.visitor_id)
    return Tournaments([each for each, may_see in named if may_see])


async def trophies_of(context: RequestContext, player: str) -> Tournaments:
    """Anyone may ask, so the club and the organiser stay out of it."""
    found = await context.ask(tournaments.TROPHIES, await _with_joined_names(context, player))
    return Tournaments(
        [
            replace(
                each,
                id=each.id if may_see and each.terms.listed else None,
                terms=replace(each.terms, club=None, organiser=None),
            )
            for each, may_see in await named_for_asker(context, found.tournaments, player)
        ]
    )


async def _change_television(context: RequestContext, key: str | None) -> Nothing:
    change = TelevisionChange((await organised_by_me(context)).id, key)
    return await context.ask_as_player(tournaments.CHANGE_TELEVISION, change)


async def _with_joined_names(context: RequestContext, player: str) -> list[str]:
    return [player, *(each.id for each in await context.ask(NAMES_OF_ACCOUNT, player))]


async def _require_not_entered_by_name(context: RequestContext, access: TournamentAccess) -> None:
    """Or one person could be drawn against themselves."""
    if access.summary.entered or not access.summary.has_named:
        return
    view = await view_of(context, access)
    if own_id_in(context, view) != context.me.id:
        raise Refused("already_entered", "the organiser has entered you by name")
    entered = {each.player for each in view.entrants}
    if any(each.id in entered and folded(each.name) == folded(context.me.name) for each in view.named):
        raise NAME_ENTERED()


async def _is_a_bot(context: RequestContext, player: str | None) -> bool:
    return bool(player and (await context.players([player]))[player].bot)


async def require_role(context: RequestContext, club: str, *roles: str) -> None:
    if (await club_called(context, club)).my_role not in roles:
        code = "members_only" if "member" in roles else "admins_only"
        raise Refused(code, f"this is for the club's {roles[-1]}s")


async def if_available(listing: Awaitable[Tournaments]) -> list[TournamentSummary]:
    """For a page that is of use without them."""
    with suppress(Unavailable, TimeoutError):
        return (await asyncio.wait_for(listing, _LISTS_WITHIN)).tournaments
    return []


@api.export
async def export(context: RequestContext) -> dict[str, Any]:
    entered = await context.ask(tournaments.ENTERED_BY, await _with_joined_names(context, context.me.id))
    return {
        "tournaments": [
            each for each, _ in await named_for_asker(context, entered.tournaments, context.me.id)
        ]
    }
