"""Signing in with a real OpenID Connect provider."""

import asyncio
import re

import pytest

from kahvehane.config.settings import BadSetting, Settings
from kahvehane_lobby.identities.naming import names_to_try
from tests.support.moderation import act_on, appointed
from tests.support.people import PASSWORD
from tests.support.provider import Visitor, misbehaving, site_with_provider
from tests.support.pure_table import refused
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with site_with_provider(tmp_path_factory.mktemp("provider") / "data") as site:
        yield site


async def signed_in(site, name="Ayşe", subject=None):
    visitor = Visitor(site, name, subject)
    assert (await visitor.sign_in()).status == 200
    visitor.id = (await visitor.request("GET", "/api/me"))["id"]
    return visitor


async def counts(site):
    async with site.schema("lobby") as lobby:
        return await lobby.rows("SELECT (SELECT count(*) FROM players), (SELECT count(*) FROM sessions)")


def failure_on(response):
    assert response.headers["Kahvehane-Refusal"] == "sign_in_failed"
    return re.search(r'data-cause="(\w+)"', response.page)[1]


async def test_two_people_of_one_name_both_get_in_and_each_finds_their_own_account_again(site):
    first, second = await asyncio.gather(*(signed_in(site, "Mehmet Yılmaz") for _ in range(2)))
    elsewhere = await signed_in(site, "Başka Bir Ad", first.subject)

    people = [await each.request("GET", "/api/me") for each in (first, second)]
    assert [each["registered"] for each in people] == [True, True]
    assert re.fullmatch(
        r"Mehmet Yılmaz,Mehmet Yılmaz \d\d", ",".join(sorted(each["name"] for each in people))
    )
    assert await elsewhere.request("GET", "/api/me") == people[0]
    assert (await second.request("PUT", "/api/me", {"name": "Öteki Mehmet"}))["name"] == "Öteki Mehmet"


async def test_two_tabs_that_sign_in_together_make_one_account(site):
    visitor = Visitor(site, "Zeynep")
    ways_back = [await visitor.way_back() for _ in range(2)]
    [(players, _)] = await counts(site)

    assert [each.status for each in await asyncio.gather(*map(visitor.open, ways_back))] == [200, 200]
    assert (await counts(site))[0][0] == players + 1


async def test_a_guest_keeps_their_tables(site, guest):
    host = await guest()
    table = await host.host("tavla")
    visitor = Visitor(site, "Can Kaya")
    visitor.use(host.token)

    await visitor.sign_in()

    me = await visitor.request("GET", "/api/me")
    assert (me["id"], me["name"], me["registered"]) == (host.id, "Can Kaya", True)
    assert (await visitor.request("GET", f"/api/tables/{table}"))["seat"] == 0


async def test_a_link_signs_in_whoever_the_provider_knows_and_a_sign_out_lasts(site, guest):
    link = f"/t/{await (await guest()).host('tavla')}"
    known, stranger = await signed_in(site), Visitor(site, "")
    known.forget_site()

    for visitor in (known, stranger):
        page = await visitor.open(link)
        assert (page.status, page.url.path) == (200, link)
    assert ((await known.request("GET", "/api/me"))["id"], stranger.token) == (known.id, None)
    assert (await known.open(link, headers={"Sec-Fetch-Dest": ""})).history == ()

    await known.open("/api/me/session", "DELETE")
    assert ((await known.open(link)).status, known.token) == (200, None)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"claims": {"nonce": "another"}}, "nonce"),
        ({"claims": {"nonce": None}}, "nonce"),
        ({"claims": {"iss": "http://localhost:1"}}, "issuer"),
        ({"claims": {"aud": "another"}}, "audience"),
        ({"claims": {"exp": 1_700_000_000}}, "expired"),
        ({"claims": {"sub": "a\0"}}, "token"),
        ({"unsigned": True}, "signature"),
        ({"forged": True}, "signature"),
    ],
)
async def test_a_bad_token_is_refused_with_its_cause_and_makes_nothing(site, fault, cause):
    visitor = Visitor(site, "Ali")
    before = await counts(site)

    async with misbehaving(site, **fault):
        assert failure_on(await visitor.sign_in()) == cause

    assert (visitor.token, await counts(site)) == (None, before)


async def test_a_wrong_state_or_issuer_and_a_used_code_are_refused(site):
    visitor = Visitor(site, "Ali")
    way_back = await visitor.way_back()
    cookies = visitor.jar.filter_cookies(way_back)
    before = await counts(site)

    assert failure_on(await visitor.open(way_back.update_query(state="another"))) == "state"
    assert failure_on(await Visitor(site, "").open(way_back)) == "state"
    assert failure_on(await visitor.open(way_back.update_query(iss="http://localhost:1"))) == "issuer"
    assert await counts(site) == before

    assert (await visitor.open(way_back)).status == 200
    before, thief = await counts(site), Visitor(site, "")
    assert failure_on(await thief.open(way_back, cookies=cookies)) == "code"
    assert (thief.token, await counts(site)) == (None, before)


@pytest.mark.parametrize("back", ["https://other.test/", "//other.test", "/%5Cother.test", "/%09/other.test"])
async def test_a_return_address_on_another_site_is_refused(site, back):
    response = await Visitor(site, "").open(f"/oidc/start?back={back}", allow_redirects=False)

    assert failure_on(response) == "return_address"


async def test_keys_may_rotate_and_a_provider_that_is_down_ends_no_session(site):
    member = await signed_in(site)

    async def refusal_at_start():
        response = await Visitor(site, "").open("/oidc/start", allow_redirects=False)
        return response.headers.get("Kahvehane-Refusal", "none")

    async def is_down():
        return await refusal_at_start() == "provider_down"

    async def is_up():
        return await refusal_at_start() == "none"

    async with misbehaving(site, rotated=True):
        assert (await signed_in(site, subject=member.subject)).id == member.id
    async with misbehaving(site, down=True):
        await eventually(is_down)
        assert (await Visitor(site, "").open("/")).status == 200
        assert await member.request("POST", "/api/tables", {"id": "a", "game": "tavla", "against": "easy"})
    await eventually(is_up)


async def test_linking_needs_the_password_and_an_identity_that_has_no_other_account(site, member):
    owner, other = await member(), await signed_in(site)
    await other.request("POST", "/api/tables", {"id": "a", "game": "tavla", "against": "easy"})

    async def has_a_table():
        return (await other.request("GET", "/api/me/tables"))["tables"]

    await eventually(has_a_table)
    visitor, taken = Visitor(site, "Başka"), Visitor(site, "Başka", other.subject)
    for each in (visitor, taken):
        each.use(owner.token)

    assert (await visitor.sign_in("link")).headers["Kahvehane-Refusal"] == "sign_in_again"
    await owner.request("POST", "/api/me/confirmation", {"password": PASSWORD})
    assert failure_on(await taken.sign_in("link")) == "linked_elsewhere"
    assert (await visitor.sign_in("link")).status == 200

    assert (await signed_in(site, subject=visitor.subject)).id == owner.id
    await owner.request("DELETE", "/api/me/identity")
    assert (await signed_in(site, subject=visitor.subject)).id != owner.id
    with refused("only_way_in"):
        await other.request("DELETE", "/api/me/identity")


async def test_an_unused_account_gives_way_to_a_link_and_a_new_password_ends_the_link(site, member):
    owner, visitor = await member(), await signed_in(site)
    visitor.use(owner.token)
    await owner.request("POST", "/api/me/confirmation", {"password": PASSWORD})

    assert (await visitor.sign_in("link")).status == 200

    assert (await owner.request("GET", f"/api/players/{visitor.id}"))["name"] == ""
    assert (await signed_in(site, subject=visitor.subject)).id == owner.id
    await owner.request("PUT", "/api/me/password", {"password": PASSWORD, "new_password": PASSWORD})
    assert (await signed_in(site, subject=visitor.subject)).id != owner.id


async def test_the_portals_link_changes_to_whoever_is_there_now_but_leaves_an_unlinked_member(site, member):
    earlier, now, unlinked = await signed_in(site), await signed_in(site), await member()

    for token, expected in [(earlier.token, now.id), (unlinked.token, unlinked.id)]:
        now.use(token)
        await now.open("/oidc/start")
        assert (await now.request("GET", "/api/me"))["id"] == expected


async def test_a_mute_outlasts_the_account(site, member):
    muted = await signed_in(site)
    await act_on(await appointed(site, await member()), muted, "mute")
    await muted.sign_in("confirm")
    await muted.request("POST", "/api/me/erasure", {})

    again = await signed_in(site, subject=muted.subject)

    table = (await again.request("POST", "/api/tables", {"id": "a", "game": "tavla"}))["table"]["id"]
    with refused("muted"):
        await again.request("POST", f"/api/tables/{table}/chat", {"id": "a", "text": "selam"})


async def test_erasure_asks_for_a_fresh_sign_in_by_the_same_person(site):
    leaving, other = await signed_in(site), Visitor(site, "Başka")
    other.use(leaving.token)
    held = await leaving.request("GET", "/api/me/data")
    assert held["account"]["identities"] == [{"issuer": site.issuer, "subject": leaving.subject}]

    assert failure_on(await other.sign_in("confirm")) == "other_person"
    async with misbehaving(site, claims={"auth_time": 1_700_000_000}):
        assert failure_on(await leaving.sign_in("confirm")) == "not_fresh"
    with refused("sign_in_again"):
        await leaving.request("POST", "/api/me/erasure", {})
    await leaving.sign_in("confirm")
    await leaving.request("POST", "/api/me/erasure", {})

    assert (await signed_in(site, subject=leaving.subject)).id != leaving.id


async def test_a_ban_outlasts_the_account(site, member):
    banned = await signed_in(site)
    await act_on(await appointed(site, await member()), banned, "ban")
    again = Visitor(site, "Ayşe", banned.subject)

    assert (await again.sign_in()).headers["Kahvehane-Refusal"] == "banned"
    await banned.sign_in("confirm")
    await banned.request("POST", "/api/me/erasure", {})
    assert ((await again.sign_in()).headers["Kahvehane-Refusal"], again.token) == ("banned", None)


@pytest.mark.parametrize(
    ("offered", "first"),
    [
        (["ayse@example.org", "Ayşe  Demir"], "Ayşe Demir"),
        (["Misafir", "Bot", "???"], r"Oyuncu \d\d"),
        (["Abdurrahman Muhammed Karaosmanoğlu"], r"Abdurrahman Muhammed.{0,10}"),
    ],
)
def test_a_new_account_gets_the_first_name_that_the_site_allows(offered, first):
    assert re.fullmatch(first, next(names_to_try(offered)))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"passwords": False}, "set oidc_issuer"), ({"oidc_issuer": "https://id.test"}, "needs oidc_client_id")],
)
def test_settings_that_let_nobody_in_are_refused(settings, cause):
    with pytest.raises(BadSetting, match=cause):
        Settings(**settings)
