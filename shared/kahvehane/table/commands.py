"""What a player can ask of a table of any game, and the bases of a game's own commands."""

from typing import Annotated

from msgspec import Meta, Struct


class Command(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    """The base of every command that a player sends."""


class RoundCommand(Command, frozen=True):
    """Names its round, so that a late copy cannot act on the next one."""

    round: int


class TurnCommand(Command, frozen=True, kw_only=True):
    """Names its turn and the step in it. Only the player whose turn it is can send one."""

    turn: int
    step: int = 0


class Contribute(Command, frozen=True, tag="contribute"):
    contribution: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$", max_length=64)]


class Ready(Command, frozen=True, tag="ready"):
    """Go on without waiting out the rest that follows `round`."""

    round: int


class Cancel(Command, frozen=True, tag="cancel"):
    """The host closes a table that has not begun."""


class Start(Command, frozen=True, tag="start"):
    """The host stops waiting for more people, and the computer takes the empty seats."""


class Return(Command, frozen=True, tag="return"):
    """Take one's seat back from the computer. Any move does that too."""


LifecycleCommand = Contribute | Ready | Cancel | Start | Return
