"""A table's id spells where its log is, so nothing has to be looked up."""

import re
from base64 import b32encode
from functools import lru_cache
from typing import NamedTuple, Self

from kahvehane.refusal import Refused

RANDOM_BYTES = 12
SPELLING = re.compile(r"(0|[1-9][0-9]{0,2})-([a-z]{1,16})-([a-z]{1,16})-([a-z2-7]{20})")


class TableId(NamedTuple):
    shard: int
    game: str
    kind: str
    token: str

    @classmethod
    def new(cls, shard: int, game: str, kind: str, randomness: bytes) -> Self:
        return cls(shard, game, kind, b32encode(randomness).decode().rstrip("=").lower())

    @staticmethod
    @lru_cache(10_000)  # every service parses one for each commit
    def parse(text: str) -> "TableId":
        spelled = SPELLING.fullmatch(text)
        if not spelled:
            raise no_such_table()
        return TableId(int(spelled[1]), spelled[2], spelled[3], spelled[4])

    @property
    def clock(self) -> str:
        return clock_of(self.shard, self.game)

    def __str__(self) -> str:
        return f"{self.shard}-{self.game}-{self.kind}-{self.token}"


def clock_of(shard: int, game: str) -> str:
    """Tables with the same shard and game meet the same outages, so they share their play time."""
    return f"{shard}-{game}"


def no_such_table() -> Refused:
    return Refused("no_such_table", "there is no table with this id")
