"""A walk through every page of the site and the states that each can be in."""

import asyncio

from playwright.async_api import expect

from kahvehane.client import Client
from kahvehane.log.playtime import wall_time
from kahvehane_okey.rules import OKEY
from kahvehane_okey.rules.yuzbir import YUZBIR
from kahvehane_tavla.rules import TAVLA, ResignMatch
from kahvehane_tavla.rules.backgammon import BACKGAMMON
from tests.support.community import befriend, found_club
from tests.support.mat import imported
from tests.support.moderation import appointed, registered_from
from tests.support.offline_table import FAR_AHEAD, OfflineTable
from tests.support.okey import GROUPS, holding, play_plainly, seated
from tests.support.okey_reviews import reviewed_hand
from tests.support.people import SUFFIXES, by_post, rewards_of, visit, waiting_on
from tests.support.planting import rewrite, store
from tests.support.playing import a_play, by_turn, match_between, play_out, play_turn
from tests.support.results import DAY, append, result
from tests.support.tournaments import (
    act,
    entered_by_name,
    opened_season,
    organised,
    points_in,
    scored_in_order,
)
from tests.support.waiting import eventually
from tests.support.yuzbir import CROWDED, OPENING, arranged


async def stranger(arrive, site, member):
    """Like each leg of the tour, it yields a name and a person whenever there is something to look at."""
    at = await arrive("/")
    yield "first visit", at
    for path in ("/help/tavla", "/help/okey", "/dice", "/account", "/t/0-tavla-live-cut"):
        await at.page.goto(path)
        yield path, at
    await at.page.goto("/")
    await at.choose("tavla", "anyone")
    yield "options", at
    await at.press("#host [value=seek]")
    await expect(at["#seeking"]).to_be_visible()
    yield "pairing", at
    await at.press("#seeking .quiet")
    for game, ready in (("tavla", ".point.source"), ("okey", "#controls:not([data-step=''])")):
        await at.page.goto("/")
        await at.play_computer(game, "medium")
        await expect(at[ready].first).to_be_attached()
        yield f"{game} against the computer", at
    await at.press("#advise")
    await expect(at[".advised"]).to_be_visible()
    yield "a hint at okey", at
    await at.press("#open-menu")
    await at.press("#own-face summary")
    yield "menu", at
    await at.page.keyboard.press("Escape")
    await at.press("#open-chat")
    yield "drinks", at
    for game in ("tavla", "yuzbir"):
        await at.page.goto("/")
        await at.learn(game)
        await at.press("#understood")
        yield f"a first game of {game}", at


async def friends(arrive, site, member):
    ayse, mehmet = await member("Ayşe"), await member("Mehmet")
    table = await ayse.host("tavla", {"length": 3})
    at = await arrive(f"/t/{table}", ayse)
    await expect(at["#invitation"]).to_be_visible()
    yield "invitation", at
    other = await arrive(f"/t/{table}")
    await expect(other["#join"]).to_be_visible()
    yield "invited", other
    await mehmet.join(table)
    async with mehmet.connect(table, TAVLA) as seat:
        await seat.until(lambda: seat.table.round)
        if seat.table.turn.seat == seat.seat:
            await seat.send(a_play(seat))
    await at.has_turn()
    yield "a friend's table", at
    yield "watching", other
    await mehmet.say(table, "Çaylar benden, zarlar senden.")
    await at.press("#open-chat")
    await expect(at["#lines li"]).to_have_count(1)
    yield "chat", at
    await at.page.keyboard.press("Escape")
    await at.page.context.set_offline(True)
    await expect(at["#link"]).to_have_attribute("data-state", "offline")
    yield "lost connection", at


async def afterwards(arrive, site, member):
    ayse, mehmet = await member("Ayşe"), await member("Mehmet")
    async with match_between(ayse, mehmet, length=1) as seats:
        await play_out(seats)
    table = seats[0].table.id
    await rewards_of(ayse, table)
    reviewed = asyncio.create_task(ayse.review(table))
    at = await arrive(f"/t/{table}", ayse)
    await expect(at["#rewards .share"]).to_have_count(2)
    yield "result", at
    await at.verdict()
    yield "verification", at
    await at.page.goto(f"/t/{table}/replay#20")
    await expect(at["#turns button"].first).to_be_attached()
    yield "tavla replay", at
    await mehmet.host("tavla", challenge=ayse.name)
    await mehmet.host("okey", listed=True)
    post, mover, _ = await by_post(ayse, mehmet)
    for path in (f"/p/{ayse.id}", "/board", "/account", "/inbox", "/"):
        await at.page.goto(path)
        yield f"a member's {path[:3] if path.startswith('/p/') else path}", at
    await reviewed
    await at.page.goto(f"/t/{table}/review")
    await expect(at["#review"]).to_be_visible()
    yield "review", at
    at = await arrive(f"/t/{post}", mover)
    await at.has_turn()
    yield "correspondence", at
    elsewhere, first, _ = await by_post(ayse, mehmet)
    if first is mover:
        await visit(mover, elsewhere, move=True)

    async def is_listed():
        return any(each.table == post for each in await waiting_on(mover))

    await eventually(is_listed)
    await at.page.goto(f"/t/{elsewhere}")
    await expect(at["#onward"]).to_be_visible()
    yield "another table waits", at


async def okey(arrive, site, member):
    people = [await member(name) for name in ("Ayşe", "Mehmet", "Zeynep", "Can")]
    table = await people[0].host("okey")
    async with seated(people, table) as seats:
        await asyncio.gather(*map(play_plainly, seats))
    at = await arrive(f"/t/{table}", people[0])
    await at.verdict()
    yield "okey verification", at
    await at.page.goto(f"/t/{table}/replay#20")
    await expect(at["#turns button"].first).to_be_attached()
    yield "okey replay", at
    await at.page.goto(f"/t/{await reviewed_hand(site, people[0])}/review")
    await expect(at["#why"]).to_be_visible()
    yield "okey review", at
    await at.page.goto("/okey/practice")
    await expect(at["#prompt"]).not_to_be_empty()
    yield "okey practice", at

    table = await people[0].host("okey", {"points": 20})
    async with seated(people, table):
        await rewrite(site, table, lambda state: holding(state, f"{GROUPS} k13"), seat=0)
    at = await arrive(f"/t/{table}")
    await expect(at["#indicator .tile"]).to_be_visible()
    yield "watching okey", at
    at = await arrive(f"/t/{table}", people[0])
    await at.press("#finish")
    await expect(at["#ready"]).to_be_visible()
    yield "between hands", at


async def yuzbir(arrive, site, member):
    people = [await member(name) for name in ("Ayşe", "Mehmet", "Zeynep", "Can")]
    table = await people[0].host("yuzbir", {"partners": True})
    at = await arrive(f"/t/{table}", people[1])
    await expect(at["#join [data-place]"]).to_have_count(3)
    yield "choosing a place", at
    await at.page.goto("/help/yuzbir")
    yield "help for 101", at
    async with seated(people, table, YUZBIR):
        await rewrite(site, table, lambda state: arranged(state, f"{OPENING} r4", laid=CROWDED), seat=0)
    at = await arrive(f"/t/{table}", people[0])
    await at.next_step()
    await at.press("#by-groups")
    yield "101", at
    await at.press("#lay")
    yield "preview of an opening", at
    ended = await store(
        site, OfflineTable(YUZBIR, 101, [each.id for each in people], FAR_AHEAD, hands=3).play().revealed()
    )
    await at.page.goto(f"/t/{ended}")
    await expect(at["#ended"]).to_be_visible()
    yield "result of 101", at
    await at.press("#final-yazboz")
    yield "score sheet", at
    await at.page.goto(f"/t/{ended}/replay#20")
    await expect(at["#turns button"].first).to_be_attached()
    yield "101 replay", at
    await at.page.goto(f"/t/{await reviewed_hand(site, people[0], YUZBIR)}/review")
    await at.press("#retry")
    yield "trying a decision of 101 again", at


async def community(arrive, site, member):
    ayse, mehmet, zeynep, can = [await member(name) for name in ("Ayşe", "Mehmet", "Zeynep", "Can")]
    await befriend(ayse, mehmet)
    await zeynep.request("PUT", f"/api/me/friends/{ayse.id}")
    club = await found_club(ayse, "request", [mehmet, can], name="Kadıköy Tavla Kulübü")
    await ayse.request("PUT", f"/api/clubs/{club}/members/{mehmet.id}", {"role": "member"})
    await ayse.request("POST", f"/api/clubs/{club}/invitation")
    await mehmet.host("tavla", club=club)
    await append(
        site, ayse, [result(players=[ayse.id, mehmet.id], at=wall_time() - n * DAY) for n in range(10)]
    )
    await arrive("/friends", mehmet)
    at = await arrive("/", ayse)
    await expect(at["#friends-now .online"]).to_be_visible()
    yield "friends on the front page", at
    for name, path in {
        "friends": "/friends?q=Can",
        "clubs": "/clubs",
        "a club": f"/c/{club}",
        "a club's year": f"/board?period=year&club={club}",
        "the ranking": "/ranking/tavla",
    }.items():
        await at.page.goto(path)
        yield name, at
    yield "a club, to a stranger", await arrive(f"/c/{club}", zeynep)


async def tournaments(arrive, site, member):
    organiser = await member("Ayşe")
    names = ("Mehmet", "Zeynep", "Abdurrahmangazi", "Elif", "Can")
    entrants = [await member(name) for name in names]
    knockout = await organised(organiser, entrants, name="Cuma Gecesi Kupası", third_place=True, listed=False)
    at = await arrive("/tournaments", organiser)
    yield "tournaments", at
    for suffix in ("", "/wall"):
        await at.page.goto(f"/tournaments/{knockout}{suffix}")
        yield f"before a tournament{suffix}", at
    swiss = await organised(organiser, entrants, format="swiss", listed=False)
    for tournament in (knockout, swiss):
        await act(organiser, tournament, "start")
        for suffix in ("", "/wall"):
            await at.page.goto(f"/tournaments/{tournament}{suffix}")
            yield f"during a tournament{suffix}", at
        await act(organiser, tournament, "cancellation")

    club = await found_club(organiser)
    season = await opened_season(organiser, club)
    evening = await organised(organiser, club=club, on_boards=True, format="consolation")
    ids = await entered_by_name(organiser, evening, "\n".join(names))
    await at.page.goto(f"/tournaments/{evening}")
    yield "entering names", at
    await act(organiser, evening, "start", reason="")
    await at.page.reload()
    yield "entering scores", at
    await scored_in_order(organiser, evening, list(ids.values()))
    await eventually(lambda: points_in(organiser, season))
    for path in (f"/tournaments/{evening}/match?round=3&place=0", f"/seasons/{season}"):
        await at.page.goto(path)
        yield path.split("/")[1] + " on real boards", at


async def cube_and_coach(arrive, site, member):
    ayse, mehmet = await member("Ayşe"), await member("Mehmet")
    for seed in (181, 182):
        played = OfflineTable(BACKGAMMON, seed, [ayse.id, mehmet.id], FAR_AHEAD, length=7).play(turns=14)
        played.send(1, ResignMatch())
        ended = await store(site, played.revealed())
        await ayse.review(ended)
    async with match_between(ayse, mehmet, BACKGAMMON, length=7) as seats:
        await play_turn(seats)
        doubler, taker = by_turn(seats)
        table = doubler.table.id
        at = await arrive(f"/t/{table}", (ayse, mehmet)[doubler.seat])
        await expect(at["#double"]).to_be_visible()
        yield "roll or double", at
        await at.press("#double")
        at = await arrive(f"/t/{table}", (ayse, mehmet)[taker.seat])
        await expect(at["#take"]).to_be_visible()
        yield "doubled", at
        await at.press("#take")
        await expect(at[".die"].first).to_be_visible()
        yield "owning the cube", at
        await doubler.send(ResignMatch())
    which = await imported(ayse)
    at = await arrive("/help/backgammon", ayse)
    yield "help for the cube", at
    for name, path, ready in [
        ("the study room", "/tavla/study", "#imports li"),
        ("an error rate", f"/p/{ayse.id}", "#error-rate svg"),
        ("an imported replay", f"/tavla/imports/{which}#4", "#turns button"),
        ("an imported review", f"/tavla/imports/{which}/review", "#review"),
        ("the analysis board", "/tavla/analysis", ".results"),
        (
            "a cube analysis",
            "/tavla/analysis#XGID=-b----E-C---eE---c-e----B-:1:1:1:00:0:2:0:7:10",
            ".verdict",
        ),
        ("practice", "/tavla/practice", "#question"),
    ]:
        await at.page.goto(path)
        await expect(at[ready].first).to_be_visible()
        yield name, at
    while sources := await at.points("source"):
        await at.point(sources[0]).dispatch_event("click")
    await at.press("#answers button:visible >> nth=-1")
    await expect(at["#judged"]).to_be_visible()
    yield "a judged attempt", at


async def moderation(arrive, site, member):
    moderator = await appointed(site, await member("Hakem"))
    farmer, puppet = [await registered_from(site, "198.51.100.7", name) for name in ("Kurnaz", "Kukla")]
    honest, *others = [await member(name) for name in ("Abdurrahmangazi", "Elif", "Can")]
    now = wall_time()
    thrown = [result(players=[farmer.id, puppet.id], reason="resigned", turns=2, at=now) for _ in range(3)]
    await append(site, honest, [*thrown, result(players=[farmer.id, honest.id], at=now)])
    seed = next(SUFFIXES) + 190_000
    hand = OfflineTable(OKEY, seed, [farmer.id, puppet.id, *(each.id for each in others)], FAR_AHEAD).play()
    await rewards_of(honest, await store(site, hand.revealed()))
    async with Client(site.url, farmer.token) as rude, match_between(honest, rude) as seats:
        table = seats[0].table.id
        for _ in range(3):
            await play_turn(seats)
        await rude.say(table, "zar tutuyorsun sen")
    await honest.request(
        "POST", "/api/reports", {"player": farmer.id, "table": table, "reason": "Hakaret ediyor"}
    )

    at = await arrive("/moderation", moderator)
    yield "moderation", at
    await at.page.goto(f"/moderation/players/{farmer.id}")
    await at.press("#mute summary")
    await at["#mute [name=reason]"].fill("Masada hakaret")
    yield "a player's evidence", at
    await at.press("#mute .primary")
    await expect(at["#standing .urgent"]).to_be_visible()
    await at.page.goto(f"/moderation?q={site.url}/t/{table}")
    await expect(at["#entries"]).to_be_visible()
    yield "a timeline", at
    await at.page.goto("/moderation/performance?span=day&zone=UTC")
    await expect(at["#chooser input"]).to_be_visible()
    yield "performance", at
    at = await arrive("/privacy", farmer)
    await expect(at["#bell .unread"]).to_have_text("1")
    yield "privacy", at
    await at.press("#bell")
    await expect(at["#inbox"]).to_contain_text("Masada hakaret")
    await expect(at["#bell .unread"]).to_have_text("")
    yield "told of a decision", at
    invitation = await moderator.request("POST", "/api/moderation/invitations", {"label": "Yeni"})
    yield "invited", await arrive(f"/join/{invitation['id']}")


LEGS = (stranger, friends, afterwards, okey, yuzbir, community, tournaments, cube_and_coach, moderation)
