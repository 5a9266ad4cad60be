"""Hints that something has changed. A hint may be lost, and only says what to fetch again."""

from typing import Literal

from kahvehane.messaging.bus import Bus

EVERYONE = "everyone"
Topic = Literal[
    "open_tables",
    "inbox",
    "live_tables",
    "my_tables",
    "friendships",
    "community",
    "access",
    "club_access",
]


def subject_for(player: str) -> str:
    return f"news.{player}"


async def announce(bus: Bus, player: str, topic: Topic) -> None:
    await bus.publish(subject_for(player), topic.encode())
