from kahvehane.client import Client
from tests.support.community import befriend, found_club, friends_of, roles_in
from tests.support.people import PASSWORD
from tests.support.site import Site, kahvehane
from tests.support.tournaments import act, organised, players_of, resign_to, until
from tests.support.waiting import eventually


async def play_round(people, tournament, matches):
    view = await until(next(iter(people.values())), tournament, lambda view: len(view.matches) == matches)
    for match in (each for each in view.matches if not each.result):
        await resign_to(*map(people.get, players_of(view, match)), match.table)


async def test_friends_a_club_and_a_tournament_in_play_survive_a_restore_and_a_rebuild(tmp_path):
    with Site(tmp_path / "old") as site:
        clients = [Client(site.url) for _ in range(4)]
        people = {}
        for n, client in enumerate(clients):
            client.id = (await client.register(f"Player {n}", PASSWORD)).player.id
            people[client.id] = client
        ayse, mehmet, *_ = clients
        await befriend(ayse, mehmet)
        club = await found_club(ayse, members=[mehmet])
        tournament = await organised(ayse, clients)
        await act(ayse, tournament, "start")
        await play_round(people, tournament, 2)
        assert kahvehane("backup", tmp_path / "backup.zip", "--data", site.data).returncode == 0
    assert kahvehane("restore", tmp_path / "backup.zip", "--data", tmp_path / "new").returncode == 0

    with Site(tmp_path / "new") as site:
        for client in clients:
            client.url = site.url
        await play_round(people, tournament, 3)
        await until(ayse, tournament, lambda view: view.seed)
        assert kahvehane("rebuild", "--data", site.data).returncode == 0

        async def phases():
            listed = (await ayse.request("GET", "/api/tournaments"))["tournaments"]
            return [each["phase"] for each in listed] == ["finished"]

        await eventually(phases)
        assert ((await friends_of(ayse))["friends"], len(await roles_in(club, ayse))) == ([mehmet.id], 2)
        assert "Findings: none" in kahvehane("audit", "--data", site.data, text=True).stdout
        for client in clients:
            await client.close()
