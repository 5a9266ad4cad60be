import json
import os
import pty
import re
import subprocess
import termios

import pytest

from kahvehane.records.signing import public_key
from kahvehane.records.table import decode_record
from kahvehane_okey.rules import OKEY
from kahvehane_tavla.formats.mat import to_mat
from kahvehane_tavla.rules import TAVLA, ResignGame
from tests.support.offline_table import SIGNING_KEY, OfflineTable
from tests.support.site import KAHVEHANE, kahvehane

MATCH = OfflineTable(length=1).play().revealed()


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "match.json").write_text(json.dumps(MATCH.record()))
    return path


def mat_of(table, *names):
    return to_mat(decode_record(TAVLA, json.dumps(table.record()).encode()), *names)


def test_verify_gives_a_line_for_each_file_and_exits_with_the_worst(file, tmp_path):
    (keys := tmp_path / "keys.json").write_text(json.dumps({"keys": ["0" * 64, public_key(SIGNING_KEY)]}))
    (altered := tmp_path / "altered.json").write_text(
        file.read_text().replace('"reserve": 120000, "stopped"', '"reserve": 9, "stopped"')
    )

    runs = [
        kahvehane("verify", *each, text=True)
        for each in ([file], ["--key", keys, *[file] * 20, altered], [tmp_path, file])
    ]

    assert [(each.returncode, each.stderr) for each in runs] == [(0, ""), (1, ""), (2, "")]
    assert (
        runs[0].stdout == f"{file}: sound: {MATCH.table.turns} turns; its origin was not checked (no --key)\n"
    )
    assert runs[1].stdout.count("signed by that key") == 20
    assert runs[1].stdout.splitlines()[-1].startswith(f"{altered}: NOT SOUND: turn 1: clock")
    assert runs[2].stdout.startswith(f"{tmp_path}: unreadable: Is a directory\n")


def test_a_record_cannot_vouch_for_itself_and_a_saved_list_of_keys_can(file, tmp_path):
    (keys := tmp_path / "keys.txt").write_text(f"{'0' * 64}\r\n{public_key(SIGNING_KEY)}\r\n", "utf-8-sig")

    itself, listed = (kahvehane("verify", "--key", each, file, text=True) for each in (file, keys))

    assert (itself.returncode, itself.stdout, "/api/keys" in itself.stderr) == (2, "", True)
    assert listed.stdout.endswith("signed by that key\n")


def test_replay_prints_a_turn_or_the_list_of_turns(file):
    opening = kahvehane("replay", file, "--turn", 0, text=True).stdout.splitlines()
    moves = kahvehane("replay", file, "--moves", text=True).stdout.splitlines()

    assert opening[3] == "|  O  .  .  .  X  . |  X  .  .  .  .  O |"
    assert re.fullmatch(r"  1\. round 1 +\d\.\d s  \w+ \(.\): \d-\d, \d+/\d+ \d+/\d+", moves[0])
    assert (len(moves), moves[-1][:6]) == (MATCH.table.turns + 1, "Won by")
    assert kahvehane("replay", file, "--turn", 999, text=True).stderr.startswith("Error: this table has")


def test_replay_steps_by_the_arrow_keys_in_a_terminal(file):
    ours, theirs = pty.openpty()

    def screen():
        text = b""
        while b"q: quit" not in text:
            text += os.read(ours, 4096)
        while termios.tcgetattr(theirs)[3] & termios.ICANON:  # until it is waiting for a key
            os.sched_yield()
        return text.decode()

    with subprocess.Popen([KAHVEHANE, "replay", file], stdin=theirs, stdout=theirs) as viewer:
        assert "begins" in screen()
        for key, shown in ((b"\x1b[C", "  1. round 1"), (b"G", "Won by")):
            os.write(ours, key)
            assert shown in screen()
        os.write(ours, b"q")
    assert viewer.returncode == 0
    os.close(ours)
    os.close(theirs)


def test_an_okey_replay_from_one_seat_shows_no_other_rack(tmp_path):
    (file := tmp_path / "hand.json").write_text(json.dumps(OfflineTable(OKEY).play().revealed().record()))

    everything, one_seat = (
        kahvehane("replay", file, "--turn", 5, *seat, text=True).stdout for seat in ([], ["--seat", 2])
    )

    assert (everything.count("14 tiles"), one_seat.count("14 tiles")) == (0, 3)
    assert kahvehane("export", file, text=True).stderr == "Error: okey has no such file format\n"


def test_a_katmerli_mars_is_exported_without_its_last_turn_and_as_two_points():
    tables = (OfflineTable(seed=seed, length=1).play().revealed() for seed in range(50))
    table = next(each for each in tables if each.state.won.how == "katmerli_mars")

    text = mat_of(table)

    assert len(re.findall(r" [1-6][1-6]:", text)) == table.table.turns - 1
    assert text.endswith(" Wins 2 points\n")


def test_a_timeout_is_exported_as_a_resignation_with_a_comment():
    table = OfflineTable().play(turns=2)
    table.send(1, ResignGame(1))
    table.play(turns=6)
    while not table.table.outcome:  # a roll that cannot be played passes first
        table.wait(200_000)

    text = mat_of(table.revealed(), ["Ayşe", "Mehmet"])

    assert re.search(r"^; (Ayşe|Mehmet) ran out of time", text, re.MULTILINE)
    assert re.search(r" Game 2\n Ayşe : 2 +Mehmet : 0\n", text)
    assert text.count("Wins 2 points") == 2


@pytest.mark.parametrize(
    "names", [("a : 9", "7 point match"), ("Wins 2 points", "Game"), ("x\n Game 2", ""), ("Ali", "ali")]
)
def test_names_cannot_break_an_export(names):
    plain, named = mat_of(MATCH).splitlines(), mat_of(MATCH, names).splitlines()

    [changed] = [other for one, other in zip(plain, named, strict=True) if one != other]
    first, second = re.fullmatch(r" (\w+) : 0 +(\w+) : 0", changed).groups()
    assert first.lower() != second.lower()


def test_a_game_that_is_given_up_before_any_move_keeps_its_roll_and_a_long_name_is_cut():
    table = OfflineTable(length=1)
    table.send(0, ResignGame(1))

    text = mat_of(table.revealed(), ["ğ" * 24, "Can"])

    assert re.search(r" ğ{13} : 0 +Can : 0\n  1\) +\d\d:\n +Wins 2 points\n$", text)


def test_verify_says_that_it_takes_a_saved_file_and_no_link():
    done = kahvehane("verify", "http://127.0.0.1/api/tables/x/record", text=True)

    assert (done.returncode, "a saved file is needed" in done.stdout) == (2, True)


def test_a_record_and_its_keys_can_be_saved_in_utf_16(file, tmp_path):
    file.write_text(file.read_text(), "utf-16")
    (keys := tmp_path / "keys.txt").write_text(public_key(SIGNING_KEY), "utf-16")

    assert kahvehane("verify", "--key", keys, file, text=True).stdout.endswith("signed by that key\n")
