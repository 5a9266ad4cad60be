"""The stories of test_late_copies.py that are about tournaments and seasons."""

from functools import partial

from kahvehane.log.playtime import wall_time
from tests.support.community import found_club
from tests.support.tournaments import act, organised, players_of, until


async def tournaments(send, member, **_):
    organiser, *others = [await member() for _ in range(5)]
    plan = {"id": "late", "name": "Geç", "game": "tavla", "starts_at": wall_time() + 500_000, "listed": False}
    made, create_again = await send(organiser, "POST", "/tournaments", plan)
    tournament = made["id"]

    async def post(client, method, route, body=None):
        return (
            await send(client, method, f"/tournaments/{{tournament}}/{route}", body, tournament=tournament)
        )[1]

    await until(organiser, tournament, lambda view: view.phase == "checking_in")
    copies = [await post(organiser, "PUT", "entry", {"contribution": "0" * 64})]
    await organiser.request("DELETE", f"/api/tournaments/{tournament}/entry")
    copies += [await post(others[0], "DELETE", "entry")]
    copies += [await post(organiser, "POST", "removals", {"player": organiser.id, "reason": "a"})]
    for other in others:
        await other.enter_tournament(tournament)
    copies += [await post(others[0], "POST", "check-in")]
    copies += [await post(organiser, "POST", "television"), await post(organiser, "DELETE", "television")]
    key = (await organiser.request("POST", f"/api/tournaments/{tournament}/television"))["television"]
    for copy in copies:
        await copy()
    assert (await organiser.request("GET", f"/api/tournaments/{tournament}"))["television"] == key
    assert [each.player for each in (await organiser.tournament(tournament)).entrants] == [
        each.id for each in others
    ]
    copies = [await post(organiser, "POST", "start", {"reason": "b"})]
    winners = list((await organiser.tournament(tournament)).sides[0])
    copies += [
        await post(organiser, "POST", "awards", {"round": 1, "place": 0, "winners": winners, "reason": "c"})
    ]
    copies += [await post(organiser, "POST", "cancellation", {"reason": "d"})]
    for copy in copies:
        await copy()
    assert [act["reason"] for act in (await create_again(same_answer=False))["acts"]] == ["b", "c", "d"]


async def real_boards(send, member, **_):
    organiser = await member()
    tournament = await organised(organiser, on_boards=True, listed=False)
    route = "/tournaments/{tournament}"
    ask = partial(send, organiser, tournament=tournament)

    view, enter_again = await ask(
        "POST", f"{route}/entrants", {"names": "A\nB\nC\nD\nE", "contribution": "0" * 64}
    )
    ids = {each["name"]: each["id"] for each in view["named"]}
    account = {"name": organiser.name}
    copies = [enter_again]
    for method, path, body, name in (
        ("DELETE", "entrants/{player}", None, "E"),
        ("DELETE", "names/{player}", None, "E"),
        ("POST", "attendance", {"players": [ids[name] for name in "ABCD"]}, "A"),
        ("DELETE", "attendance/{player}", None, "A"),
        ("PUT", "names/{player}", {"name": "Eski"}, "B"),
        ("PUT", "names/{player}", {"name": "Yeni"}, "B"),
        ("PUT", "names/{player}/account", account, "C"),
        ("DELETE", "names/{player}/account", None, "C"),
        ("PUT", "names/{player}/account", account, "D"),
    ):
        copies.append((await ask(method, f"{route}/{path}", body, player=ids[name]))[1])
    copies.append((await ask("DELETE", "/me/names/{player}", player=ids["D"]))[1])
    await ask("POST", f"{route}/attendance", {"players": [ids["A"]]})
    await act(organiser, tournament, "start")
    match = {"round": 1, "place": 0}
    copies.append((await ask("POST", f"{route}/scores", match | {"scores": [5, 0]}))[1])
    for revision, scores in enumerate(([5, 1], [5, 2])):
        correction = match | {"scores": scores, "revision": revision, "reason": "a"}
        copies.append((await ask("POST", f"{route}/corrections", correction))[1])
    before = await organiser.tournament(tournament)

    for copy in reversed(copies):
        await copy()

    assert await organiser.tournament(tournament) == before
    assert sorted((each.name, each.account) for each in before.named) == [
        (name, None) for name in ("A", "C", "D", "Yeni")
    ]


async def league(send, member, **_):
    organiser, *players = [await member() for _ in range(5)]
    tournament = await organised(organiser, players, format="round_robin", round_days=7, listed=False)
    await act(organiser, tournament, "start")
    view = await organiser.tournament(tournament)
    player = next(each for each in players if each.id in players_of(view, view.matches[0]))
    route = "/tournaments/{tournament}"
    match = {"round": 1, "place": 0}

    _, wait_again = await send(player, "PUT", f"{route}/waiting", match, tournament=tournament)
    await send(player, "PUT", f"{route}/waiting", match | {"is_ready": False}, tournament=tournament)
    await wait_again()
    assert (await organiser.tournament(tournament)).matches[0].waiting_until[player.id] <= wall_time()
    _, move_again = await send(
        organiser, "POST", f"{route}/board-matches", match | {"reason": "a"}, tournament=tournament
    )
    await move_again()
    assert len((await organiser.tournament(tournament)).acts) == 2


async def seasons(send, member, **_):
    admin = await member()
    club = await found_club(admin)
    rules = {"name": "Kış", "first_day": "2027-01-01", "last_day": "2027-02-01"}
    made, open_again = await send(admin, "POST", "/clubs/{club}/seasons", {"id": "a", **rules}, club=club)
    ask = partial(send, admin, season=made["id"], club=club)

    _, edit_again = await ask("PUT", "/seasons/{season}", rules | {"name": "Eski"})
    await ask("PUT", "/seasons/{season}", rules)
    _, link_again = await ask("POST", "/seasons/{season}/television")
    await ask("DELETE", "/seasons/{season}/television")
    await edit_again()
    await link_again()
    assert (await admin.request("GET", f"/api/seasons/{made['id']}"))["season"] == made

    await ask("DELETE", "/seasons/{season}")
    posted, post_again = await ask("POST", "/clubs/{club}/announcements", {"id": "a", "text": "Cuma"})
    await ask("DELETE", "/clubs/{club}/announcements/{id}", id=posted["announcements"][0]["id"])
    await open_again()
    await post_again()
    for kind in ("seasons", "announcements"):
        assert await admin.request("GET", f"/api/clubs/{club}/{kind}") == {kind: []}
