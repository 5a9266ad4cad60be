"""Tournaments, through the API."""

import secrets
from datetime import date, timedelta

from kahvehane.client import Refused
from kahvehane.log.playtime import wall_time
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.results import DAY
from tests.support.waiting import eventually


async def organised(organiser, entrants=(), game="tavla", starts_in=DAY, name="Turnuva", **plan):
    """Returns its id."""
    made = await organiser.organise(name, game, wall_time() + starts_in, **plan)
    for entrant in entrants:
        await entrant.enter_tournament(made.id)
    return made.id


async def act(organiser, tournament, route, **body):
    await organiser.request("POST", f"/api/tournaments/{tournament}/{route}", {"reason": "Çünkü", **body})


async def until(client, tournament, condition):
    async def holds():
        view = await client.tournament(tournament)
        return condition(view) and view

    return await eventually(holds)


def players_of(view, match):
    return [player for side in match.sides for player in view.sides[side]]


async def opened(client, table):
    async def view():
        try:
            return await client.view(table)
        except Refused:
            return None

    return await eventually(view)


async def resign_to(winner, loser, table):
    await opened(winner, table)
    async with winner.connect(table, TAVLA), loser.connect(table, TAVLA) as seat:
        await seat.until(lambda: seat.table.round)
        await seat.send(ResignMatch())


async def won_by_resignations(organiser, tournament, players):
    """Start it, and have the second side of each match resign. Returns its last view."""
    by_id = {each.id: each for each in players}
    await act(organiser, tournament, "start")
    while not (view := await until(organiser, tournament, _is_over_or_has_a_table)).seed:
        match = next(each for each in view.matches if not each.result)
        await resign_to(*(by_id[each] for each in players_of(view, match)), match.table)
        await until(organiser, tournament, lambda now, before=view: now.version > before.version)
    return view


def _is_over_or_has_a_table(view):
    return view.seed or (view.phase == "playing" and not all(each.result for each in view.matches))


async def entered_by_name(organiser, tournament, names):
    """Returns the id of each name that the tournament now has."""
    body = {"names": names, "contribution": secrets.token_hex(32)}
    view = await organiser.request("POST", f"/api/tournaments/{tournament}/entrants", body)
    return {each["name"]: each["id"] for each in view["named"]}


async def send_score(client, tournament, match, scores, route="scores", **more):
    body = {"round": match.round, "place": match.place, "revision": match.revision, "scores": scores}
    await client.request("POST", f"/api/tournaments/{tournament}/{route}", body | more)


async def scored_in_order(organiser, tournament, best_first):
    """Make the draw on real boards, and have the earlier of these ids win each match. Returns the view."""
    await act(organiser, tournament, "start", reason="")
    while open_boards := [
        each for each in (await organiser.tournament(tournament)).matches if not each.result
    ]:
        view = await organiser.tournament(tournament)
        for match in open_boards:
            one, other = map(best_first.index, players_of(view, match))
            await send_score(organiser, tournament, match, (5, 1) if one < other else (1, 5))
    return await until(organiser, tournament, lambda view: view.seed)


async def opened_season(admin, club, **rules):
    """Returns its id."""
    today = date.today()
    days = {"first_day": str(today - timedelta(days=30)), "last_day": str(today + timedelta(days=30))}
    body = {"id": secrets.token_hex(8), "name": "Kış", **days, **rules}
    return (await admin.request("POST", f"/api/clubs/{club}/seasons", body))["id"]


async def points_in(client, season):
    """By name, the best first."""
    view = await client.request("GET", f"/api/seasons/{season}")
    names = {each["id"]: each["name"] for each in view["players"]}
    return [(names.get(row["player"], ""), row["points"]) for row in view["rows"]]
