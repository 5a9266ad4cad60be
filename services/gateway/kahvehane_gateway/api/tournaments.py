"""Organising, entering and following tournaments."""

from datetime import UTC, datetime, timedelta
from typing import TypeVar

from icalendar import Calendar, Event
from msgspec import Raw
from msgspec.structs import replace

from kahvehane.api import Nothing
from kahvehane.api.tournaments import Act, Award, Entry, NewTournament, Removal, Tournaments, TournamentView
from kahvehane.calls import Call
from kahvehane.log.tournaments import SPELLING, no_such_tournament
from kahvehane.messages import lobby, projections, tournaments
from kahvehane.messages.tournaments import ListQuery, Request
from kahvehane.refusal import Refused
from kahvehane.tournament_record import TournamentRecord
from kahvehane_gateway.api.clubs import club_called
from kahvehane_gateway.api.endpoints import Download, Endpoints
from kahvehane_gateway.api.spreadsheets import as_csv
from kahvehane_gateway.context import RequestContext

T = TypeVar("T")
_USUAL_LENGTH = timedelta(hours=2)

api = Endpoints()


@api("GET", "/tournaments", query=("club",))
async def list_tournaments(context: RequestContext) -> Tournaments:
    """The listed ones and your own, or a club's: those to come or under way, and then last week's."""
    if club := context.text("club"):
        await _require_role(context, club, "admin", "member")
    return await context.ask(tournaments.LIST, ListQuery(context.visitor_id, club or None))


@api("POST", "/tournaments", status=201, idempotent=True)
async def organise(context: RequestContext, body: NewTournament) -> TournamentView:
    """The same `id` gives the same tournament."""
    if not context.me.registered:
        raise Refused("not_registered", "only a registered player can organise a tournament")
    if body.club is not None:
        await _require_role(context, body.club, "admin")
    context.app.limits.new_tournaments.of(context.me.id).take_or_refuse()
    return await context.ask_as_player(tournaments.CREATE, body)


@api("GET", "/tournaments/{tournament}")
async def tournament(context: RequestContext) -> TournamentView:
    return await context.ask(tournaments.VIEW, _in_path(context))


@api("PUT", "/tournaments/{tournament}/entry")
async def enter_tournament(context: RequestContext, body: Entry) -> Nothing:
    """Make the contribution only after you have noted the tournament's commitment."""
    found = await tournament(context)
    if found.terms.club:
        await _require_role(context, found.terms.club, "admin", "member")
    if context.me.bot and not await _is_organised_by_a_bot(context, found):
        raise Refused("no_bots", "a bot may enter only a tournament that a bot has organised")
    if body.partner and body.partner not in (entrant.player for entrant in found.entrants):
        body = replace(body, partner=(await context.ask(lobby.PLAYER_CALLED, body.partner)).id)
    context.app.limits.entries.of(context.me.id).take_or_refuse()
    return await _ask(context, tournaments.ENTER, body)


@api("DELETE", "/tournaments/{tournament}/entry")
async def withdraw(context: RequestContext) -> Nothing:
    return await _ask(context, tournaments.WITHDRAW, Nothing())


@api("POST", "/tournaments/{tournament}/check-in", idempotent=True)
async def check_in(context: RequestContext) -> Nothing:
    return await _ask(context, tournaments.CHECK_IN, Nothing())


@api("POST", "/tournaments/{tournament}/start")
async def start_early(context: RequestContext, body: Act) -> Nothing:
    """Before check-in has opened, everybody who has entered plays."""
    return await _ask(context, tournaments.START, body)


@api("POST", "/tournaments/{tournament}/removals")
async def remove_entrant(context: RequestContext, body: Removal) -> Nothing:
    return await _ask(context, tournaments.REMOVE, body)


@api("POST", "/tournaments/{tournament}/awards")
async def award_match(context: RequestContext, body: Award) -> Nothing:
    return await _ask(context, tournaments.AWARD, body)


@api("POST", "/tournaments/{tournament}/cancellation", idempotent=True)
async def cancel_tournament(context: RequestContext, body: Act) -> Nothing:
    return await _ask(context, tournaments.CANCEL, body)


@api("GET", "/tournaments/{tournament}/record", holds=TournamentRecord)
async def tournament_record(context: RequestContext) -> Raw:
    """The signed record of one that has ended."""
    return Raw(await context.ask_for_all(projections.TOURNAMENT_RECORD, _in_path(context)))


@api("GET", "/tournaments/{tournament}/csv", query=("separator",))
async def results_as_csv(context: RequestContext) -> Download:
    found = await tournament(context)
    people = await context.players(entrant.player for entrant in found.entrants)
    tiebreaks = {"swiss": ("buchholz",), "round_robin": ("wins among tied", "difference")}.get(
        found.terms.format, ()
    )
    rows: list[list[str | int]] = [
        [
            standing.rank,
            people[player].labelled_name if player in people else "",
            standing.wins,
            *standing.tiebreaks,
        ]
        for standing in found.standings
        for player in found.sides[standing.side]
    ]
    return as_csv(context, f"tournament-{found.id}", ("rank", "player", "wins", *tiebreaks), rows)


@api("GET", "/tournaments/{tournament}/calendar")
async def calendar_file(context: RequestContext) -> Download:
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
    return await context.ask(tournaments.TROPHIES, (await context.named_player()).id)


def _in_path(context: RequestContext) -> str:
    tournament_id = context.request.match_info["tournament"]
    if not SPELLING.fullmatch(tournament_id):
        raise no_such_tournament()
    return tournament_id


async def _ask(context: RequestContext, call: Call[Request[T], Nothing], body: T) -> Nothing:
    return await context.ask(call, Request(_in_path(context), context.me.id, body))


async def _is_organised_by_a_bot(context: RequestContext, found: TournamentView) -> bool:
    organiser = found.terms.organiser
    return bool(organiser and (await context.players([organiser]))[organiser].bot)


async def _require_role(context: RequestContext, club: str, *roles: str) -> None:
    if (await club_called(context, club)).my_role not in roles:
        code = "members_only" if "member" in roles else "admins_only"
        raise Refused(code, f"this is for the club's {roles[-1]}s")
