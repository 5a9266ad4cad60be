"""Tournaments that are played, one after another, while the faults come."""

from itertools import cycle

from kahvehane_cli.load.tournament import TournamentRun


async def keep_holding(url, over):
    """Returns what went wrong. A forfeit counts as an error."""
    errors = []
    formats = cycle(("swiss", "knockout", "round_robin"))
    while not over.is_set():
        report = await TournamentRun(url, "tavla", {}).play(next(formats), 5, None)
        if report.errors or not report.finished:
            errors.append(f"a tournament went wrong: {report}")
    return errors
