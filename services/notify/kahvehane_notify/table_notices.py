"""The notices that a table's state calls for. A notice that it no longer calls for is withdrawn."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kahvehane.contracts.inbox import DueNotice, NoticeKind, TopicNotices
from kahvehane.contracts.tables import CHALLENGE, ENDED, REMATCH_ASKED, REMINDER, TURN
from kahvehane.log.consumer import Delivery, latest
from kahvehane.log.snapshot import read_table
from kahvehane.table.decide import HOST
from kahvehane.table.events import (
    Contributed,
    Ended,
    Filled,
    Opened,
    Outcome,
    RematchOffered,
    Revealed,
    RoundBegan,
    Seated,
    Uninvited,
)
from kahvehane.table.ids import TableId
from kahvehane.table.placings import placings_at
from kahvehane.table.state import Table


def topics_in(batch: Sequence[Delivery]) -> Iterator[TopicNotices]:
    for commit in latest(each.commit for each in batch if _may_change_notices(each)):
        table = read_table(commit)
        notices = list(due_notices(table))
        if notices or (commit.version > 1 and not table.setup.practice):
            yield TopicNotices(table.id, commit.version, commit.at, notices)


def due_notices(table: Table) -> Iterator[DueNotice]:
    """Turns at a live table are not told: its players are there, and a minute would be over anyway."""
    setup = table.setup
    turn = table.turn
    if table.outcome:
        if not setup.practice:
            yield from _ending(table, table.outcome)
    elif table.phase == "waiting":
        if setup.challenge:
            yield from (_notice(CHALLENGE, table, each) for each in table.awaited)
        else:  # only a first rematch keeps a seat without a challenge
            asking = [seat.player for seat in table.seats[:1]]
            yield from (REMATCH_ASKED.to(each, table.id, others=asking) for each in table.awaited)
    elif setup.kind == "live" and table.phase == "contributing":
        yield from (replace(_notice(TURN, table, each), case="ready") for each in table.awaited)
    elif setup.correspondence:
        if table.seats[HOST].contribution is None:
            yield _notice(TURN, table, table.seats[HOST].player)
        if turn and not turn.forced:
            yield _notice(TURN, table, table.seats[turn.seat].player, turn.number)
            if turn.reminded:
                yield _notice(REMINDER, table, table.seats[turn.seat].player, turn.number)


def _ending(table: Table, outcome: Outcome) -> Iterator[DueNotice]:
    unawaited = outcome.reason != "cancelled" and (table.setup.correspondence or table.setup.challenge)
    may_have_stepped_out = (table.setup.patient or table.setup.correspondence) and len(table.seats) > 1
    for seat, placing in zip(table.seats, placings_at(table), strict=True):
        if not seat.computer and (outcome.ranks or unawaited or may_have_stepped_out):
            notice = _notice(ENDED, table, seat.player)
            case: str = placing.verdict
            if not (outcome.ranks or notice.others):
                case = "alone"
            elif outcome.reason == "declined":
                case = "declined"
            elif notice.partner and outcome.ranks:
                case += "_with_partner"
            yield replace(notice, case=case, verdict=placing.verdict, reason=outcome.reason)


def _notice(kind: NoticeKind, table: Table, player: str, turn: int = 0) -> DueNotice:
    partner = _partner_of(table, player)
    people = dict.fromkeys([*(seat.player for seat in table.seats if not seat.computer), *table.invited])
    others = [each for each in people if each not in (player, partner)]
    return DueNotice(player, kind.name, table.id, turn, others, partner=partner)


def _partner_of(table: Table, player: str) -> str | None:
    """Until play begins, the seats are not yet in the order of the teams."""
    teams = table.setup.teams
    own = table.seat_of(player)
    if not (teams and table.round) or own is None:
        return None
    partners = (seat for seat, team in zip(table.seats, teams, strict=True) if team == teams[own])
    return next((seat.player for seat in partners if seat.player != player and not seat.computer), None)


def _may_change_notices(delivery: Delivery) -> bool:
    """Without opening the snapshot, which most commits do not deserve."""
    commit, events = delivery
    if TableId.parse(commit.table).kind == "correspondence":
        return not events or any(not isinstance(event, Revealed | RematchOffered) for event in events)
    is_news = any(
        isinstance(event, Opened | Seated | Uninvited | Filled | Contributed | Ended) for event in events
    )
    return is_news or RoundBegan(1) in events
