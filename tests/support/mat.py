"""Matches as .mat files."""

from msgspec import json

from kahvehane.records.table import decode_record
from kahvehane_tavla.formats.mat import to_mat
from tests.support.waiting import eventually

TWO_GAMES = """\
; [Site "Kulüp"]

 3 point match

 Game 1
 Ayşe Hanım : 0                      Mehmet : 0
  1) 31: 8/5 8/7                     65: 24/18* 18/13
  2) 44: 25/21 24/20 13/9 13/9       Doubles => 2
  3)  Drops                          Wins 1 point

 Game 2
 Ayşe Hanım : 0                      Mehmet : 1
  1)                                 42: 8/4 6/4
  2)  Doubles => 2                    Takes
  3) 61: 13/7 8/7
                                     Wins 2 points and the match
"""


def record_in(offline_table):
    return decode_record(offline_table.game, json.encode(offline_table.record()))


def exported(offline_table, names=("Ayşe", "Mehmet")):
    return to_mat(record_in(offline_table), names)


async def imported(client, text=TWO_GAMES, **more):
    return (await client.request("POST", "/api/tavla/imports", {"text": text, **more}))["id"]


async def reviewed_import(client, which):
    async def is_ready():
        return (await client.request("POST", f"/api/tavla/imports/{which}/review"))["ready"]

    await eventually(is_ready, seconds=100)
    return await client.request("GET", f"/api/tavla/imports/{which}/review")
