"""Nothing is decided on the word of a NATS node that may be out of date."""

import secrets

import pytest
from msgspec import Raw, json
from nats.js.api import SubjectTransform

from kahvehane.contracts.referee import CommandRequest, referee_of
from kahvehane.log import pull
from kahvehane.log.tables import TableLog
from kahvehane.messaging.bus import Unavailable
from kahvehane.refusal import Refused
from kahvehane.table.ids import TableId
from kahvehane_tavla.rules import Play


async def test_a_command_is_not_judged_by_a_version_before_the_one_its_player_saw(site, players, seats):
    seat = seats[0]
    too_late = Raw(json.encode(Play(moves=(), turn=0)))

    async def send(seen_version):
        request = CommandRequest(seat.table.id, players[0].id, "late", too_late, seen_version)
        async with site.bus() as bus:
            await referee_of("tavla").command.ask(bus, request, 1 if seen_version > seat.version else 30)

    with pytest.raises(Refused):
        await send(seat.version)
    with pytest.raises(Unavailable):
        await send(seat.version + 100)


async def test_the_absence_of_a_table_that_exists_is_never_confirmed(site, seats):
    async with site.bus() as bus:
        with pytest.raises(Unavailable, match="could not confirm"):
            await TableLog(bus).confirm_absent(TableId.parse(seats[0].table.id))


async def test_a_history_that_ends_before_a_version_that_was_seen_is_not_given(site, seats):
    table = TableId.parse(seats[0].table.id)
    version = seats[0].version
    async with site.bus() as bus:
        assert len([each async for each in TableLog(bus).history(table, version)]) >= version
        with pytest.raises(Unavailable, match="ended before"):
            await anext(TableLog(bus).history(table, version + 100))


class LaggingStream:
    """Two streams stand for a leader with three messages, and a follower that has only the first."""

    def __init__(self, bus):
        self.bus = bus
        self.follower = f"follower{secrets.token_hex(4)}"
        self.leader = f"leader{secrets.token_hex(4)}"

    async def start(self, monkeypatch):
        jetstream = self.bus.jetstream
        same_subject = SubjectTransform(src=self.leader, dest=self.follower)
        await jetstream.add_stream(name=self.leader, subjects=[self.leader], subject_transform=same_subject)
        await jetstream.add_stream(name=self.follower, subjects=[self.follower])
        await self.add(self.leader, b"1", b"2", b"3")
        await self.add(self.follower, b"1")
        for name in ("read_last", "read_next"):
            monkeypatch.setattr(pull, name, self._from_the_leader(getattr(pull, name)))

    async def add(self, stream, *messages):
        for data in messages:
            await self.bus.jetstream.publish(stream, data)

    async def scan(self):
        async for batch in pull.scan(self.bus, self.follower, self.follower):
            for message in batch:
                yield message.data

    def _from_the_leader(self, read):
        return lambda bus, _stream, *question: read(bus, self.leader, *question)


@pytest.fixture
async def lagging(site, monkeypatch):
    async with site.bus() as bus:
        stream = LaggingStream(bus)
        await stream.start(monkeypatch)
        yield stream
        for name in (stream.leader, stream.follower):
            await bus.jetstream.delete_stream(name)


async def test_a_scan_waits_for_a_follower_and_ends_where_the_leader_said(lagging):
    scan = lagging.scan()
    assert await anext(scan) == b"1"

    await lagging.add(lagging.follower, b"2", b"3", b"later")

    assert [data async for data in scan] == [b"2", b"3"]


async def test_a_scan_of_a_follower_that_stays_behind_fails(lagging):
    with pytest.raises(Unavailable, match="interrupted"):
        assert [data async for data in lagging.scan()]


async def test_a_scan_ends_if_the_rest_is_purged_meanwhile(lagging):
    scan = lagging.scan()
    assert await anext(scan) == b"1"

    await lagging.bus.jetstream.purge_stream(lagging.leader)

    assert [data async for data in scan] == []
