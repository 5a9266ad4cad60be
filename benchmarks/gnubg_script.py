"""Runs inside GNU Backgammon's own Python, for `benchmarks.tavla_cube`. It answers a file of questions."""

import json
import os
from pathlib import Path

import gnubg


def cube_equities(question: dict) -> list[float]:
    """The mover's, at 2-ply: without a double, after a take, and after a drop."""
    mine, theirs = question["away"]
    length = max(mine, theirs) + 1
    owner = 1 if question["owner"] else -1
    cube = gnubg.cubeinfo(question["cube"], owner, 1, length, (length - theirs, length - mine), 0)
    board = (tuple(question["opponent"]), tuple(question["mover"]))
    return list(gnubg.cfevaluate(board, cube, gnubg.evalcontext(1, 2, 1, 1, 0.0))[1:4])


def results(question: dict) -> list[list[int]]:
    """Each game's winning seat and points, as it imports them from a file."""
    gnubg.command(f'import mat "{question["file"]}"')
    games = [game["info"] for game in gnubg.match(analysis=0, boards=0)["games"]]
    return [["XO".find(game["winner"] or "?"), game.get("points-won", 0)] for game in games]


for setting in ("threads 1", "display off", "confirm new off", "automatic game off", "jacoby off"):
    gnubg.command(f"set {setting}")
job = Path(os.environ["QUESTIONS"])
answers = [results(each) if "file" in each else cube_equities(each) for each in json.loads(job.read_text())]
job.with_name("answers.json").write_text(json.dumps(answers))
