"""Each parser on the worst inputs of the largest size that it takes: it refuses or reads them, and soon."""

import io
import json
import sys
from contextlib import suppress
from functools import partial

import pytest
from aiohttp.test_utils import make_mocked_request
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec import json as fast_json

from kahvehane.api.frames import ClientFrame
from kahvehane.contracts import MAX_FRAME_BYTES
from kahvehane.contracts.text import clean_text, clean_title
from kahvehane.plugins.json_lines import answer_lines
from kahvehane.refusal import Refused
from kahvehane.table.ids import TableId
from kahvehane_audit import Unreadable, verify
from kahvehane_gateway.http.parsing import parse
from kahvehane_gateway.limits.addresses import address_of
from kahvehane_lobby.accounts.names import key_of, new_name, search_key_of
from kahvehane_okey.cli.analysis import Hand, check_hand
from kahvehane_okey.cli.yuzbir.commands import Rack, check_rack
from kahvehane_tavla.api.imports import MAX_FILE_BYTES, MAX_ROLLS
from kahvehane_tavla.cli.analysis import Question, list_plays
from kahvehane_tavla.formats.mat_reader import read_mat
from kahvehane_tavla.formats.mat_text import LONGEST_LINE, MatFault
from kahvehane_tavla.formats.written_play import play_written_as
from kahvehane_tavla.rules import Board, plays
from kahvehane_tavla.rules.board import START
from tests.support.mat import TWO_GAMES
from tests.support.offline_table import OfflineTable
from tests.support.slow_inputs import (
    costs_more,
    file_of,
    pumped,
    slowest_match_files,
    small_doubles_written_short,
)
from tests.support.vectors import vectors

STEPS_FOR_A_BYTE = 300
"""Many times what the slowest needs. A parser that backtracks takes thousands."""
MAT_LINES = [
    "a : 1\tb : 2",
    " 1) 31: 8/5*(2), bar/off\tDoubles => 2",
    "Wins 1 point ; x",
    '; [Last play 1 "31: 8/5"]',
    '; [Cube limit "1"]',
    "Game 2",
]
TYPED = "Ay\u0301\u0316ş 1.\u200d\ufdfa\u0f73 ı"


def slow_among(texts, read, refusal=Refused, steps=STEPS_FOR_A_BYTE):
    """The first text that takes too long. An error that is not the `refusal` fails the test."""

    def attempt(text):
        with suppress(refusal):
            read(text)

    slow = (text for text in texts if costs_more(partial(attempt, text), steps * max(len(text), 2000)))
    return next((text[:80] for text in slow), None)


def test_a_match_file_of_any_one_line_repeated():
    lines = {line for each in MAT_LINES for line in pumped(each, LONGEST_LINE - len(each))}
    files = (file_of(line)[: MAX_FILE_BYTES // 64] for line in sorted(lines))

    assert slow_among(files, read_mat, MatFault) is None


def test_the_largest_match_files_of_the_slowest_kinds():
    assert slow_among(slowest_match_files().values(), read_mat, MatFault) is None


def test_the_work_for_a_written_play_does_not_grow_with_the_plays_of_its_roll(monkeypatch):
    text = small_doubles_written_short()
    moved = []
    after = Board.after
    monkeypatch.setattr(Board, "after", lambda board, *moves: moved.append(1) or after(board, *moves))

    faults = read_mat(text).faults

    assert (faults, text.count(" 11: ") > MAX_ROLLS // 2) == ([], True)
    assert len(moved) < 20 * MAX_ROLLS


def test_every_play_of_every_vector_is_found_again_from_its_hops_in_reverse():
    for case in vectors("tavla-plays")[:300]:
        board = Board(tuple(case["mover"]), tuple(case["opponent"]))
        legal = plays(board, tuple(case["dice"]))
        for reached, moves in list(legal.items())[:30]:
            hops = [(point, max(0, point - die)) for point, die in reversed(moves)]

            assert board.after(*play_written_as(board, tuple(case["dice"]), hops)) == reached


@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(0, len(TWO_GAMES)), st.text("0123456:/*() \t\n;٣²", max_size=3))))
def test_a_damaged_match_file_is_read_or_has_a_fault_with_its_line(edits):
    text = TWO_GAMES
    for at, typed in edits:
        text = text[:at] + typed + text[at + 1 :]
    try:
        match, faults = read_mat(text)
    except MatFault as fault:
        faults = [fault]
    else:
        assert len(match.left_out) == len(faults)

    assert all(1 <= fault.line <= text.count("\n") + 2 for fault in faults)


@pytest.mark.parametrize(
    "read",
    [new_name, key_of, search_key_of, clean_text, partial(clean_title, longest=40), TableId.parse],
    ids=["name", "key", "search", "text", "title", "table"],
)
def test_what_people_type(read):
    texts = (
        text.encode()[:MAX_FRAME_BYTES].decode(errors="ignore") for text in pumped(TYPED, MAX_FRAME_BYTES)
    )

    assert slow_among(texts, read) is None


def test_a_frame():
    frame = r'{"type":"command","id":"a","command":{"moves":[[1,2.0e1]],"x":"\"\\"}}'
    frames = (text.encode() for text in pumped(frame, MAX_FRAME_BYTES - len(frame), longest_unit=4))

    assert slow_among(frames, partial(parse, fast_json.Decoder(ClientFrame).decode)) is None


def test_a_forwarded_address():
    def read(header):
        return address_of(requests[header], proxy_hops=1)

    headers = pumped("::ffff:1.2%e, 1.2", 8000, longest_unit=1)
    requests = {each: make_mocked_request("GET", "/", {"X-Forwarded-For": each}) for each in headers}

    assert slow_among(requests, read, refusal=()) is None


@pytest.mark.parametrize(
    ("question", "answer", "line"),
    [
        (Question, list_plays, {"id": [1], "mover": START, "opponent": START, "dice": [1, 1]}),
        (Hand, check_hand, {"indicator": "r13", "tiles": [f"{c}{n}" for c in "rk" for n in range(1, 8)]}),
        (Rack, check_rack, {"indicator": "r13", "tiles": [f"{c}{n}" for c in "rkb" for n in range(1, 8)]}),
    ],
    ids=["plays", "okey", "yuzbir"],
)
def test_a_json_line(question, answer, line, monkeypatch):
    def read(text):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        monkeypatch.setattr(sys, "stdout", written := io.TextIOWrapper(io.BytesIO()))
        answer_lines(question, answer)
        assert len(written.buffer.getvalue().splitlines()) == 1

    lines = pumped(json.dumps(line, separators=(",", ":")), 20_000, longest_unit=5)

    assert slow_among(lines, read, refusal=()) is None


def lists_and_texts_in(value, path=()):
    if isinstance(value, list | str):
        yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 6)):
            yield from lists_and_texts_in(value[key], (*path, key))


def test_a_record_with_any_one_list_or_text_made_long():
    record = json.dumps(OfflineTable(length=1).play().revealed().record())

    def lengthened(path):
        parent = root = json.loads(record)
        for key in path[:-1]:
            parent = parent[key]
        parent[path[-1]] *= 100_000 // len(json.dumps(parent[path[-1]])) + 1
        return json.dumps(root).encode()

    records = map(lengthened, lists_and_texts_in(json.loads(record)))

    assert slow_among(records, verify, Unreadable) is None


def test_an_operators_document():
    render = MarkdownIt("js-default").render

    assert slow_among(pumped("*_[a](<`> - |\n\\&!", 2000), render, refusal=(), steps=10_000) is None
