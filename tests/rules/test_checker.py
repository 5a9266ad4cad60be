"""The chaos run's checker can fail: each kind of violation is planted, and must be named."""

import pytest
from msgspec.structs import replace

from kahvehane.log.receipts import Cause
from kahvehane_tavla.cli.random_player import random_play
from kahvehane_tavla.rules import ResignMatch
from tests.chaos.checker import violations
from tests.chaos.history import Acknowledged, History, Seen
from tests.support.offline_table import OfflineTable
from tests.support.results import result


class Run:
    def __init__(self, ending=lambda table: table.send(0, ResignMatch())):
        table, self.history = OfflineTable(players="ab"), History()
        self.known = self.history.tables[table.table.id]
        for _ in range(4):
            turn = table.table.turn
            self.known.seen.append(Seen(len(table.commits), turn.seat, table.state))
            table.send(turn.seat, play := random_play(table.state, turn))
            self.known.acknowledged.append(Acknowledged(turn.seat, play))
        ending(table)
        self.log, self.table = table.revealed().commits, table.table.id
        self.results = [replace(result(), table=self.table)]
        self.counted = {("a", "tavla"): 1, ("b", "tavla"): 1}

    def kinds(self):
        return {
            kind for kind, _ in violations(self.history, {self.table: self.log}, self.results, self.counted)
        }


def lose_a_move(run):
    seat, play = run.known.acknowledged[-1]
    run.known.acknowledged.append(Acknowledged(1 - seat, replace(play, turn=5)))


def double_a_command(run):
    run.log[4:6] = [replace(each, cause=Cause(0, "once")) for each in run.log[4:6]]


def fork_the_log(run):
    run.log[5] = replace(run.log[5], version=5)


def show_another_position(run):
    run.known.seen[1] = run.known.seen[1]._replace(view=replace(run.known.seen[1].view, score=(1, 0)))


def change_a_roll(run):
    seen = run.known.seen[2]
    run.known.seen[2] = seen._replace(view=replace(seen.view, dice=(seen.view.dice[0] % 6 + 1, 1)))


@pytest.mark.parametrize(
    ("plant", "kind"),
    [
        (lose_a_move, "lost"),
        (lambda run: run.log.clear(), "lost"),
        (double_a_command, "doubled"),
        (fork_the_log, "forked"),
        (show_another_position, "forked"),
        (change_a_roll, "changed roll"),
        (lambda run: run.log.pop(), "stuck"),
        (lambda run: run.results.append(run.results[0]), "counted twice"),
        (lambda run: run.counted.update({("a", "tavla"): 2}), "counted twice"),
    ],
)
def test_a_planted_violation_is_named(plant, kind):
    run = Run()
    assert run.kinds() == set()

    plant(run)

    assert run.kinds() == {kind}


def test_a_loss_on_time_is_named():
    def fall_asleep(table):
        while not table.table.outcome:
            table.wait(200_000)

    assert Run(fall_asleep).kinds() == {"lost on time"}
