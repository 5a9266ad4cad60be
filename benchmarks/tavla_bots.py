"""`python -m benchmarks.tavla_bots COMMAND`: the figures in docs/tavla.md that need no server."""

import json
import random
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count, islice

import click

from kahvehane.table.events import Level
from kahvehane_tavla.bot.evaluator import Depth, engine
from kahvehane_tavla.bot.levels import choose
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.stakes import NO_MATCH, Stakes
from kahvehane_tavla.rules import Match, Play, plays
from tests.support.pure_table import PureTable

LEVELS = click.Choice(["easy", "medium", "hard"])


def play(levels: tuple[Level, Level], length: int, seed: int, depth: Depth = 3) -> Iterator[Match]:
    """Each position of a match that the real referee keeps, and then its end."""
    bench = PureTable(seed=seed, length=length).begin()
    while not bench.table.outcome:
        if turn := bench.table.turn:
            yield (match := bench.state)
            ranker = PlayRanker(engine(), Stakes.in_match(match, turn.seat))
            chosen = choose(levels[turn.seat], ranker, match.board(turn.seat), match.dice, depth)
            bench.send(turn.seat, Play(chosen.moves, turn=turn.number))
        else:
            bench.wait(60)
    yield bench.state


def wins(levels: tuple[Level, Level], length: int, seed: int) -> bool:
    seat = seed % 2
    *_, end = play((levels[seat], levels[1 - seat]), length, seed)
    return end.score[seat] >= length


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--level", type=LEVELS, required=True)
@click.option("--positions", default=1000)
@click.option("--seed", default=1)
def decisions(level: Level, positions: int, seed: int) -> None:
    """Print a level's choices for an outside judge, in positions from games of zor against orta."""
    sample = random.Random(seed)
    games = (play(("hard", "medium"), 5, 1000 * seed + n, depth=1) for n in count())
    met = ((match.board(match.mover), match.dice) for game in games for match in game if match.dice)
    unforced = (each for each in met if len(plays(*each)) > 1 and sample.random() < 0.25)
    seconds = []
    for board, dice in islice(unforced, positions):
        began = time.process_time()
        result = choose(level, PlayRanker(engine(), NO_MATCH), board, dice).board
        seconds.append(time.process_time() - began)
        print(json.dumps({**board._asdict(), "dice": dice, "result": result}))
    mean, worst = 1000 * statistics.fmean(seconds), 1000 * max(seconds)
    click.echo(f"{level}: {mean:.1f} ms of CPU a decision, {worst:.0f} ms at worst", err=True)


@main.command()
@click.argument("levels", nargs=2, type=LEVELS)
@click.option("--matches", default=200)
@click.option("--length", default=5)
def duel(levels: tuple[Level, Level], matches: int, length: int) -> None:
    """Play whole matches, changing seats after each."""
    with ProcessPoolExecutor() as pool:
        share = statistics.fmean(pool.map(partial(wins, levels, length), range(matches)))
    margin = 1.96 * (share * (1 - share) / matches) ** 0.5
    print(f"{levels[0]} won {share:.1%} ± {margin:.1%} of {matches} matches to {length} against {levels[1]}")


if __name__ == "__main__":
    main()
