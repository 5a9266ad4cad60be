"""Tournaments on real boards, leagues and seasons, through the API."""

from functools import partial

import pytest

from kahvehane.log.playtime import wall_time
from kahvehane_audit.log.tournaments import faults_in_tournaments
from tests.support.community import befriend, found_club, set_role
from tests.support.moderation import act_on, appointed, erase
from tests.support.people import page, told, until_told
from tests.support.pure_table import refused
from tests.support.requests import status_and_text
from tests.support.results import DAY
from tests.support.site import kahvehane
from tests.support.tournaments import (
    act,
    entered_by_name,
    opened,
    opened_season,
    organised,
    players_of,
    points_in,
    scored_in_order,
    send_score,
    until,
)
from tests.support.waiting import eventually

FOUR = "Ayşe\nCan\nElif\nŞükrü"
on_boards = partial(organised, on_boards=True, listed=False)


async def join(organiser, tournament, named, account):
    await organiser.request(
        "PUT", f"/api/tournaments/{tournament}/names/{named}/account", {"name": account.name}
    )


async def trophies_of(client):
    found = await client.request("GET", f"/api/players/{client.id}/trophies")
    return [each["trophy"] for each in found["tournaments"]]


async def until_equal(read, expected):
    async def is_so():
        return await read() == expected

    await eventually(is_so)


async def test_a_corrected_final_changes_the_trophies_and_the_record_and_verify_says_reported(
    site, member, tmp_path
):
    organiser = await member()
    tournament = await on_boards(organiser)
    ids = await entered_by_name(organiser, tournament, FOUR)
    await join(organiser, tournament, ids["Ayşe"], organiser)
    view = await scored_in_order(organiser, tournament, [ids[name] for name in FOUR.split()])
    final = view.matches[-1]
    await organiser.tournament_record(tournament)
    await until_equal(lambda: trophies_of(organiser), [1])

    await send_score(
        organiser, tournament, final, final.result.scores[::-1], "corrections", reason="Ters yazılmış"
    )

    await until_equal(lambda: trophies_of(organiser), [2])
    assert [each.table for each in view.matches] == [None] * 3
    record = await organiser.tournament_record(tournament)
    assert not any(word.encode() in record for word in ("Ayşe", "Ters"))
    (tmp_path / "record.json").write_bytes(record)
    said = kahvehane("verify", tmp_path / "record.json", text=True).stdout
    assert "3 reported from real boards, which no record can prove; 1 corrected" in said
    assert (await organiser.request("GET", f"/api/players/{organiser.id}/matches"))["matches"] == []
    async with site.bus() as bus:
        assert tournament not in [each async for each, _ in faults_in_tournaments(bus, None)]


async def test_a_doubled_name_refuses_the_whole_list_and_is_named(member):
    organiser, player = await member(), await member()
    tournament = await on_boards(organiser, [player])
    await entered_by_name(organiser, tournament, "İlker Işık")

    for pasted, doubled in (
        ("Can\nElif\ncan", "can"),
        ("Can\nİLKER  IŞIK", "İLKER IŞIK"),
        (player.name, player.name),
    ):
        with refused("name_doubled") as caught:
            await entered_by_name(organiser, tournament, pasted)
        assert caught.value.facts == {"name": doubled}

    namesake = await member()
    await entered_by_name(organiser, tournament, namesake.name.lower())
    with refused("name_entered"):
        await namesake.enter_tournament(tournament)
    assert len((await organiser.tournament(tournament)).entrants) == 3


async def test_it_waits_for_its_organiser_who_checks_in_and_lets_in_whoever_was_left_out(site, member):
    organiser, late, stranger = await member(), await member(), await member()
    tournament = await on_boards(organiser, [late])
    ids = await entered_by_name(organiser, tournament, f"{FOUR}\nVeli\nDeniz")
    route = f"/api/tournaments/{tournament}"
    await organiser.request("POST", f"{route}/attendance", {"players": list(ids.values())})
    await organiser.request("DELETE", f"{route}/attendance/{ids['Deniz']}")
    await act(organiser, tournament, "start", reason="")

    with refused("ask_the_organiser"):
        await stranger.enter_tournament(tournament)
    with refused("already_begun"):
        await entered_by_name(organiser, tournament, "Bir\nİki\nÜç\nDört")
    assert set((await organiser.tournament(tournament)).left_out) == {late.id, ids["Deniz"]}
    await organiser.request("POST", f"{route}/attendance", {"players": [late.id]})

    view = await organiser.tournament(tournament)
    assert (view.sides[5:], view.left_out, view.acts) == (((late.id,),), [ids["Deniz"]], ())
    await until_told(late, "at_a_board")


async def test_one_player_enters_a_score_and_the_other_confirms_it_under_a_joined_name(site, member):
    organiser, *players = [await member() for _ in range(5)]
    club = await found_club(organiser, members=players)
    tournament = await on_boards(organiser, players[1:], club=club)
    [named] = (await entered_by_name(organiser, tournament, "Kaptan")).values()
    await join(organiser, tournament, named, players[0])
    with refused("already_entered"):
        await players[0].enter_tournament(tournament)
    await act(organiser, tournament, "start", reason="")
    view = await players[1].tournament(tournament)
    match = next(each for each in view.matches if named in players_of(view, each))
    opponent = next(each for each in players if each.id in players_of(view, match))

    await send_score(players[0], tournament, match, (5, 2))
    await eventually(lambda: is_told(opponent, "score_to_confirm"))
    assert "Kaptan</bdi> skoru 5–2 diye girdi" in await page(site, f"/tournaments/{tournament}", organiser)
    with refused("not_your_match"):
        await send_score(
            next(each for each in players[1:] if each is not opponent), tournament, match, (5, 2)
        )
    await send_score(opponent, tournament, match, (5, 2))

    result = (await organiser.tournament(tournament)).matches[match.place].result
    assert (result.how, result.scores, result.by) == ("reported", (5, 2), opponent.id)
    assert [each.account for each in view.named] == [None]


async def is_told(client, kind):
    return kind in await told(client)


async def test_a_match_that_is_moved_to_a_board_loses_its_table_and_a_latecomer_takes_a_bye_online(
    member, guest
):
    organiser, players = await member(), [await guest() for _ in range(8)]
    tournament = await organised(organiser, players[:7], listed=False, final_length=7)
    await act(organiser, tournament, "start")
    match = (await organiser.tournament(tournament)).matches[1]
    await opened(organiser, match.table)

    await act(organiser, tournament, "board-matches", round=1, place=1)
    await players[7].enter_tournament(tournament)

    async def is_closed():
        return (await organiser.view(match.table)).table.seed

    await eventually(is_closed)
    await send_score(organiser, tournament, match, (5, 0))
    view = await organiser.tournament(tournament)
    assert [seat.player for seat in (await opened(organiser, view.matches[-1].table)).table.seats][
        1
    ] == players[7].id
    for number, place in ((1, 0), (1, 2), (1, 3), (2, 0), (2, 1)):
        view = await organiser.tournament(tournament)
        [due] = [each for each in view.matches if (each.round, each.place) == (number, place)]
        await act(
            organiser, tournament, "awards", round=number, place=place, winners=players_of(view, due)[:1]
        )
    final = (await organiser.tournament(tournament)).matches[-1]
    assert (await opened(organiser, final.table)).table.setup.options["length"] == final.length == 7


async def test_a_name_goes_only_to_a_friend_who_can_disown_it_and_is_erased_with_their_account(member):
    organiser, friend, stranger = await member(), await member(), await member()
    await befriend(organiser, friend)
    tournament = await on_boards(organiser)
    ids = await entered_by_name(organiser, tournament, FOUR)

    with refused("cannot_join"):
        await join(organiser, tournament, ids["Can"], stranger)
    await join(organiser, tournament, ids["Can"], friend)
    await eventually(lambda: is_told(friend, "name_joined"))
    with refused("plays_here_already"):
        await join(organiser, tournament, ids["Elif"], friend)
    await friend.request("DELETE", f"/api/me/names/{ids['Can']}")
    await join(organiser, tournament, ids["Elif"], friend)
    await erase(friend)

    assert sorted(each.name for each in (await organiser.tournament(tournament)).named) == [
        "Ayşe",
        "Can",
        "Şükrü",
    ]


async def test_an_organiser_cannot_change_the_names_of_another_tournament(member):
    owner, other = await member(), await member()
    [named] = (await entered_by_name(owner, theirs := await on_boards(owner), "Ayşe")).values()
    route = f"/api/tournaments/{await on_boards(other)}/names/{named}"

    with refused("no_such_name"):
        await other.request("PUT", route, {"name": "Başka"})
    await other.request("DELETE", route)

    assert [each.name for each in (await owner.tournament(theirs)).named] == ["Ayşe"]


@pytest.mark.parametrize("loss", ["erased", "banned"])
async def test_without_its_only_organiser_a_tournament_on_boards_is_cancelled(site, member, loss):
    organiser, player = await member(), await member()
    tournament = await on_boards(organiser, [player])
    await entered_by_name(organiser, tournament, FOUR)

    await (
        erase(organiser)
        if loss == "erased"
        else act_on(await appointed(site, await member()), organiser, "ban")
    )

    view = await until(player, tournament, lambda view: view.phase == "cancelled")
    assert len(view.named) == (0 if loss == "erased" else 4)


@pytest.mark.parametrize(
    ("starts_in", "is_on_boards", "phase"),
    [(-DAY, True, "checking_in"), (60_000, False, "checking_in"), (DAY, True, "entering")],
)
async def test_a_check_in_that_is_due_is_open_once_the_tournament_is_made(
    member, starts_in, is_on_boards, phase
):
    organiser = await member()

    made = await organiser.organise(
        "Turnuva", "tavla", wall_time() + starts_in, on_boards=is_on_boards, listed=False
    )

    assert made.phase == phase


async def test_a_season_adds_up_its_days_follows_a_joined_name_and_seeds_the_next_draw(site, member):
    admin, player = await member(), await member("=Oyuncu")
    club = await found_club(admin, members=[player])
    season = await opened_season(admin, club, points=[10, 7], for_playing=1, best=2)
    for days_ago, winner in ((40, "Şükrü"), (3, "Ayşe"), (2, "Ayşe"), (1, "Can")):
        tournament = await on_boards(admin, club=club, starts_in=-days_ago * DAY, format="round_robin")
        ids = await entered_by_name(admin, tournament, "ayşe\nCAN\nElif\nŞÜKRÜ" if days_ago == 1 else FOUR)
        await scored_in_order(
            admin, tournament, [ids[name] for name in (winner, "Elif", "Ayşe", "Can", "Şükrü")]
        )
    await join(admin, tournament, ids["Elif"], player)

    expected = [("Ayşe", 20), (player.name, 14), ("Can", 11), ("Şükrü", 2)]
    await until_equal(lambda: points_in(player, season), expected)
    _, text = await status_and_text(
        site, player, "GET", f"/api/seasons/{season}/csv?separator=semicolon&language=tr"
    )
    assert text.splitlines()[2] == f'2;"\'{player.name}";14;"";7;7;"[7]"'
    assert "Şükrü" in await page(site, f"/seasons/{season}/wall")
    await until_told(player, "name_joined")  # and of no evening that is past

    seeded = await on_boards(admin, [player], club=club, seeding="season")
    await entered_by_name(admin, seeded, "Şükrü\nCan\nAyşe\nYeni")
    await act(admin, seeded, "start", reason="")
    view = await admin.tournament(seeded)
    assert (view.seeds, view.sides[:2]) == (2, ((ids["Ayşe"],), (player.id,)))


async def test_members_are_told_of_an_announcement_a_new_tournament_and_its_check_in(site, member):
    admin, player, gone = await member(), await member(), await member()
    club = await found_club(admin, members=[player, gone])
    await set_role(gone, club, gone, None)
    post = partial(admin.request, "POST", f"/api/clubs/{club}/announcements")

    await post({"id": "a", "text": "Cuma <b>20.00</b>\r\n\r\nÇaylar bizden"})
    tournament = await on_boards(admin, club=club, name="Cuma gecesi")
    await until_told(player, "announcement", "new_tournament")
    assert "Cuma &lt;b&gt;20.00&lt;/b&gt;\nÇaylar bizden" in await page(site, f"/c/{club}", player)
    await player.request("POST", "/api/me/inbox/read", {})
    ids = await entered_by_name(admin, tournament, FOUR)
    await admin.request("POST", f"/api/tournaments/{tournament}/attendance", {"players": [ids["Can"]]})

    async def unread():
        return [(each.kind, each.case) for each in (await player.inbox()).notices if not each.read]

    await until_equal(unread, [("new_tournament", "check_in")])
    assert await told(gone) == await told(admin) == []
    await act_on(await appointed(site, await member()), admin, "mute")
    with refused("muted"):
        await post({"id": "b", "text": "Yine ben"})


async def test_two_spellings_become_one_person_when_one_is_respelled(member):
    admin = await member()
    club = await found_club(admin)
    season = await opened_season(admin, club)
    for names in (FOUR, "Ayşe Y.\nCAN\nELIF\nSUKRU"):
        tournament = await on_boards(admin, club=club, format="round_robin")
        ids = list((await entered_by_name(admin, tournament, names)).values())
        await scored_in_order(admin, tournament, ids)
    respell = partial(admin.request, "PUT", f"/api/tournaments/{tournament}/names/{ids[0]}")

    with refused("name_doubled"):
        await respell({"name": "Can"})
    await respell({"name": "Ayşe"})

    async def totals():
        return dict(await points_in(admin, season))

    await until_equal(totals, {"Ayşe": 20, "Can": 14, "Elif": 10, "Şükrü": 10})
