"""The lifecycle's decisions: what a command causes, what is due, and what follows by itself."""

from collections.abc import Collection, Sequence
from typing import Any

from kahvehane.refusal import Refused
from kahvehane.table.commands import (
    Cancel,
    Command,
    Contribute,
    LifecycleCommand,
    Ready,
    Return,
    RoundCommand,
    Start,
    TurnCommand,
)
from kahvehane.table.events import (
    Contributed,
    Ended,
    Event,
    Filled,
    Outcome,
    PlaceChosen,
    Readied,
    RematchOffered,
    Reminded,
    Returned,
    RoundBegan,
    Seated,
    StoodIn,
)
from kahvehane.table.game import Act, AnyGame, Luck, Need, optional_parts
from kahvehane.table.state import Table
from kahvehane.table.timing import Moment
from kahvehane.table.turns import meet
from kahvehane.table.versions import has_strict_leaving

HOST = 0
Events = Sequence[Event]


def sit(table: Table, player: str, avoid: Collection[str] = ()) -> Events:
    if table.seat_of(player) is not None:
        return []
    if any(seat.player in avoid for seat in table.seats):
        raise blocked()
    _require_unended(table)
    if table.phase != "waiting":
        raise Refused("table_full", "every seat is taken")
    if table.invited and player not in table.invited:
        raise Refused("not_invited", "the seats are kept for other players")
    return [Seated(len(table.seats), player)]


def sit_at(table: Table, player: str, place: int, avoid: Collection[str] = ()) -> Events:
    """Sit down in this place of a table with teams, or move to it."""
    seating = sit(table, player, avoid)
    seat = len(table.seats) if seating else seat_held(table, player)
    if not table.setup.teams:
        raise Refused("no_teams", "places are chosen only at a table with teams")
    if not seating and place == (table.seats[seat].place if table.phase == "waiting" else seat):
        return []
    # Otherwise a server that knew the contributions could try seatings until it liked the deal.
    if table.phase != "waiting" or any(each.contribution for each in table.seats):
        raise Refused("already_begun", "places can no longer change")
    if seat == HOST or place not in table.places_for(player):
        raise Refused("place_taken", f"place {place} is not free, and the host keeps place {HOST}")
    return [*seating, PlaceChosen(seat, place)]


def decline(table: Table, player: str) -> Events:
    if table.outcome:
        return []
    if player not in table.invited or table.seat_of(player) is not None:
        raise Refused("not_invited", "no seat at this table is waiting for you")
    return [Ended(Outcome("declined"))]


def call_off(table: Table) -> Events:
    """Its tournament has no more use for it, or its only person has found somebody to play."""
    is_allowed = table.setup.tournament or table.setup.practice
    return [Ended(Outcome("cancelled"))] if is_allowed and not table.outcome else []


def computer_to_act(game: AnyGame, table: Table, state: Any) -> int | None:
    """The seat at which the computer has a turn to play, or a question to answer."""
    if not table.turn or table.outcome:
        return None
    if table.awaits_computer:
        return table.turn.seat
    asked = optional_parts(game).asked(state)
    return asked if asked is not None and table.seats[asked].held_by_computer else None


def offer_rematch(table: Table, player: str, next_table: str, replaces: Collection[str]) -> Events:
    """It names the earlier offers that it replaces, so a late copy cannot replace a later one."""
    if table.rematch and (table.rematch.table == next_table or table.rematch.table not in replaces):
        return []
    return [RematchOffered(seat_held(table, player), next_table)]


def blocked() -> Refused:
    return Refused("blocked", "one of you has blocked the other")


def seat_held(table: Table, player: str | None) -> int:
    seat = table.seat_of(player)
    if seat is None:
        raise Refused("not_seated", "only a player at this table can act on it")
    return seat


def decide(game: AnyGame, table: Table, state: Any, seat: int, command: Command) -> Events:
    """What a person's command causes."""
    events = _decide(game, table, state, seat, command)
    is_back = table.seats[seat].absent and isinstance(command, TurnCommand | Return)
    return [Returned(seat), *events] if is_back else events


def decide_for_computer(game: AnyGame, table: Table, state: Any, seat: int, command: Command) -> Events:
    """The same, for the same commands, from a bot."""
    if not (0 <= seat < len(table.seats) and table.seats[seat].held_by_computer):
        raise Refused("not_seated", "the computer does not hold this seat")
    return _decide(game, table, state, seat, command)


def _decide(game: AnyGame, table: Table, state: Any, seat: int, command: Command) -> Events:
    _require_unended(table)
    if isinstance(command, LifecycleCommand):
        return _decide_lifecycle(table, seat, command)
    if not table.round:
        raise Refused("not_begun", "play has not begun")
    if isinstance(command, RoundCommand) and (command.round != table.round or table.phase != "playing"):
        raise Refused("stale", f"round {command.round} is not being played")
    if isinstance(command, TurnCommand):
        _require_turn(table, game.needs(state), seat, command)
    events = game.decide(state, seat, command)
    if table.seats[seat].absent and has_strict_leaving(table.setup):
        return [event for event in events if event != StoodIn(seat)]
    return events


def due(game: AnyGame, table: Table, state: Any, now: Moment) -> Events:
    """What the passing of time causes."""
    if table.deadline is None:
        return []
    if now.time < table.deadline:
        return (
            [Reminded(table.turn.seat)]
            if table.turn and table.reminder and table.reminder <= now.time
            else []
        )
    if table.turn:
        return game.expire(state, table.turn.seat)
    if table.phase == "resting":
        return _next_round(game, table, state)
    if table.setup.tournament and (stand_ins := _stand_in_for_no_shows(table)):
        return stand_ins
    return [Ended(Outcome("expired" if table.phase == "waiting" else "no_show"))]


def next_automatic_step(game: AnyGame, table: Table, state: Any, now: Moment) -> Events | Luck:
    """What happens next with nobody acting and no time passing."""
    match table.phase:
        case "waiting":
            if len(table.seats) == table.setup.seats:
                return [Filled(now.time + table.setup.timing.no_show)]
            return _seat_computers(table) if table.invited and len(table.seats) == len(table.invited) else []
        case "contributing":
            all_in = all(seat.contribution is not None for seat in table.seats)
            return _next_round(game, table, state) if all_in else []
        case "playing":
            return meet(game.needs(state), table, now)
        case "resting":
            if isinstance(need := game.needs(state), Outcome):
                return [Ended(need)]
            all_ready = all(seat.held_by_computer or n in table.ready for n, seat in enumerate(table.seats))
            return _next_round(game, table, state) if all_ready else []
        case "ended":
            return []


def _decide_lifecycle(table: Table, seat: int, command: LifecycleCommand) -> Events:
    match command:
        case Contribute(contribution):
            accepted = table.seats[seat].contribution
            if accepted not in (None, contribution):
                raise Refused("already_contributed", "a seat's first contribution is final")
            return [] if accepted else [Contributed(seat, contribution)]
        case Ready(after):
            if table.phase != "resting" or after != table.round:
                raise Refused("stale", f"the table is not resting after round {after}")
            return [] if seat in table.ready else [Readied(seat)]
        case Cancel():
            if table.setup.tournament:
                raise Refused("tournament_table", "a tournament's table cannot be closed; withdraw instead")
            if seat != HOST:
                raise Refused("not_host", "only the host can close the table")
            if table.round:
                raise Refused("already_begun", "play has begun; resign instead")
            return [Ended(Outcome("cancelled"))]
        case Start():
            if seat != HOST:
                raise Refused("not_host", "only the host can start the table")
            if table.phase != "waiting":
                return []
            if len(table.seats) < 2 or not table.setup.level:
                raise Refused("no_opponent", "another person must sit down first")
            return _seat_computers(table)
        case Return():
            return []


def teams_at(table: Table) -> Sequence[int]:
    return table.setup.teams or range(table.setup.seats)


def _stand_in_for_no_shows(table: Table) -> Events:
    """A tournament's table is played if two sides have come. The site contributes nothing for the rest."""
    came = {team for team, seat in zip(teams_at(table), table.seats, strict=False) if seat.contribution}
    if len(came) < 2 or not table.setup.level:
        return []
    missing = [n for n, seat in enumerate(table.seats) if seat.contribution is None]
    return [event for n in missing for event in (StoodIn(n), Contributed(n, ""))]


def _seat_computers(table: Table) -> Events:
    return [Seated(n, f"computer-{n}", computer=True) for n in range(len(table.seats), table.setup.seats)]


def _require_unended(table: Table) -> None:
    if table.outcome:
        raise Refused("table_ended", f"the table has ended ({table.outcome.reason})")


def _require_turn(table: Table, need: Need, seat: int, command: TurnCommand) -> None:
    if not table.turn or command.turn != table.turn.number:
        raise Refused("stale", f"turn {command.turn} is not being played")
    if seat != table.turn.seat:
        raise Refused("not_your_turn", f"it is seat {table.turn.seat}'s turn")
    if not isinstance(need, Act) or command.step < need.step:
        raise Refused("stale", f"the turn is past step {command.step}")
    if command.step > need.step:
        raise Refused("too_early", f"the turn is at step {need.step}, which must be played first")


def _next_round(game: AnyGame, table: Table, state: Any) -> Events:
    return [RoundBegan(table.round + 1), *game.begin(state)]
