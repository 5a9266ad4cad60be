"""Moderators: who may act, what each act does, and the evidence that they weigh."""

import asyncio
import json
import secrets

import aiohttp
import pytest

from kahvehane.client import Client, Refused
from kahvehane.config.settings import Settings
from kahvehane.log.playtime import wall_time
from kahvehane.log.results import Annulment, ResultLog
from kahvehane_gateway.features import ENDPOINTS
from kahvehane_gateway.features.moderation.pages import pages as moderators_pages
from kahvehane_gateway.features.performance.pages import pages as performance_pages
from kahvehane_gateway.features.portal.pages import pages as usage_pages
from kahvehane_lobby.accounts.addresses import Addresses
from kahvehane_okey.rules import OKEY
from kahvehane_tavla.rules import TAVLA, ResignMatch
from tests.support.community import found_club
from tests.support.moderation import act_on, appointed, evidence_on, registered_from
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.people import PASSWORD, SUFFIXES, page, rewards_of
from tests.support.planting import store
from tests.support.pure_table import refused
from tests.support.results import DAY, append, result
from tests.support.routes import routes_with
from tests.support.site import kahvehane
from tests.support.waiting import eventually


@pytest.fixture
async def moderator(site, member):
    return await appointed(site, await member("Moderatör"))


async def standing_of(client, player):
    careers = (await client.request("GET", f"/api/players/{player.id}/profile"))["careers"]
    return next(career["standing"] for career in careers if career["game"] == "tavla")


async def test_every_moderators_route_is_refused_to_everyone_else(site, moderator, member, guest, seats):
    former = await appointed(site, await member())
    await asyncio.to_thread(kahvehane, "moderate", "unappoint", former.name, "--data", site.data)
    banned = await appointed(site, await member())
    await asyncio.to_thread(kahvehane, "moderate", "ban", banned.name, "--data", site.data)
    others = {None: {303, 401}, await guest(): {403}, await member(): {403}, former: {403}, banned: {403}}
    handlers = {each.serve for each in (*moderators_pages, *usage_pages, *performance_pages)}
    handlers |= {each.serve for each in ENDPOINTS if each.tag == "moderation" and "/me/" not in each.path}

    async def status_for(client, method, address):
        headers = {"Authorization": f"Bearer {client.token}"} if client else {}
        url = site.url + address
        async with aiohttp.request(method, url, headers=headers, allow_redirects=False) as response:
            return response.status

    walked = set()
    for method, declared, address, route in routes_with(player=former.id, table=seats[0].table.id):
        if route.handler in handlers or "moderation" in declared.split("/")[1:3]:
            walked.add(route.handler)
            for client, statuses in others.items():
                assert await status_for(client, method, address) in statuses, (method, declared)
            assert await status_for(moderator, method, address) in (200, 400), (method, declared)
    assert walked == handlers


async def test_a_report_comes_with_its_evidence_and_an_act_closes_it(moderator, members):
    calm, rude = members
    table = await calm.host("tavla")
    await rude.join(table)
    await rude.say(table, "acemi")
    await calm.request("POST", "/api/reports", {"player": rude.id, "table": table, "reason": "kaba"})
    [report] = (await evidence_on(moderator, rude))["account"]["reports"]
    queue = await moderator.request("GET", f"/api/moderation/reports?after={report['number'] - 1}")
    assert (queue["reports"][0], report["lines"]) == (report, ["acemi"])

    await act_on(moderator, rude, "dismiss")

    assert (await evidence_on(moderator, rude))["account"]["reports"] == []
    assert await rude.request("GET", "/api/me/moderation") == {"acts": []}


async def test_only_the_operator_reads_a_report_on_a_moderator(site, moderator, member):
    reporter = await member()
    await reporter.request("POST", "/api/reports", {"player": moderator.id, "reason": "taraflı"})

    listed = await asyncio.to_thread(kahvehane, "moderate", "reports", "--json", "--data", site.data)

    report = json.loads(listed.stdout.splitlines()[-1])
    assert report["reason"] == "taraflı"
    assert await moderator.request("GET", f"/api/moderation/reports?after={report['number'] - 1}") == {
        "reports": []
    }
    assert (await evidence_on(moderator, moderator))["account"]["reports"] == []


async def test_a_removed_moderators_invitations_end(site, moderator):
    invitation = await moderator.request(
        "POST", "/api/moderation/invitations", {"label": "Herkes", "uses": 1000}
    )

    await asyncio.to_thread(kahvehane, "moderate", "unappoint", moderator.id, "--data", site.data)

    assert "artık geçerli değil" in await page(site, f"/join/{invitation['id']}")


async def test_erasing_a_banned_account_does_not_hide_where_the_next_comes_from(site, moderator):
    cheat, bystander = [await registered_from(site, "203.0.113.78") for _ in range(2)]
    await act_on(moderator, cheat, "ban")
    for each in (cheat, bystander):
        async with Client(site.url, each.token) as client:
            await client.request("POST", "/api/me/erasure", {"password": PASSWORD})

    again = await registered_from(site, "203.0.113.78")

    assert [each["id"] for each in (await evidence_on(moderator, again))["account"]["same_address"]] == [
        cheat.id
    ]


async def test_an_act_is_kept_with_who_when_and_why_and_the_player_is_told_until_when(
    site, moderator, members
):
    calm, rude = members
    table = await calm.host("tavla")
    await rude.join(table)
    before = wall_time()

    act = await act_on(moderator, rude, "mute", "<b>küfür</b>", days=2)

    assert (act["moderator"]["id"], act["reason"], act["until"]) == (
        moderator.id,
        "<b>küfür</b>",
        act["at"] + 2 * DAY,
    )
    assert before <= act["at"] <= wall_time()
    assert (await moderator.request("GET", "/api/moderation/acts"))["acts"][0] == act
    [told] = (await rude.request("GET", "/api/me/moderation"))["acts"]
    assert told == {key: value for key, value in act.items() if key not in ("player", "moderator")}
    with pytest.raises(Refused, match="muted") as muted:
        await rude.say(table, "yine")
    assert (muted.value.until, muted.value.facts) == (act["until"], {"reason": "<b>küfür</b>"})
    assert "&lt;b&gt;küfür" in await page(site, "/inbox", rude)

    await act_on(moderator, rude, "pardon")
    assert (await rude.say(table, "özür")).text == "özür"
    assert [each["measure"] for each in (await rude.request("GET", "/api/me/data"))["moderation"]] == [
        "pardon",
        "mute",
    ]
    log = await asyncio.to_thread(kahvehane, "moderate", "log", "--data", site.data, text=True)
    assert f"pardon {rude.name} ({rude.id}), by {moderator.name}" in log.stdout.splitlines()[0]


async def test_a_moderator_needs_a_reason_and_cannot_act_on_a_moderator(site, moderator, members):
    colleague = await appointed(site, members[0])

    for player, measure, reason, code in [
        (members[1], "ban", " ", "text_empty"),
        (members[1], "appoint", "dostum", "malformed"),
        (colleague, "ban", "çekişme", "operator_only"),
        (moderator, "pardon", "kendim", "yourself"),
    ]:
        with refused(code):
            await act_on(moderator, player, measure, reason)

    assert (await evidence_on(moderator, members[1]))["account"]["acts"] == []


async def test_a_renamed_player_still_signs_in_and_cannot_take_the_name_back(site, moderator, members):
    rude, other = members
    with refused("name_taken"):
        await act_on(moderator, rude, "rename", name=other.name)

    act = await act_on(moderator, rude, "rename", name=(new := f"Oyuncu {next(SUFFIXES)}"))

    assert act["old_name"] == rude.name
    await act_on(moderator, rude, "rename", name=(new := f"{new} B"))
    with refused("name_reserved"):
        await rude.rename(rude.name.upper())
    async with Client(site.url) as elsewhere:
        assert (await elsewhere.sign_in(rude.name, PASSWORD)).name == new
    await rude.request("POST", "/api/me/erasure", {"password": PASSWORD})
    assert [each["old_name"] for each in (await evidence_on(moderator, rude))["account"]["acts"]] == [
        None,
        None,
    ]


async def test_a_banned_player_leaves_every_board_until_pardoned(site, moderator, members):
    cheat, honest = members
    club = await found_club(honest, members=[cheat])
    now = wall_time()
    await append(
        site, cheat, [result(players=[cheat.id, honest.id], at=now - n // 5 * DAY) for n in range(10)]
    )

    async def boards_with_the_cheat():
        paths = [f"boards/tavla?period={each}&" for each in ("week", "month", "year")] + ["rankings/tavla?"]
        boards = [await honest.request("GET", f"/api/{path}club={club}") for path in paths]
        return sum(cheat.id in (place["player"] for place in board["places"]) for board in boards)

    assert await boards_with_the_cheat() == 4
    await act_on(moderator, cheat, "ban", "hile", days=30)
    assert await boards_with_the_cheat() == 0
    assert "hile" in await page(site, "/", cheat)
    found = await moderator.request("GET", f"/api/moderation/players?q={cheat.name}")
    assert found["players"][0]["id"] == cheat.id
    await act_on(moderator, cheat, "pardon")
    assert await boards_with_the_cheat() == 4


async def test_annul_all_takes_back_the_wins_and_leaves_an_honest_winner_theirs(site, moderator, member):
    cheat, victim, better = [await member() for _ in range(3)]
    wins = [result(players=[cheat.id, victim.id], at=wall_time() - n * DAY) for n in range(1, 61)]
    loss = result(players=[better.id, cheat.id], at=wall_time())
    *_, lost = await append(site, cheat, [*wins, loss])
    kept = await standing_of(better, better)

    await act_on(moderator, cheat, "annul_all", "motor kullanımı")

    async def is_restored():
        return await standing_of(victim, victim) == {
            "rating": 1500,
            "wins": 0,
            "losses": 0,
            "feats": 0,
            "cekirdek": 0,
        }

    await eventually(is_restored)
    left = await standing_of(cheat, cheat)
    assert (left["rating"], left["wins"], left["losses"]) == (1500 + lost.shares[1].change, 0, 1)
    assert await standing_of(better, better) == kept
    async with site.bus() as bus:
        length = await ResultLog(bus).length()
        entries = (await ResultLog(bus).after(length - 100 if length > 100 else 0, length)).values()
    annulled = {each.result.table for each in entries if isinstance(each, Annulment)}
    assert annulled >= {each.table for each in wins}


async def test_one_match_is_annulled_once_and_not_by_a_moderator_who_played_it(site, moderator, members):
    cheat, victim = members
    others, own = (result(players=[cheat.id, each.id], at=wall_time()) for each in (victim, moderator))
    await append(site, cheat, [others, own])

    await act_on(moderator, cheat, "annul", "şike", table=others.table)

    rewards = await victim.rewards(others.table)
    assert (rewards.why, rewards.note, (await victim.rewards(own.table)).why) == ("annulled", "şike", None)
    for player, table, code in [
        (cheat, others, "already_annulled"),
        (cheat, own, "yourself"),
        (victim, own, "not_seated"),
    ]:
        with refused(code):
            await act_on(moderator, player, "annul", table=table.table)
    await act_on(moderator, cheat, "annul_all")
    assert (await victim.rewards(own.table)).why is None


async def test_the_evidence_shows_a_farm_of_new_accounts_from_one_address(site, moderator, member):
    address = f"2001:db8:{secrets.token_hex(2)}::1"
    farmer, puppet = [await registered_from(site, address) for _ in range(2)]
    stranger = await registered_from(site, f"2001:db8:{secrets.token_hex(2)}:1::1")
    now = wall_time()
    thrown = [
        result(players=[farmer.id, puppet.id], reason="resigned", turns=2, at=now + n) for n in range(4)
    ]
    fair = [
        result(players=[farmer.id, stranger.id], at=now + 9 * DAY),
        result(players=[stranger.id, farmer.id], at=now + 10 * DAY),
    ]
    await append(site, moderator, thrown + fair)

    evidence = await evidence_on(moderator, farmer)

    wins = evidence["wins"]
    totals = ("matches", "wins", "opponents_beaten", "wins_by_early_resignation", "own_early_resignations")
    assert [wins[key] for key in totals] == [6, 5, 2, 4, 0]
    assert [
        (
            each["player"]["id"],
            each["wins"],
            each["matches"],
            each["early_resignations"],
            each["account_age_ms"] // DAY,
        )
        for each in wins["opponents"]
    ] == [(puppet.id, 4, 4, 4, 0), (stranger.id, 1, 2, 0, 9)]
    assert [each["id"] for each in evidence["account"]["same_address"]] == [puppet.id]
    assert evidence["account"]["ban"] is None


async def test_an_address_is_kept_only_as_a_keyed_hash_and_not_past_its_days(site, moderator):
    address = "203.0.113.77"
    one, other = [await registered_from(site, address) for _ in range(2)]
    wrong = {"name": one.name, "password": "yanlış şifre"}
    async with aiohttp.request(
        "POST", f"{site.url}/api/sessions", json=wrong, headers={"X-Forwarded-For": address}
    ):
        pass

    async with site.schema("lobby") as lobby:
        [(hashed,)] = await lobby.rows("SELECT hash FROM addresses WHERE player = %s", one.id)
        assert await lobby.rows("SELECT count(*) FROM guesses WHERE address = %s", hashed) == [(1,)]
        await lobby.rows("UPDATE addresses SET at = now() - interval '31 days' WHERE player = %s", other.id)

    assert address not in hashed + json.dumps(site.logs())
    assert (await evidence_on(moderator, one))["account"]["same_address"] == []


async def test_the_evidence_says_when_addresses_cannot_be_compared(site, moderator, member):
    one, other = [await registered_from(site, "203.0.113.78") for _ in range(2)]

    async def gap_for(player):
        return (await evidence_on(moderator, player))["account"].get("address_gap")

    assert (await gap_for(await member()), await gap_for(one)) == ("no_address", None)
    async with site.schema("lobby") as lobby:
        under_a_lost_key = Addresses(lobby, Settings(address_key="lost"))
        await lobby.write(under_a_lost_key.noted(other.id, "203.0.113.78"))
        try:
            assert await gap_for(one) == "several_keys"
        finally:
            await lobby.rows("DELETE FROM addresses WHERE player = %s", other.id)


async def test_the_games_add_an_error_rate_and_who_feeds_whom(site, moderator, member):
    people = [await member() for _ in range(4)]
    ids = [each.id for each in people]
    tavla = OfflineTable(TAVLA, 1901, ids[:2], FAR_AHEAD, length=1).play(turns=10)
    tavla.send(1, ResignMatch())
    okey = OfflineTable(OKEY, 1902, ids, FAR_AHEAD).play()
    for played in (tavla, okey):
        await rewards_of(moderator, await store(site, played.revealed()))
    await people[0].review(tavla.table.id)

    games = (await evidence_on(moderator, people[0]))["games"]

    assert (games["tavla"]["reviewed_matches"], set(games["tavla"]["computer_error_rates"])) == (
        1,
        {"easy", "medium", "hard"},
    )
    assert min(games["tavla"]["error_rate"], games["tavla"]["site_error_rate"]) > 0
    events = [json.loads(bytes(each.event)) for commit in okey.commits for each in commit.events]
    counts = [
        sum((each["type"], each.get("seat")) == wanted for each in events)
        for wanted in (("took", 1), ("discarded", 0))
    ]
    fed = {each["player"]["id"]: each["to_them"] for each in games["okey"]["companions"]}
    assert fed == {ids[1]: counts, ids[2]: [0, 0], ids[3]: [0, 0]}
    assert 'id="feeding"' in await page(site, f"/moderation/players/{ids[0]}", moderator)
