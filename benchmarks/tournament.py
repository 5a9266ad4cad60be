"""`python -m benchmarks.tournament`: how soon a round of a Swiss of 256 is open after the last result.

The times are the commits' own: from the last table's ending to the last opening of the next round.
"""

import asyncio
import tempfile
from collections import defaultdict
from pathlib import Path

from kahvehane.client import Client
from kahvehane.log.commit import tagged
from tests.support.people import PASSWORD
from tests.support.site import Site
from tests.support.tournaments import act, organised, players_of, resign_to, until

PLAYERS = 256
ROUNDS = 3


async def measure(site: Site) -> None:
    clients = [Client(site.url) for _ in range(PLAYERS + 1)]
    organiser = clients[0]
    await organiser.register("Organiser", PASSWORD)
    by_id = {(await each.enter("Player")).id: each for each in clients[1:]}
    tournament = await organised(organiser, by_id.values(), format="swiss", rounds=ROUNDS)
    await act(organiser, tournament, "start")
    for number in range(1, ROUNDS + 1):
        view = await until(
            organiser, tournament, lambda view, number=number: view.matches[-1].round == number
        )
        matches = [each for each in view.matches if each.round == number]
        await asyncio.gather(
            *(resign_to(*map(by_id.get, players_of(view, each)), each.table) for each in matches)
        )
    view = await until(organiser, tournament, lambda view: view.seed)
    opened, ended = defaultdict(list), defaultdict(list)
    for match in view.matches:
        commits = await site.history(match.table)
        opened[match.round].append(commits[0].at)
        ended[match.round] += [commit.at for commit in commits if tagged(commit, {"ended"})]
    for number in range(2, ROUNDS + 1):
        seconds = (max(opened[number]) - max(ended[number - 1])) / 1000
        print(f"round {number}: open {seconds:.1f} s after the last result")
    await asyncio.gather(*(each.close() for each in clients))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "data") as running:
        asyncio.run(asyncio.wait_for(measure(running), 300))
