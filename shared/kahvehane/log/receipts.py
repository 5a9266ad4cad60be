"""What a table remembers of commands, so that a repeat gets the same answer and changes nothing."""

from msgspec import Struct

from kahvehane.refusal import Refused
from kahvehane.table.commands import Command, Contribute, Ready, RoundCommand, TurnCommand
from kahvehane.table.decide import Events
from kahvehane.table.events import Setup, StoodIn
from kahvehane.table.versions import has_strict_leaving

MAX_LEAVES = 20
_MAX_KEPT = 3 * MAX_LEAVES


class Cause(Struct, frozen=True, omit_defaults=True):
    """The player's command that a commit answers."""

    seat: int
    id: str
    kept: bool = False
    """The command names no turn or round, so only its id can show that a late copy is one."""


class Receipt(Struct, frozen=True, array_like=True):
    """A seat's last accepted command, and the version that it made."""

    id: str
    version: int
    kept: dict[str, int] = {}
    """The same, for the seat's latest commands that name no turn or round."""


Receipts = dict[int, Receipt]


def cause_of(setup: Setup, seat: int, command_id: str, command: Command) -> Cause:
    is_safe_when_late = isinstance(command, TurnCommand | RoundCommand | Ready | Contribute)
    return Cause(seat, command_id, kept=has_strict_leaving(setup) and not is_safe_when_late)


def with_receipt(receipts: Receipts, cause: Cause | None, version: int) -> Receipts:
    if not cause:
        return receipts
    kept = receipts[cause.seat].kept if cause.seat in receipts else {}
    if cause.kept:
        kept = dict([*kept.items(), (cause.id, version)][-_MAX_KEPT:])
    return {**receipts, cause.seat: Receipt(cause.id, version, kept)}


def version_made_by(receipts: Receipts, seat: int, command_id: str) -> int | None:
    """None unless the table remembers this command."""
    if not (receipt := receipts.get(seat)):
        return None
    return receipt.version if receipt.id == command_id else receipt.kept.get(command_id)


def limit_leaving(receipts: Receipts, seat: int, events: Events) -> None:
    """Each `leave` and `return` is a commit, and nothing in a game bounds how many there are."""
    if seat not in receipts or StoodIn(seat) not in events:
        return
    commands = [each for each in receipts[seat].kept if ":" not in each]  # the referee's own ids have one
    if len(commands) >= 2 * MAX_LEAVES:
        raise Refused("too_many_leaves", f"a player may leave a table and return {MAX_LEAVES} times")
