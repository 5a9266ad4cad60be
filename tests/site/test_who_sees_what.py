"""Every route, asked by people who have no right to a private table, club, tournament or import."""

import json
import secrets
from functools import partial
from types import SimpleNamespace

import pytest

from kahvehane.log.playtime import wall_time
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.community import befriend, found_club, make_room, private_club, set_role
from tests.support.mat import TWO_GAMES
from tests.support.moderation import act_on, appointed
from tests.support.people import page, rewards_of
from tests.support.playing import match_between, wire
from tests.support.pure_table import refused
from tests.support.requests import status_and_text, status_of
from tests.support.routes import routes_with
from tests.support.tournaments import opened_season, organised, won_by_resignations
from tests.support.waiting import eventually

# A new route must be added to one of these four.
ANYONE = """
    / /lists /session /account /join/{code} /inbox /friends /clubs /tournaments /p/{player}
    /board /board/{game} /ranking/{game} /help /help/{game} /dice /verifier.html /worker.js /language/{code}
    /logo /site.css /site.webmanifest /{name} /static/{path} /readyz
    /style.css /widgets/board /widgets/tables
    /tavla/study /tavla/analysis /tavla/practice /okey/practice
    /oidc/start /oidc/callback /recover/{secret} /api/recovery/link
    /api/guests /api/accounts /api/sessions /api/recovery /api/reports /api/news /api/push-key
    /api/players /api/players/{player} /api/players/{player}/profile /api/players/{player}/matches
    /api/players/{player}/records /api/players/{player}/trophies /api/tavla/error-rates/{player}
    /api/tables /api/seeks /api/rooms /api/watch /api/clubs /api/tournaments
    /api/tavla/analysis /api/keys /api/dice
    /api/boards/{game} /api/boards/{game}/csv /api/rankings/{game} /api/rankings/{game}/csv
    /api/openapi.json /api/socket.schema.json /api/record.schema.json
""".split()  # noqa: SIM905
ONLY_ONES_OWN = """
    /api/me /api/me/avatar /api/me/bot /api/me/password /api/me/recovery-code /api/me/tokens
    /api/me/tokens/{token} /api/me/data /api/me/erasure /api/me/tables /api/me/seek /api/me/blocks
    /api/me/blocks/{player} /api/me/friends /api/me/friends/{player} /api/me/privacy /api/me/inbox
    /api/me/inbox/read /api/me/notifications /api/me/push /api/me/moderation /api/me/moderation/seen
    /api/me/session /api/me/sessions /api/tavla/imports /api/tavla/practice /api/tavla/practice/{id}
    /api/okey/practice /api/okey/practice/{id}
    /api/me/rooms /api/me/lookouts /api/me/identity /api/me/confirmation
    /names /api/me/names /api/me/names/{player}
""".split()  # noqa: SIM905
WHOEVER_HAS_THE_TABLES_LINK = """
    /t/{table} /t/{table}/replay /t/{table}/{page}
    /api/tables/{table} /api/tables/{table}/socket /api/tables/{table}/placings /api/tables/{table}/seat
    /api/tables/{table}/place /api/tables/{table}/decline /api/tables/{table}/rematch /api/tables/{table}/hint
    /api/tables/{table}/review /api/tables/{table}/chat /api/tables/{table}/rewards /api/tables/{table}/record
    /api/tables/{table}/match.mat /api/tables/{table}/spectators /api/tables/{table}/visit
    /api/tables/{table}/calls /api/tables/{table}/start /api/tables/{table}/call-off
    /api/tables/{table}/next-seat
""".split()  # noqa: SIM905
"""But at a private club's table, only its members, its players and moderators."""
INSIDERS = """
    /c/{club} /c/{club}/{invitation} /api/clubs/{club} /api/clubs/{club}/invitation /api/clubs/{club}/members
    /api/clubs/{club}/members/{player}
    /tournaments/{tournament} /tournaments/{tournament}/wall /tournaments/{tournament}/wall/{television}
    /widgets/tournament/{tournament}
    /api/tournaments/{tournament} /api/tournaments/{tournament}/entry /api/tournaments/{tournament}/check-in
    /api/tournaments/{tournament}/start /api/tournaments/{tournament}/removals
    /api/tournaments/{tournament}/awards /api/tournaments/{tournament}/cancellation
    /api/tournaments/{tournament}/television /api/tournaments/{tournament}/record
    /api/tournaments/{tournament}/records /api/tournaments/{tournament}/csv
    /api/tournaments/{tournament}/calendar /api/tournaments/{tournament}/waiting
    /tournaments/{tournament}/print /tournaments/{tournament}/match /tournaments/{tournament}/names
    /api/tournaments/{tournament}/entrants /api/tournaments/{tournament}/entrants/{player}
    /api/tournaments/{tournament}/attendance /api/tournaments/{tournament}/attendance/{player}
    /api/tournaments/{tournament}/board-matches /api/tournaments/{tournament}/scores
    /api/tournaments/{tournament}/corrections /api/tournaments/{tournament}/names/{player}
    /api/tournaments/{tournament}/names/{player}/account
    /api/clubs/{club}/announcements /api/clubs/{club}/announcements/{id} /api/clubs/{club}/seasons
    /seasons/{season} /seasons/{season}/wall /seasons/{season}/wall/{television} /seasons/{season}/print
    /api/seasons/{season} /api/seasons/{season}/csv /api/seasons/{season}/television
    /tavla/imports/{id} /tavla/imports/{id}/review /api/tavla/imports/{id} /api/tavla/imports/{id}/review
    /moderation /moderation/players/{player} /moderation/tables/{table} /api/moderation/reports
    /api/moderation/acts /api/moderation/players /api/moderation/players/{player}
    /api/moderation/players/{player}/acts /api/moderation/clubs /api/moderation/clubs/{club}/acts
    /api/moderation/tournaments/{tournament}/acts /api/moderation/tables/{table} /api/moderation/invitations
    /api/moderation/invitations/{id} /api/moderation/rooms/{room}/acts
    /api/moderation/players/{player}/recovery-link
    /r/{room} /r/{room}/{key} /api/rooms/{room} /api/rooms/{room}/key /api/rooms/{room}/members
    /api/rooms/{room}/members/{player} /api/rooms/{room}/visit /api/rooms/{room}/calls
    /api/rooms/{room}/tables
    /api/operator/results /api/operator/players /api/operator/players/{player}/erasure /api/operator/usage
    /moderation/usage /moderation/performance
""".split()  # noqa: SIM905

# So that a request is refused for who sent it, and not for its form.
SEASON = {"name": "Kış", "first_day": "2027-01-01", "last_day": "2027-02-01"}
SCORE = {"round": 1, "place": 0, "scores": [5, 0]}
BODIES = {
    "/api/clubs/{club}/announcements": {"id": "a", "text": "a"},
    "/api/clubs/{club}/seasons": {"id": "a", **SEASON},
    "/api/seasons/{season}": SEASON,
    "/api/tournaments/{tournament}/waiting": {"round": 1, "place": 0},
    "/api/tournaments/{tournament}/entrants": {"names": "Ali", "contribution": "0" * 64},
    "/api/tournaments/{tournament}/attendance": {"players": ["0"]},
    "/api/tournaments/{tournament}/board-matches": {"reason": "a", "round": 1, "place": 0},
    "/api/tournaments/{tournament}/scores": SCORE,
    "/api/tournaments/{tournament}/corrections": {"reason": "a", **SCORE},
    "/api/tournaments/{tournament}/names/{player}": {"name": "Ali"},
    "/api/tournaments/{tournament}/names/{player}/account": {"name": "Ali"},
    "/api/rooms/{room}": {"name": "Benim", "game": "okey"},
    "/api/rooms/{room}/members": {"key": "0"},
    "/api/rooms/{room}/visit": {},
    "/api/rooms/{room}/tables": {"id": "a"},
    "/api/clubs/{club}": {"name": "Benim"},
    "/api/clubs/{club}/members": {},
    "/api/clubs/{club}/members/{player}": {"role": "member"},
    "/api/tournaments/{tournament}/entry": {"contribution": "0" * 64},
    "/api/tournaments/{tournament}/start": {"reason": "a"},
    "/api/tournaments/{tournament}/cancellation": {"reason": "a"},
    "/api/tournaments/{tournament}/removals": {"reason": "a", "player": "0"},
    "/api/tournaments/{tournament}/awards": {"reason": "a", "round": 1, "place": 0, "winners": []},
    "/api/tavla/imports/{id}": {"shared": True},
}
CHANGES_NOTHING = ("DELETE", "/api/tavla/imports/{id}")
REFUSED = {303, 401, 403, 404}


@pytest.fixture
async def private(site, member):
    """A club by invitation, its finished tournament, and its winner's private table and import."""
    players = [await member() for _ in range(4)]
    admin = players[0]
    club_name, tournament_name, line = (f"Gizli {secrets.token_hex(4)}" for _ in range(3))
    club = await private_club(admin, players[1:], name=club_name)
    tournament = await organised(admin, players, club=club, name=tournament_name)
    view = await won_by_resignations(admin, tournament, players)
    winner = next(each for each in players if each.id in view.sides[view.standings[0].side])
    other = next(each for each in players if each is not winner)
    await eventually(lambda: trophies_of(winner, winner))
    async with match_between(winner, other) as seats:
        await winner.say(seats[0].table.id, line)
        await seats[1].send(ResignMatch())
    await rewards_of(winner, seats[0].table.id)
    imported = await winner.request("POST", "/api/tavla/imports", {"text": TWO_GAMES})
    room = await make_room(winner, [other], name=f"Gizli {secrets.token_hex(4)}")
    season_name, announcement = (f"Gizli {secrets.token_hex(4)}" for _ in range(2))
    await admin.request("POST", f"/api/clubs/{club}/announcements", {"id": "a", "text": announcement})
    return SimpleNamespace(
        season=await opened_season(admin, club, name=season_name),
        room=room["id"],
        room_key=room["key"],
        admin=admin,
        winner=winner,
        other=other,
        club=club,
        club_name=club_name,
        tournament=tournament,
        tournament_name=tournament_name,
        club_table=view.matches[-1].table,
        table=seats[0].table.id,
        imported=imported["id"],
        secrets=[
            club_name,
            tournament_name,
            season_name,
            announcement,
            *(each.table for each in view.matches),
            imported["id"],
            room["name"],
            room["key"],
        ],
        table_secrets=[seats[0].table.id, line],
    )


async def trophies_of(asker, player):
    return (await asker.request("GET", f"/api/players/{player.id}/trophies"))["tournaments"]


def test_each_route_has_one_audience():
    declared = {path for _, path, _, _ in routes_with()}

    assert sorted(ANYONE + ONLY_ONES_OWN + WHOEVER_HAS_THE_TABLES_LINK + INSIDERS) == sorted(declared)


async def test_no_route_shows_an_outsider_what_is_private(site, private, member):
    stranger, friend, ex_member, banned = [await member() for _ in range(4)]
    await befriend(friend, private.winner)
    link = await private.admin.request("POST", f"/api/clubs/{private.club}/invitation")
    for each in (ex_member, banned):
        await each.request("POST", f"/api/clubs/{private.club}/members", {"invitation": link["invitation"]})
    await set_role(private.admin, private.club, ex_member, None)
    await act_on(await appointed(site, await member()), banned, "ban")
    outsiders = {
        "signed out": None,
        "stranger": stranger,
        "friend": friend,
        "ex": ex_member,
        "banned": banned,
    }
    parts = {
        "club": private.club,
        "room": private.room,
        "season": private.season,
        "invitation": link["invitation"],
        "tournament": private.tournament,
        "id": private.imported,
        "player": private.winner.id,
        "page": "review",
    }

    async with match_between(private.winner, private.other) as live:
        hidden = [*private.secrets, *private.table_secrets, live[0].table.id]
        await eventually(lambda: is_playing(friend))
        for method, path, address in walk(**parts, table=private.club_table):
            is_open = path in ANYONE or path in ONLY_ONES_OWN
            queries = ["", f"?club={private.club}", "?q=Gizli"] if is_open and method == "GET" else [""]
            for who, client in outsiders.items():
                for query in queries:
                    status, text = await eventually(
                        partial(unless_rate_limited, site, client, method, address + query, BODIES.get(path))
                    )
                    asked = (who, method, path + query, status)
                    assert status < 500, asked
                    assert is_open or status in REFUSED or (method, path) == CHANGES_NOTHING, asked
                    shown = [each for each in hidden if each in text and each not in address]
                    is_told_of_removal = who == "ex" and path in ("/inbox", "/api/me/inbox")
                    assert shown == ([private.club_name] if is_told_of_removal and shown else []), asked
    assert await private.winner.request("GET", f"/api/tavla/imports/{private.imported}")


async def unless_rate_limited(*request):
    """Many refusals slow a player down, and that answer would not show whether the route is guarded."""
    status, text = await status_and_text(*request)
    return status != 429 and (status, text)


async def is_playing(friend):
    [listed] = (await friend.request("GET", "/api/me/friends"))["friends"]
    return listed["playing"]


def walk(**parts):
    """Signing out comes last, since the others need the session."""
    routes = [
        (method, path, address) for method, path, address, _ in routes_with(**parts) if method != "HEAD"
    ]
    return sorted(routes, key=lambda route: route[1].startswith("/api/me/session"))


async def test_members_and_moderators_see_it_all_and_a_private_tables_link_is_its_key(site, private, member):
    moderator = await appointed(site, await member())
    parts = {"club": private.club, "tournament": private.tournament, "page": "review"}
    parts |= {"room": private.room, "key": private.room_key, "season": private.season}
    guarded = [path for path in WHOEVER_HAS_THE_TABLES_LINK + INSIDERS if "{id}" not in path]
    needs_more = ("/spectators", "moderation", "{television}", "/hint", "/review", "/widgets", "/operator/")
    needs_more += ("}/names", "{tournament}/match")

    for client, table in (
        (private.other, private.club_table),
        (moderator, private.club_table),
        (None, private.table),
    ):
        for method, path, address in walk(**parts, table=table):
            is_for_them = client or "{table}" in path
            if (
                method == "GET"
                and path in guarded
                and is_for_them
                and not any(each in path for each in needs_more)
            ):
                is_led_to_the_link = path == "/r/{room}" and client is private.other
                expected = 400 if "socket" in path else 302 if is_led_to_the_link else 200
                assert await status_of(site, client, address) == expected, path

    [own], [public] = (
        await trophies_of(private.other, private.winner),
        await trophies_of(await member(), private.winner),
    )
    assert (own["terms"]["name"], public["terms"]["name"], public["trophy"]) == (
        private.tournament_name,
        "",
        1,
    )
    address = f"/tournaments/{private.tournament}"
    assert await status_and_text(site, None, "GET", address) == (303, f"/account?back={address}")


async def test_a_widget_shows_an_insider_only_what_it_shows_a_stranger(site, private):
    for address in (f"/widgets/tournament/{private.tournament}", f"/widgets/board?club={private.club}"):
        status, text = await status_and_text(site, None, "GET", address)

        assert (status, await page(site, address, private.winner)) == (404, text)


async def test_a_televisions_link_opens_the_wall_alone_until_it_is_revoked(site, members):
    admin, other = members
    club = await private_club(admin, [other])
    tournament = await organised(admin, members, club=club)
    path = f"/api/tournaments/{tournament}/television"
    with refused("not_organiser"):
        await other.request("POST", path)

    key = (await admin.request("POST", path))["television"]

    wall = f"/tournaments/{tournament}/wall/{key}"
    assert other.name in await page(site, wall)
    assert key not in await page(site, wall.removesuffix(f"/{key}"), other)
    assert (await other.request("GET", f"/api/tournaments/{tournament}"))["television"] is None
    await admin.request("DELETE", path)
    assert await status_of(site, None, wall) == 403


async def test_a_spectator_is_put_out_when_they_lose_the_right_to_watch(site, members, member):
    admin, other = members
    expelled = await member()
    club = await found_club(admin, members=[other, expelled])
    table = await admin.host("tavla", club=club)
    await other.join(table)

    async with wire(site, table) as stranger, wire(site, table, expelled) as watching:
        await admin.request("PUT", f"/api/clubs/{club}", {"name": club, "joining": "invitation"})
        assert (await stranger.next("refused"))["code"] == "no_session"
        await set_role(admin, club, expelled, None)
        assert (await watching.next("refused"))["code"] == "members_only"


async def test_a_rematch_is_the_clubs_too_and_a_player_keeps_their_own_table(site, members, member):
    admin, other = members
    club = await private_club(admin, [other])
    table = await admin.host("tavla", club=club)
    await other.join(table)
    async with admin.connect(table, TAVLA), other.connect(table, TAVLA) as seat:
        await seat.until(lambda: seat.table.round)
        await seat.send(ResignMatch())

    rematch = await admin.rematch(table)
    await set_role(other, club, other, None)

    assert await status_of(site, await member(), f"/api/tables/{rematch}") == 403
    assert json.loads(await other.record(table))["table"] == table


async def test_an_open_clubs_tournament_is_for_anyone_with_its_link(site, member):
    admin = await member()
    made = await admin.organise("Açık", "tavla", wall_time() + 3_600_000, club=await found_club(admin))

    assert "Açık" in await page(site, f"/tournaments/{made.id}")
