"""A club's seasons, and their tables."""

import hashlib
import hmac
import secrets
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from kahvehane.contracts import Nothing, seasons
from kahvehane.contracts.accounts import Player
from kahvehane.contracts.clubs import NO_SUCH_CLUB, STANDING, ClubQuery, ClubStanding
from kahvehane.contracts.seasons import (
    NewSeason,
    Season,
    SeasonChange,
    SeasonRules,
    Seasons,
    SeasonTelevision,
    SeasonView,
)
from kahvehane.contracts.tournaments import LINK_REVOKED
from kahvehane.plugins.web import Rate
from kahvehane_gateway.features.clubs.api import club_in_path
from kahvehane_gateway.features.tournaments.view import named_among
from kahvehane_gateway.features.tournaments.visibility import named_for_asker
from kahvehane_gateway.http.club_tables import shut_out_of_club
from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Download, Endpoints
from kahvehane_gateway.http.spreadsheets import as_csv, csv_word

_DOWNLOADS = Rate(burst=30, per_second=0.5)

api = Endpoints("seasons", {"season": {"type": "string", "pattern": "^[0-9a-f]+$"}})


@api("GET", "/clubs/{club}/seasons")
async def list_seasons(context: RequestContext) -> Seasons:
    """A club's seasons, the latest first."""
    club = club_in_path(context)
    _require_may_see(context, await _standing_in(context, club))
    return Seasons([replace(each, television=None) for each in await context.ask(seasons.SEASONS, club)])


@api("POST", "/clubs/{club}/seasons", status=201)
async def open_season(context: RequestContext, body: NewSeason) -> Season:
    """An admin opens a season. The same `id` gives the same season."""
    club = club_in_path(context)
    season_id = hashlib.sha256(f"season|{club}|{context.me.id}|{body.id}".encode()).hexdigest()[:16]
    rules = SeasonRules(*(getattr(body, name) for name in SeasonRules.__struct_fields__))
    await context.ask_as_player(seasons.OPEN_SEASON, SeasonChange(club, season_id, rules))
    return await context.ask(seasons.SEASON, season_id)


@api("GET", "/seasons/{season}")
async def season(context: RequestContext) -> SeasonView:
    """A season's table, from the finished tournaments of its club that began between its days."""
    found = await _season_in_path(context)
    standing = await _standing_in(context, found.club)
    if key := context.request.match_info.get("television"):
        if not hmac.compare_digest(key.encode(), (found.television or "").encode()):
            raise LINK_REVOKED()
    else:
        _require_may_see(context, standing)
    table = await context.ask(seasons.SEASON_TABLE, found)
    players = [row.player for row in table.rows]
    people = [Player(each.id, each.name) for each in await named_among(context, players)]
    people += (await context.players(players)).values()
    named = await named_for_asker(context, table.tournaments, None)
    tournaments = [each if may_see else replace(each, id=None) for each, may_see in named]
    may_edit = standing.role == "admin"
    return SeasonView(
        found if may_edit else replace(found, television=None), tournaments, table.rows, people, may_edit
    )


@api("PUT", "/seasons/{season}")
async def edit_season(context: RequestContext, body: SeasonRules) -> Nothing:
    """An admin changes a season's name, days or points."""
    found = await _season_in_path(context)
    return await context.ask_as_player(seasons.CHANGE_SEASON, SeasonChange(found.club, found.id, body))


@api("DELETE", "/seasons/{season}")
async def delete_season(context: RequestContext) -> Nothing:
    """An admin deletes a season. Its tournaments stay."""
    found = await _season_in_path(context)
    return await context.ask_as_player(seasons.CHANGE_SEASON, SeasonChange(found.club, found.id, None))


@api("POST", "/seasons/{season}/television")
async def renew_seasons_television_link(context: RequestContext) -> Season:
    """An admin makes a key that opens /seasons/{id}/wall/{key} to anyone, and ends the last key."""
    change = SeasonTelevision(context.path_part("season"), secrets.token_hex(8))
    await context.ask_as_player(seasons.CHANGE_SEASON_TELEVISION, change)
    return await _season_in_path(context)


@api("DELETE", "/seasons/{season}/television")
async def revoke_seasons_television_link(context: RequestContext) -> Nothing:
    """An admin revokes the key that opens the wall."""
    change = SeasonTelevision(context.path_part("season"), None)
    return await context.ask_as_player(seasons.CHANGE_SEASON_TELEVISION, change)


@api("GET", "/seasons/{season}/csv", query=("separator", "language"), rate=_DOWNLOADS)
async def season_as_csv(context: RequestContext) -> Download:
    """The table as CSV, with each tournament's points. Those that do not count are in square brackets."""
    view = await season(context)
    names = {each.id: each.labelled_name for each in view.players}
    zone = ZoneInfo(context.app.settings.timezone)
    days = [datetime.fromtimestamp((each.started_at or 0) / 1000, zone).date() for each in view.tournaments]
    titles = [f"{day} {each.terms.name}".strip() for day, each in zip(days, view.tournaments, strict=True)]
    rows = []
    for row in view.rows:
        cells: list[str | int] = [""] * len(titles)
        for result in row.results:
            cells[result.tournament] = result.points if result.counts else f"[{result.points}]"
        settled_by = csv_word(context, "better places") if row.settled_by_places else ""
        rows.append([row.rank, names.get(row.player, ""), row.points, settled_by, *cells])
    return await as_csv(
        context, f"season-{view.season.id}", ["rank", "player", "points", "settled by", *titles], rows
    )


async def _season_in_path(context: RequestContext) -> Season:
    return await context.ask(seasons.SEASON, context.path_part("season"))


async def _standing_in(context: RequestContext, club: str) -> ClubStanding:
    return await context.ask(STANDING, ClubQuery(club, context.visitor_id))


def _require_may_see(context: RequestContext, standing: ClubStanding) -> None:
    if standing.is_closed:
        raise NO_SUCH_CLUB()
    if standing.is_private and not (standing.is_member or context.is_moderator):
        raise shut_out_of_club(context)
