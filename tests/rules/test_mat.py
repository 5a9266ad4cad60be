"""Reading .mat files: our own, and as other programs and people write them."""

import re

import pytest

from kahvehane_tavla.api.imports import MAX_FILE_BYTES, MAX_ROLLS, Forfeit
from kahvehane_tavla.formats.mat_reader import read_mat, text_of
from kahvehane_tavla.formats.mat_text import MatFault, hops_in
from kahvehane_tavla.formats.written_play import play_written_as
from kahvehane_tavla.rules import TAVLA, Board, ResignMatch
from kahvehane_tavla.rules.backgammon import BACKGAMMON, Double
from kahvehane_tavla.rules.backgammon.events import Doubled, DoubleDropped, DoubleTaken, RollChosen
from kahvehane_tavla.rules.events import GameWon, Played
from tests.support.mat import TWO_GAMES, exported, record_in
from tests.support.offline_table import OfflineTable
from tests.support.positions import position

CLEAN = read_mat(TWO_GAMES).match


def decisions(events):
    """A file says where each checker went, and not which die bore it off."""
    kinds = (Played, RollChosen, Doubled, DoubleTaken, DoubleDropped, GameWon)
    return [
        [(point, max(0, point - die)) for point, die in event.moves] if isinstance(event, Played) else event
        for event in events
        if isinstance(event, kinds)
    ]


def events_in(match):
    return [event for game in match.games for event in game.events]


def positions_in(match):
    """With everything else that does not depend on the order of a play's moves."""
    plain = [sorted(each.moves) if isinstance(each, Played) else each for each in events_in(match)]
    return match.names, match.length, match.score, plain


def test_a_file_gives_its_names_games_and_score():
    assert (CLEAN.game, CLEAN.length, CLEAN.names, CLEAN.score) == (
        "backgammon",
        3,
        ("Ayşe Hanım", "Mehmet"),
        (0, 3),
    )
    assert [game.events[-1] for game in CLEAN.games] == [GameWon(1, 1, "dropped"), GameWon(1, 2, "resigned")]
    assert CLEAN.is_whole


@pytest.mark.parametrize("seed", range(12))
def test_a_cube_match_that_we_export_reads_back_the_same(seed):
    played = OfflineTable(BACKGAMMON, seed, length=2 + seed).play().revealed()

    match, faults = read_mat(exported(played))

    assert (faults, match.game, match.score) == ([], "backgammon", played.table.outcome.scores)
    assert decisions(events_in(match)) == decisions(record_in(played).events())


@pytest.mark.parametrize("seed", range(12))
def test_a_tavla_match_that_we_export_reads_back_the_same(seed):
    played = OfflineTable(TAVLA, seed, length=5).play().revealed()

    match, faults = read_mat(exported(played))

    assert (faults, match.game, match.score) == ([], "tavla", played.table.outcome.scores)
    assert decisions(events_in(match)) == decisions(record_in(played).events())


@pytest.mark.parametrize("resigner", [0, 1])
def test_a_match_that_is_given_up_over_a_double_reads_back(resigner):
    played = OfflineTable(BACKGAMMON, length=5).play(turns=1)
    played.send(played.table.turn.seat, Double(turn=played.table.turn.number))
    played.send(resigner, ResignMatch())

    match, faults = read_mat(exported(played.revealed()))

    assert (faults, events_in(match)[-1]) == ([], GameWon(1 - resigner, 3, "resigned"))
    assert (match.forfeit, match.is_whole) == (Forfeit(resigner, "resigned"), True)


@pytest.mark.parametrize(
    ("clean", "saved"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "   \n\n"),
        ("; [Site", "\ufeff; [Site"),
        ("\n Game 2", "\n; a comment with 31: in it\n# and another\n Game 2"),
        ("8/5 8/7      ", "8/7 8/5      "),
        ("8/5 8/7                     ", "8/5 8/7\t\t\t"),
        ("24/18* 18/13", "24/18*/13"),
        ("24/18* 18/13", "24/18 18/13"),
        ("24/18* 18/13", "24/18* 18/13 ; oops"),
        ("25/21", "bar/21"),
        ("25/21 24/20 13/9 13/9", "24/20 13/9(2) Bar/21"),
        ("Hanım : 0  ", "Hanım: 0   "),
        ("Wins 1 point", "Wins 1 points"),
        ("Wins 2 points and the match", "Wins 2 point"),
        ("8/7\n      ", "8/7\n  4)  Losses 2 point"),
        ("8/7\n      ", "8/7\n  4) Resigns"),
        ("8/7\n      ", "8/7\n  4) Resign\n  5)\n"),
        ("8/7\n      ", "8/7\n  4) Resigned Match\n"),
        ("8/7\n      ", "8/7\n  4) Resigned Game\n"),
        ("8/7\n      ", "8/7\n  4) Forfeits"),
        ("8/7\n      ", "8/7\n  4) Concedes"),
        ("8/7\n      ", "8/7\n  4) Gives up"),
        ("Doubles => 2", "Double"),
        ("Takes", "Take"),
        ("Drops", "Drop "),
        ("Wins 1 point", "Win 1"),
        ("8/5 8/7", "8-5 8-7"),
        ("8/5 8/7", "8 5 8 7"),
        ("25/21", "b/21"),
        ("24/18* 18/13", "24/18 * 18/13"),
        ("Mehmet :", "Mehmet,1650 :"),
        ("and the match\n", "and the match\n\n Game 3\n Ayşe Hanım : 0     Mehmet : 3\n"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same_as_a_clean_one(clean, saved):
    assert clean in TWO_GAMES

    match, faults = read_mat(TWO_GAMES.replace(clean, saved))

    assert (faults, positions_in(match)) == ([], positions_in(CLEAN))


def test_a_drop_in_the_left_column_has_its_result_beside_it_or_gnubg_would_score_it_twice():
    written = exported(OfflineTable(BACKGAMMON, seed=8, length=3).play(turns=8).play().revealed())

    assert re.search(r"\)  Drops +Wins 2 points\n", written)


def test_a_hop_of_two_dice_hits_only_where_it_says():
    board = Board(
        *position("""
        point  24  18  1
        white   1   .  .
        black   .   1  2
    """)
    )

    assert board.after(*play_written_as(board, (6, 5), hops_in("24/13"))).opponent[24] == 0
    assert board.after(*play_written_as(board, (6, 5), hops_in("24/18*/13"))).opponent[24] == 1


@pytest.mark.parametrize(("written", "points"), [(1, 1), (4016, 6), (0, 6)])
def test_the_last_result_may_be_cut_short_or_be_nonsense(written, points):
    match, faults = read_mat(TWO_GAMES.replace("Wins 2 points", f"Wins {written} point"))

    assert (faults, match.games[-1].events[-1].points) == ([], points)


@pytest.mark.parametrize("ending", ["61: 13/7 8/7", "61:", "61: ???"])
def test_the_last_game_may_be_unfinished(ending):
    match, faults = read_mat(TWO_GAMES[: TWO_GAMES.index("61:")] + ending)

    assert (faults, len(match.games), match.score, match.is_whole) == ([], 2, (0, 1), False)


@pytest.mark.parametrize(
    ("right", "wrong", "why", "line"),
    [
        ("8/5 8/7", "8/5 8/6", "illegal_play", 7),
        ("8/5 8/7", "8/5    ", "illegal_play", 7),
        ("8/5 8/7", "       ", "illegal_play", 7),
        ("31: 8/5 8/7", "11: 8/7(4) ", "illegal_play", 7),
        ("8/5 8/7", "8/5 7/8", "illegal_play", 7),
        ("8/5 8/7", "Illegal play (3;0;0;1;0;Takes;Mehmet;0;0;0;1;0;0;-2;0;3;1;)", "marked_illegal", 7),
        ("24/18* 18/13", "  Illegal play (3;0;0;1;0;", "marked_illegal", 7),
        ("  1) 31", "; Set Pos=-b----E-C---eE---c-e---AA-/0\n  1) 31", "other_position", 7),
        ("8/5 8/7", "8/5 8/x", "unreadable", 7),
        ("31: 8/5", "71: 8/5", "unreadable", 7),
        ("44: 25/21 24/20 13/9 13/9", " " * 25, "out_of_turn", 8),
        (" Drops  ", " Beavers", "beaver", 9),
        ("Doubles => 2\n", "Takes\n", "illegal_double", 8),
        ("Wins 1 point", "Wins 2 point", "wrong_result", 9),
        ("  3)  Drops                          Wins 1 point\n", "", "unfinished", 8),
        ("Mehmet : 1", "Mehmet : 0", "wrong_score", 12),
    ],
)
def test_a_fault_is_named_with_its_line_and_the_other_game_is_kept(right, wrong, why, line):
    match, [fault] = read_mat(TWO_GAMES.replace(right, wrong))

    assert (fault.why, fault.line) == (why, line)
    assert [game.number for game in match.games] == [3 - fault.game]
    assert (match.left_out, match.is_whole) == ([fault.game], False)


def test_nobody_may_double_in_a_files_crawford_game():
    _, [fault] = read_mat(TWO_GAMES.replace("3 point match", "2 point match"))

    assert (fault.why, fault.line) == ("illegal_double", 14)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "not_a_match"),
        ("5 point match", "not_a_match"),
        ('; [Variation "NackGammon"]\n' + TWO_GAMES, "other_position"),
        ("\x00\udc80 PK", "not_a_match"),
        (TWO_GAMES + " " * MAX_FILE_BYTES, "too_long"),
        (TWO_GAMES + "1) 21: 6/3\n" * MAX_ROLLS, "too_long"),
    ],
    ids=range(6),
)
def test_what_is_no_match_or_too_long_is_refused_whole(text, why):
    with pytest.raises(MatFault) as caught:
        read_mat(text)

    assert caught.value.why == why


def test_a_katmerli_marss_last_play_is_written_in_the_heading_and_read_from_there_or_from_its_game():
    tables = (OfflineTable(seed=seed, length=1).play().revealed() for seed in range(20))
    table = next(each for each in tables if each.state.won.how == "katmerli_mars")
    text = exported(table)
    [comment] = re.findall(r"; \[Last play.*\n", text)
    *plays, result = text.replace(comment, "").splitlines(keepends=True)
    in_its_game = "".join([*plays, comment.replace("play 1.", "play "), result])

    assert ";" not in text.partition("point match")[2]
    for each in (text, in_its_game):
        assert decisions(events_in(read_mat(each).match)) == decisions(record_in(table).events())


def one_game(*lines, length=1):
    return "\n".join([f"{length} point match", "Game 1", "Ali : 0                        Veli : 0", *lines])


def plays_in(match):
    return [event.seat for event in events_in(match) if isinstance(event, Played)]


@pytest.mark.parametrize(
    ("lines", "plays", "winner"),
    [
        (
            [
                "  1) 65: 24/13                  31: 8/5 6/5",
                "  2) 21: 13/11 11/10            43: 24/20 24/21",
                "  3) 43: 24/20 24/21            Wins 1 point",
            ],
            [0, 1, 0, 1],
            1,
        ),
        (
            [
                "  1)                            65: 24/13",
                "  2) 43: 24/20 24/21            43: 24/20 24/21",
                "      Wins 1 point",
            ],
            [1, 0],
            0,
        ),
    ],
)
def test_the_winners_last_play_in_the_losers_column_is_left_out(lines, plays, winner):
    match, faults = read_mat(one_game(*lines))

    assert (faults, plays_in(match), events_in(match)[-1]) == ([], plays, GameWon(winner, 1, "resigned"))


def test_a_legal_copy_of_the_winners_last_play_is_the_losers_own():
    match, _ = read_mat(one_game("  1) 31: 8/5 6/5                31: 8/5 6/5", "      Wins 1 point"))

    assert plays_in(match) == [0, 1]


def test_a_forced_play_may_be_left_unwritten():
    opening = ["  1) 21: 24/23 13/11            55: 6/1*(2) 8/3(2)"]
    opening += ["  2) 11:                        64: 8/2* 6/2"]
    written = one_game(*opening, "  3) 54: 25/20 25/21            21: 13/10")

    match, faults = read_mat(written.replace("25/20 25/21", " " * 11))

    assert (faults, positions_in(match)) == ([], positions_in(read_mat(written).match))


@pytest.mark.parametrize(
    ("ending", "score", "forfeit"),
    [
        ("Resigned Match\n      Wins 1 point", (1, 0), Forfeit(1, "resigned")),
        ("\n      Wins 2 points and the match", (2, 0), Forfeit(1, "resigned")),
        ("Resigned Match\n      Wins 7 points and the match", (7, 0), None),
        ("Resigned Game\n      Wins 1 point", (1, 0), None),
    ],
)
def test_a_match_that_is_given_up_has_a_winner_whatever_the_score(ending, score, forfeit):
    match, faults = read_mat(one_game(f"  1) 31: 8/5 6/5                {ending}", length=7))

    assert (faults, match.score, match.forfeit) == ([], score, forfeit)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
def test_a_name_reads_the_same_however_the_file_was_saved(encoding):
    file = TWO_GAMES.replace("Mehmet", "Şükrü").encode(encoding)

    assert read_mat(text_of(file)).match.names == ("Ayşe Hanım", "Şükrü")
