"""The feed of results and annulments. The ledger writes it in its own transactions, so strictly in order."""

from collections.abc import Mapping, Sequence

from msgspec import json
from msgspec.structs import replace

from kahvehane.contracts.portal import FEED_PAGE, FeedEntry, FeedPlayer, FeedRewards
from kahvehane.contracts.rewards import Rewards, Share
from kahvehane.log.results import Annulment, Result, ResultSeat
from kahvehane.runtime.database import Database, Transaction
from kahvehane.table.ids import TableId

_decode = json.Decoder(FeedEntry).decode


async def entries_after(database: Database, sequence: int) -> list[FeedEntry]:
    query = "SELECT entry FROM feed WHERE sequence > %s ORDER BY sequence LIMIT %s"
    return [_decode(each) for each in await database.column(query, sequence, FEED_PAGE)]


async def add_results(transaction: Transaction, results: Sequence[tuple[Result, Rewards]]) -> None:
    await _append(transaction, [_entry_of(result, rewards) for result, rewards in results])


async def add_annulment(transaction: Transaction, annulment: Annulment, ratings: Mapping[str, int]) -> None:
    """`ratings` are the players' afterwards."""
    query = "SELECT entry FROM feed WHERE table_id = %s ORDER BY sequence LIMIT 1"
    for annulled in map(_decode, await transaction.column(query, annulment.result.table)):
        players = [_taken_back(each, ratings) for each in annulled.players]
        entry = replace(annulled, type="annulment", at=annulment.at, why="annulled", players=players)
        await _append(transaction, [entry])


async def _append(transaction: Transaction, entries: Sequence[FeedEntry]) -> None:
    """An entry's sequence is its time, or one more than the last if that is greater.

    A count would not do. A restore loses the latest results, and new ones would get their numbers, which a
    reader has already passed.
    """
    [sequence] = await transaction.column("SELECT coalesce(max(sequence), 0) FROM feed")
    rows = []
    for entry in entries:
        sequence = max(sequence + 1, entry.at)
        rows.append((sequence, entry.table, json.encode(replace(entry, sequence=sequence)).decode()))
    await transaction.write(("INSERT INTO feed VALUES (%s, %s, %s)", rows))


def _entry_of(result: Result, rewards: Rewards) -> FeedEntry:
    return FeedEntry(
        sequence=0,
        type="result",
        at=result.ended_at,
        table=result.table,
        game=TableId.parse(result.table).game,
        options=result.setup.options,
        practice=result.setup.practice,
        tournament=result.setup.tournament or None,
        reason=result.outcome.reason,
        why=rewards.why,
        players=[_player_of(seat, share) for seat, share in zip(result.seats, rewards.shares, strict=True)],
    )


def _player_of(seat: ResultSeat, share: Share) -> FeedPlayer:
    return FeedPlayer(
        id=seat.player,
        subject=None,
        kind="computer" if seat.computer else "bot" if seat.bot else "member" if seat.registered else "guest",
        rank=share.rank,
        won=share.won,
        rewards=FeedRewards(share.cekirdek, share.change, share.rating),
    )


def _taken_back(player: FeedPlayer, ratings: Mapping[str, int]) -> FeedPlayer:
    given = player.rewards
    rating = None if given.rating is None else ratings[player.id]
    return replace(player, rewards=FeedRewards(-given.cekirdek, -given.rating_change, rating))
