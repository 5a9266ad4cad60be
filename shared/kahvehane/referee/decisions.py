"""What each request that a player can repeat does to a table, within the player's limits.

The limits are the referee's and not the rules', so they hold at tables of every version, and a record that
was made before a limit still verifies. They are counted in a seat's receipts.
"""

from kahvehane.contracts.referee import OfferRematch, SeatRequest
from kahvehane.contracts.tables import TOO_MANY_PLACE_CHANGES, TOURNAMENT_TABLE
from kahvehane.log.receipts import Cause, cause_of, limit_leaving, version_made_by
from kahvehane.referee.repository import Change, LoadedTable
from kahvehane.refusal import Refused
from kahvehane.table import decide
from kahvehane.table.commands import Command
from kahvehane.table.events import StoodIn
from kahvehane.table.game import AnyGame
from kahvehane.table.withdrawal import withdraw

MAX_PLACE_CHANGES = 20
MAX_REMATCH_OFFERS = 20


def repeated(at: LoadedTable, player: str | None, command_id: str) -> int | None:
    """The version that this command has made already, if any."""
    return version_made_by(at.receipts, decide.seat_held(at.table, player), command_id)


def command(game: AnyGame, at: LoadedTable, player: str | None, command_id: str, sent: Command) -> Change:
    if repeated(at, player, command_id):
        return Change([])
    seat = decide.seat_held(at.table, player)
    events = decide.decide(game, at.table, at.state, seat, sent)
    limit_leaving(at.receipts, seat, events)
    if StoodIn(seat) in events:  # counted under every version of the lifecycle
        return Change(events, Cause(seat, command_id, kept=True))
    return Change(events, cause_of(at.table.setup, seat, command_id, sent))


def seating(at: LoadedTable, call: SeatRequest) -> Change:
    if call.place is None:
        return Change(decide.sit(at.table, call.player, call.avoid))
    events = decide.sit_at(at.table, call.player, call.place, call.avoid)
    seat = at.table.seat_of(call.player)
    if seat is None or not events:
        return Change(events)
    if not (cause := _counted(at, seat, "place", MAX_PLACE_CHANGES)):
        raise TOO_MANY_PLACE_CHANGES(f"a player may change places {MAX_PLACE_CHANGES} times at a table")
    return Change(events, cause)


def standing_up(game: AnyGame, at: LoadedTable, call: SeatRequest) -> Change:
    """A withdrawal that never resigns a match."""
    if at.table.setup.tournament:
        raise TOURNAMENT_TABLE("a tournament's table cannot be left; withdraw from the tournament")
    if at.table.round:
        raise Refused("already_begun", "play has begun")
    return Change(withdraw(game, at.table, at.state, call.player))


def rematch_offer(at: LoadedTable, call: OfferRematch) -> Change:
    """Past the limit this table only stops saying so. The next one is open, and is sent as a challenge."""
    events = decide.offer_rematch(at.table, call.player, call.next_table, call.replaces)
    cause = events and _counted(at, decide.seat_held(at.table, call.player), "rematch", MAX_REMATCH_OFFERS)
    return Change(events, cause) if cause else Change([])


def _counted(at: LoadedTable, seat: int, kind: str, limit: int) -> Cause | None:
    """None if the seat has reached the limit. No id that a client chooses has a colon."""
    kept = at.receipts[seat].kept if seat in at.receipts else {}
    used = sum(each.startswith(f"{kind}:") for each in kept)
    return Cause(seat, f"{kind}:{used + 1}", kept=True) if used < limit else None
