"""Inputs that are made to be slow, and a measure of CPU time that holds on any machine."""

import random
import time
from functools import cache

from kahvehane_tavla.api.imports import MAX_FILE_BYTES, MAX_ROLLS
from kahvehane_tavla.rules import Board, plays
from kahvehane_tavla.rules.board import START, borne_off

HEADING = "0 point match\nGame 1\n"
ONLY_COLONS_AND_TABS = HEADING + 515 * (":1" + 497 * "\t" + "x\n")


def cpu_of(work):
    began = time.thread_time()
    work()
    return time.thread_time() - began


@cache
def yardstick():
    """The CPU time of one plain step of Python."""
    return min(cpu_of(lambda: sum(n & 1 for n in range(100_000))) for _ in range(5)) / 100_000


def costs_more(work, steps):
    """Than so many steps, in each of three tries."""
    return all(cpu_of(work) > steps * yardstick() for _ in range(3))


def pumped(text, size, longest_unit=2):
    """Each short stretch of `text`, repeated in its place to `size`: with the rest, and with a wrong end."""
    for start in range(len(text)):
        for unit in {text[start : start + length] for length in range(1, longest_unit + 1)}:
            head = text[:start] + unit * (size // len(unit))
            yield head + text[start:]
            yield head + "\0é"


def file_of(line):
    """The largest file that has only this line after its heading."""
    return HEADING + (line + "\n") * ((MAX_FILE_BYTES - len(HEADING)) // (len(line.encode()) + 1))


@cache
def small_doubles_written_short():
    """The longest legal match, in which nearly every roll is 1-1 with one checker, and has many plays."""
    lines = ["Left : 0   Right : {score}", "1) 21: 24/22 6/5"]
    board = Board(START, Board(START, START).after((24, 2), (6, 1)).mover)
    choices = random.Random(0)
    for turn in range(1, 50):
        starts = [
            point
            for point in range(5, 26)
            if all(not board.after(*_run(point, n)).obstacle(point - n, 1) for n in range(4))
        ]
        if not starts or borne_off(board.mover):
            break
        point = max(starts, key=lambda each: (board.mover[each - 1], choices.random()))
        lines.append(f"1){' ' * (30 if turn % 2 else 1)}11: {point}/{point - 4}")
        reached = board.after(*_run(point, 4))
        assert reached in plays(board, (1, 1))
        board = Board(reached.opponent, reached.mover)
    game = "\n".join([*lines, " " * 30 + "Wins 1 point\n"])
    games = range(MAX_ROLLS // (len(lines) - 1))
    return "0 point match\n" + "".join(f"Game {n + 1}\n" + game.format(score=n) for n in games)


def _run(point, moves):
    return [(point - n, 1) for n in range(moves)]


def slowest_match_files():
    return {
        "colons and tabs": ONLY_COLONS_AND_TABS,
        "empty lines": file_of(""),
        "short lines": file_of("x"),
        "long lines of tabs": file_of("\t" * 499 + "x"),
        "rolls alone": file_of("11:" * 160),
        "games that waste a die": HEADING + MAX_ROLLS // 2 * "Game 1\na:0 b:0\n21: 24/21\n\t\t\t11: 24/23\n",
        "small doubles, written short": small_doubles_written_short(),
    }
