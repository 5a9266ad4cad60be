"""A referee refuses nothing on the word of a leader that may be out of date."""

import pytest
from msgspec import Raw, json

from kahvehane.bus import Unavailable
from kahvehane.ids import TableId
from kahvehane.log.tables import TableLog
from kahvehane.messages.referee import CommandRequest, referee_of
from kahvehane.refusal import Refused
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
