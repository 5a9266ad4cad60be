import asyncio

from msgspec import Raw, json

from kahvehane.client import Ready, Return
from kahvehane.contracts.referee import CommandRequest, CommandResult, referee_of, replicas_subject
from kahvehane.log.playtime import PlayTime
from kahvehane.messaging.calls import Call
from kahvehane.referee import dice_batcher
from kahvehane.referee.repository import Change, TableRepository
from kahvehane.refusal import Refused
from kahvehane.table.decide import decide
from kahvehane.table.ids import TableId
from kahvehane_okey.rules import Leave
from kahvehane_tavla.rules import TAVLA, ResignGame
from tests.support.okey import seated
from tests.support.playing import a_play, by_turn, match_between, play_turn, wire


async def test_a_resign_sent_three_times_ends_one_game(site, players, seats):
    table = seats[0].table.id
    async with wire(site, table, players[0]) as socket:
        first = await socket.order(ResignGame(round=1), key="once")
        assert await socket.order(ResignGame(round=1), key="once") == first
        assert (await socket.order(ResignGame(round=1), key="twice"))["code"] == "stale"
        for seat in seats:
            await seat.send(Ready(round=1))
        assert (await socket.order(ResignGame(round=1), key="once"))["code"] == "stale"

    assert (seats[1].table.round, seats[1].table.phase) == (2, "playing")
    assert len(await site.events(table, "game_won")) == 1


async def test_two_tabs_make_one_move(site, players, seats):
    mover, _ = by_turn(seats)
    table, player = mover.table.id, players[mover.seat]
    async with wire(site, table, player) as one, wire(site, table, player) as two:
        answers = await asyncio.gather(*[tab.order(a_play(mover)) for tab in (one, two)])

    assert sorted(answer.get("code", "accepted") for answer in answers) == ["accepted", "stale"]
    assert len(await site.events(table, "played")) == 1


async def test_a_retry_after_a_lost_answer_gets_that_answer_and_makes_no_move(site, players, seats):
    mover, other = by_turn(seats)
    table, player, play = mover.table.id, players[mover.seat], a_play(mover)
    async with wire(site, table, player) as socket:
        lost = await socket.order(play, key="retried")
    for seat in seats:
        await seat.until(lambda seat=seat: seat.version == lost["version"])
    await play_turn(seats)

    async with wire(site, table, player) as socket:
        assert await socket.order(play, key="retried") == lost
    assert [event["seat"] for event in await site.events(table, "played")] == [mover.seat, other.seat]


async def test_two_referees_racing_make_one_commit(site, seats, monkeypatch):
    monkeypatch.setattr(dice_batcher, "DICE_TIMEOUT", 30)
    table = TableId.parse(seats[0].table.id)
    async with site.bus() as one, site.bus() as two:
        referees = [TableRepository(TAVLA, bus, await PlayTime.follow(bus)) for bus in (one, two)]
        for referee in referees:
            await referee.change(table, lambda _: Change([]))  # now both hold the table, and will both write
        mover, _ = by_turn(seats)
        play, decided_on = a_play(mover), []

        def decision(at):
            decided_on.append(at.version)
            return Change(decide(TAVLA, at.table, at.state, mover.seat, play))

        results = await asyncio.gather(*(r.change(table, decision) for r in referees), return_exceptions=True)

    assert decided_on[0] == decided_on[1] == decided_on[2] - 1
    assert [result.code for result in results if isinstance(result, Refused)] == ["stale"]
    assert len(await site.events(str(table), "played")) == 1


async def test_a_second_referee_with_a_stale_cache_refuses_no_legal_move(site, players):
    """A gateway would keep the table with one referee. So each seat sends its moves to a referee of its own,
    and names no version, as a gateway of the first release does."""
    async with site.replica("tavla"), site.bus() as bus, match_between(*players) as seats:
        referees = await names_of_referees(bus, 2)
        accepted = []
        while len(accepted) < 6:
            mover, _ = by_turn(seats)
            turn = mover.table.turn
            if turn.seat == mover.seat and not turn.forced:
                accepted.append(await play_at(bus, referees[mover.seat], mover))
            for seat in seats:
                await seat.until(lambda seat=seat, turn=turn: seat.table.turns > turn.number)

    assert len(await site.events(seats[0].table.id, "played")) >= len(accepted)


async def play_at(bus, referee, mover):
    call = Call(referee_of("tavla").command.subject_of(referee), CommandRequest, CommandResult)
    player = mover.table.seats[mover.seat].player
    play = Raw(json.encode(a_play(mover)))
    request = CommandRequest(mover.table.id, player, f"after-{mover.version}", play)
    return await call.ask(bus, request, max_wait=30)


async def names_of_referees(bus, count):
    announcements = await bus.connection.subscribe(replicas_subject("tavla"))
    names = set()
    while len(names) < count:
        names.add((await announcements.next_msg(timeout=30)).data.decode())
    return sorted(names)


async def test_a_caller_that_hears_commits_is_answered_only_when_it_asks_again(site, seats):
    mover, _ = by_turn(seats)
    player = mover.table.seats[mover.seat].player
    play = Raw(json.encode(a_play(mover)))
    request = json.encode(CommandRequest(mover.table.id, player, "once", play, hears_commits=True))
    subject = referee_of("tavla").command.subject
    version = mover.version
    async with site.bus() as bus:
        inbox = bus.connection.new_inbox()
        replies = await bus.connection.subscribe(f"{inbox}.*")
        await bus.publish(subject, request, reply=f"{inbox}.first")
        await mover.until(lambda: mover.version > version)
        await bus.publish(subject, request, reply=f"{inbox}.again")
        reply = await replies.next_msg(timeout=30)

    assert reply.subject == f"{inbox}.again"
    assert json.decode(reply.data) == {"answer": {"version": version + 1, "changed": False}}


async def test_two_people_racing_for_the_last_seat_get_one_seat_and_one_refusal(guest):
    host, *racers = [await guest() for _ in range(3)]
    table = await host.host("tavla")

    results = await asyncio.gather(*(racer.join(table) for racer in racers), return_exceptions=True)

    assert sorted(result.code if result else "seated" for result in results) == ["seated", "table_full"]


async def test_a_late_copy_of_leave_or_return_changes_nothing_and_repeats_are_limited(site, guest):
    people = [await guest() for _ in range(4)]
    table = await people[0].host("okey")
    async with seated(people, table) as seats:
        waiting = seats[0].table.turn.seat - 1
    async with wire(site, table, people[waiting]) as socket:
        left, back = await socket.order(Leave(), key="left"), await socket.order(Return(), key="back")
        assert await socket.order(Leave(), key="left") == left
        await socket.order(Leave())
        assert await socket.order(Return(), key="back") == back
        answers = [await socket.order(Leave()) for _ in range(60)]

    assert "rate_limited" in [answer.get("code") for answer in answers]
    assert [len(await site.events(table, kind)) for kind in ("stood_in", "returned")] == [2, 1]
