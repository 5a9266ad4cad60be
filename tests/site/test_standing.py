"""A role belongs to a standing. One table has every role, and every way to lose it."""

import pytest

from kahvehane.client import Refused
from kahvehane_audit.tournaments import verify_tournament
from kahvehane_tavla.rules import TAVLA
from tests.support.community import found_club, private_club, roles_in, set_role
from tests.support.moderation import act_on, appointed, as_operator, erase
from tests.support.people import by_post, page
from tests.support.pure_table import refused
from tests.support.requests import status_of
from tests.support.tournaments import act, opened, organised, players_of, until
from tests.support.waiting import eventually


class Scene:
    """`holder` has a role in `founder`'s private club, or at the site."""

    def __init__(self, site, member, founder, holder, club):
        self.site = site
        self.member = member
        self.founder = founder
        self.holder = holder
        self.club = club

    async def lose_by(self, way):
        match way:
            case "leaving":
                await set_role(self.holder, self.club, self.holder, None)
            case "expulsion":
                await set_role(self.founder, self.club, self.holder, None)
            case "demotion":
                await set_role(self.founder, self.club, self.holder, "member")
            case "erasure":
                await erase(self.holder)
            case "ban" | "unappoint":
                await as_operator(self.site, self.holder, way)

    async def outcome_at(self, table):
        async def outcome():
            return (await self.founder.view(table)).table.outcome

        return (await eventually(outcome)).reason

    async def is_refused(self, request):
        """Also once a ban is over."""
        await as_operator(self.site, self.holder, "pardon")
        with pytest.raises(Refused):
            await request()


# Each role is given, then lost at the `yield`, and then found to be gone.


async def admin(scene):
    await set_role(scene.founder, scene.club, scene.holder, "admin")
    path = f"/api/clubs/{scene.club}"
    link = {"invitation": (await scene.holder.request("POST", f"{path}/invitation"))["invitation"]}
    tournament = await organised(scene.holder, club=scene.club)
    key = (await scene.holder.request("POST", f"/api/tournaments/{tournament}/television"))["television"]
    yield
    await scene.is_refused(lambda: scene.holder.request("PUT", path, {"name": "Benim"}))
    await scene.is_refused(lambda: act(scene.holder, tournament, "cancellation"))
    with refused("invitation_revoked"):
        await (await scene.member()).request("POST", f"{path}/members", link)
    assert await status_of(scene.site, None, f"/tournaments/{tournament}/wall/{key}") == 403
    await act(scene.founder, tournament, "cancellation")


async def only_admin(scene):
    await set_role(scene.founder, scene.club, scene.holder, "admin")
    await set_role(scene.holder, scene.club, scene.founder, "member")
    yield
    assert (await roles_in(scene.club, scene.founder))[scene.founder.id] == "admin"


async def member_(scene):
    tournament = await organised(scene.founder, club=scene.club)
    table = await scene.founder.host("tavla", club=scene.club)
    addresses = [f"/api/clubs/{scene.club}", f"/api/tournaments/{tournament}", f"/api/tables/{table}"]
    assert {await status_of(scene.site, scene.holder, each) for each in addresses} == {200}
    yield
    assert {await status_of(scene.site, scene.holder, each) for each in addresses} <= {401, 403, 404}


async def applicant(scene):
    club = await found_club(scene.founder, "request", [scene.holder])
    yield
    assert await roles_in(club, scene.founder) == {scene.founder.id: "admin"}


async def entrant(scene):
    tournament = await organised(scene.founder, [scene.holder], club=scene.club)
    yield
    assert (await scene.founder.tournament(tournament)).entrants == []


async def tournament_player(scene):
    others = [await scene.member(), await scene.member()]
    link = await scene.founder.request("POST", f"/api/clubs/{scene.club}/invitation")
    for each in others:
        await each.request("POST", f"/api/clubs/{scene.club}/members", {"invitation": link["invitation"]})
    tournament = await organised(scene.founder, [scene.founder, scene.holder, *others], club=scene.club)
    await act(scene.founder, tournament, "start")
    view = await scene.founder.tournament(tournament)
    [match] = [each for each in view.matches if scene.holder.id in players_of(view, each)]
    await opened(scene.founder, match.table)
    yield
    view = await until(scene.founder, tournament, lambda view: view.matches[match.place].result)
    forfeited = view.matches[match.place].result.ranks.index(None)
    assert players_of(view, match)[forfeited] == scene.holder.id
    await act(scene.founder, tournament, "cancellation")


async def organiser(scene):
    tournament = await organised(scene.holder, [scene.founder], listed=False)
    key = (await scene.holder.request("POST", f"/api/tournaments/{tournament}/television"))["television"]
    yield
    with pytest.raises(Refused):
        await act(scene.holder, tournament, "cancellation")
    assert await status_of(scene.site, None, f"/tournaments/{tournament}/wall/{key}") == 403
    assert (await scene.founder.tournament(tournament)).phase == "entering"


async def host(scene):
    table = await scene.holder.host("okey", club=scene.club)
    await scene.founder.join(table)
    yield
    assert await scene.outcome_at(table) == "cancelled"


async def guest_at_a_table(scene):
    table = await scene.founder.host("okey", club=scene.club)
    await scene.holder.join(table)
    await eventually(lambda: tables_of(scene.holder))
    yield
    waiting = (await scene.founder.view(table)).table
    assert (waiting.phase, [seat.player for seat in waiting.seats]) == ("waiting", [scene.founder.id])


async def challenged(scene):
    def challenge():
        return scene.founder.host("tavla", {"clock": "3d"}, challenge=scene.holder.name, club=scene.club)

    table = await challenge()
    yield
    assert await scene.outcome_at(table) == "declined"
    with pytest.raises(Refused):
        await challenge()


async def opponent(scene):
    table, _, _ = await by_post(scene.holder, scene.founder)
    await eventually(lambda: tables_of(scene.holder))
    yield
    assert await scene.outcome_at(table) == "resigned"
    with refused("no_opponent"):
        await scene.founder.rematch(table)


async def moderator(scene):
    await appointed(scene.site, scene.holder)
    invitation = await scene.holder.request("POST", "/api/moderation/invitations", {"label": "Herkes"})
    yield
    await scene.is_refused(lambda: act_on(scene.holder, scene.founder, "mute"))
    assert "artık geçerli değil" in await page(scene.site, f"/join/{invitation['id']}")


async def tables_of(client):
    return (await client.my_tables()).tables


FROM_THE_SITE = ("ban", "erasure")
FROM_THE_CLUB = ("leaving", "expulsion", *FROM_THE_SITE)
WAYS_TO_LOSE = {
    admin: ("demotion", *FROM_THE_CLUB),
    only_admin: FROM_THE_SITE,  # who cannot leave, or be expelled
    member_: FROM_THE_CLUB,
    applicant: FROM_THE_SITE,
    entrant: FROM_THE_CLUB,
    tournament_player: FROM_THE_CLUB,
    organiser: FROM_THE_SITE,
    host: FROM_THE_CLUB,
    guest_at_a_table: FROM_THE_CLUB,
    challenged: FROM_THE_CLUB,
    opponent: FROM_THE_SITE,
    moderator: ("unappoint", *FROM_THE_SITE),
}


@pytest.mark.parametrize(
    ("role", "way"), [(role, way) for role, ways in WAYS_TO_LOSE.items() for way in ways]
)
async def test_a_role_ends_with_its_standing(site, member, members, role, way):
    founder, holder = members
    scene = Scene(site, member, founder, holder, await private_club(founder, [holder]))

    async for _ in role(scene):
        await scene.lose_by(way)


async def test_an_expelled_member_comes_back_neither_by_the_old_link_nor_by_the_open_door(members):
    founder, expelled = members
    club = await found_club(founder, "open", [expelled])
    path = f"/api/clubs/{club}"
    old_link = {"invitation": (await founder.request("POST", f"{path}/invitation"))["invitation"]}

    await set_role(founder, club, expelled, None)

    with refused("invitation_revoked"):
        await expelled.request("POST", f"{path}/members", old_link)
    assert (await expelled.request("POST", f"{path}/members", {}))["my_role"] == "applicant"
    await set_role(founder, club, expelled, "member")
    assert (await roles_in(club, expelled))[expelled.id] == "member"


async def test_a_club_whose_members_are_all_banned_takes_nobody_until_one_is_back(site, members, member):
    founder, other = members
    newcomer = await member()
    club = await found_club(founder, "open", [other])
    for each in (other, founder):
        await as_operator(site, each, "ban")
    with refused("no_admin"):
        await newcomer.request("POST", f"/api/clubs/{club}/members", {})

    await as_operator(site, other, "pardon")

    async def has_taken_over():
        return await roles_in(club, other) == {other.id: "admin", founder.id: "member"}

    await eventually(has_taken_over)
    with refused("player_banned"):
        await set_role(other, club, founder, "admin")


async def test_an_admin_who_does_not_play_can_award_the_match_of_one_who_does(member):
    referee, *players = [await member() for _ in range(5)]
    club = await private_club(players[0], [referee, *players[1:]])
    await set_role(players[0], club, referee, "admin")
    tournament = await organised(players[0], players, club=club)
    await act(referee, tournament, "start")
    view = await referee.tournament(tournament)
    [match] = [each for each in view.matches if players[0].id in players_of(view, each)]
    award = {"round": 1, "place": match.place, "winners": [players[0].id]}
    with refused("organiser_plays"):
        await act(players[0], tournament, "awards", **award)

    await act(referee, tournament, "awards", **award)

    await act(referee, tournament, "removals", player=players[1].id)
    await act(referee, tournament, "cancellation")
    await until(referee, tournament, lambda view: view.seed)
    assert verify_tournament(await referee.tournament_record(tournament))[1] == 0


async def test_a_match_that_has_begun_goes_on_when_a_player_leaves_the_club(members):
    founder, leaver = members
    club = await private_club(founder, [leaver])
    table = await founder.host("tavla", club=club)
    await leaver.join(table)
    async with founder.connect(table, TAVLA) as seat, leaver.connect(table, TAVLA):
        await seat.until(lambda: seat.table.round)

        async def is_listed_as_begun():
            return any(each.begun for each in await tables_of(leaver))

        await eventually(is_listed_as_begun)

        await set_role(leaver, club, leaver, None)

        assert (await leaver.view(table)).table.phase == "playing"
