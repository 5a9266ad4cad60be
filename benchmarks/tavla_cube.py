"""`python -m benchmarks.tavla_cube COMMAND`: the figures in docs/backgammon.md. It needs GNU Backgammon."""

import json
import os
import random
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import click

from kahvehane_tavla.bot.cube import CubeEquities, choose_action
from kahvehane_tavla.bot.cube_stakes import CubeStakes
from kahvehane_tavla.bot.evaluator import Chances, engine
from kahvehane_tavla.bot.levels import choose
from kahvehane_tavla.bot.search import PlayRanker
from kahvehane_tavla.bot.turn import CUBE_COMMANDS
from kahvehane_tavla.rules import TAVLA, Board, Play, ResignGame
from kahvehane_tavla.rules.backgammon import BACKGAMMON
from kahvehane_tavla.rules.events import GameWon
from tests.support.mat import exported, record_in
from tests.support.offline_table import OfflineTable
from tests.support.pure_table import PureTable

CLOSE = 0.1
"""A decision is close if its two choices differ by less than this much equity, in the judge's eyes."""


def ask_gnubg(questions: list[dict]) -> list:
    script = Path(__file__).with_name("gnubg_script.py")
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "questions.json")
        job.write_text(json.dumps(questions))
        command = ["gnubg", "--tty", "--quiet", "--no-rc", "--prefsdir", folder, "--python", script]
        environment = os.environ | {"QUESTIONS": str(job), "PATH": f"{os.environ['PATH']}:/usr/games"}
        subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        return json.loads(job.with_name("answers.json").read_text())


def chances_to_double(seed: int) -> Iterator[tuple[Board, CubeStakes]]:
    """Those of one match between two orta players, but for the ones that follow the Crawford game."""
    bench = PureTable(BACKGAMMON, seed=seed, length=(5, 7, 11)[seed % 3]).begin()
    while not bench.table.outcome:
        if not (turn := bench.table.turn):
            bench.wait(60)
            continue
        match = bench.state
        board = match.board(match.mover)
        stakes = CubeStakes.in_match(match, match.mover)
        if match.dice:
            moves = choose("medium", PlayRanker(engine(), stakes), board, match.dice).moves
            bench.send(turn.seat, Play(moves, turn=turn.number))
            continue
        if match.awaits_choice and 1 not in stakes.away:
            yield board, stakes
        action = choose_action("medium", board, stakes, match.awaits_answer)
        bench.send(turn.seat, CUBE_COMMANDS[action](turn=turn.number))


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--positions", default=4500)
def decisions(positions: int) -> None:
    """What each level loses on close decisions, in thousandths of a point."""
    sample = random.Random(1)
    met = (each for seed in count() for each in chances_to_double(seed) if sample.random() < 0.5)
    cases = list(islice(met, positions))
    verdicts = ask_gnubg([board._asdict() | stakes._asdict() for board, stakes in cases])
    judged = [CubeEquities(Chances(0, 0, 0), no_double, taken) for no_double, taken, _ in verdicts]
    for level in ("hard", "medium", "easy"):
        losses = [
            1000 * equities.loss(choose_action(level, board, stakes, answering))
            for (board, stakes), equities in zip(cases, judged, strict=True)
            for answering in (False, True)
            if equities.margin(answering) < CLOSE
        ]
        error = statistics.stdev(losses) / len(losses) ** 0.5
        print(f"{level}: {statistics.fmean(losses):.2f} ± {error:.2f} over {len(losses)} close decisions")


@main.command()
@click.option("--matches", default=60)
def exports(matches: int) -> None:
    """Whether GNU Backgammon gives each game of random matches our result. Some games are resigned."""
    for game in (BACKGAMMON, TAVLA):
        ours = []
        with tempfile.TemporaryDirectory() as folder:
            for seed in range(matches):
                table = OfflineTable(game, seed, length=(3, 5, 7, 11)[seed % 4]).play(turns=seed)
                if seed % 3 == 1 and table.table.turn and table.state.dice:
                    table.send(seed % 2, ResignGame(table.table.round))
                Path(folder, f"{seed}.mat").write_text(exported(table.play().revealed()))
                wins = [event for event in record_in(table).events() if isinstance(event, GameWon)]
                ours.append([[win.seat, win.points] for win in wins])
            theirs = ask_gnubg([{"file": f"{folder}/{seed}.mat"} for seed in range(matches)])
        different = [seed for seed in range(matches) if ours[seed] != theirs[seed]]
        print(f"{game.name}: {matches} matches, {sum(map(len, ours))} games; seeds that differ: {different}")


if __name__ == "__main__":
    main()
