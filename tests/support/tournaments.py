"""Tournaments, through the API."""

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
