"""A club's secretary holds one evening on real boards and one online, and the season adds them up."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browsing import PHONE
from tests.support.community import found_club
from tests.support.tournaments import organised, won_by_resignations
from tests.support.waiting import eventually

BEST_FIRST = [
    "Ayşe Yılmaz", "Mehmet Kaya", "Zeynep Çelik", "Can Öztürk", "Elif Şahin", "Şükrü Doğan", "İlker Işık",
    "Gül Aydın", "Abdurrahman Büyükkayaoğlu", "Deniz Arslan", "Ömer Koç", "Hülya Kurt", "Veli Özdemir",
]  # fmt: skip
LATECOMER = "Geç Kalan"
MESSAGE = "Bu akşam gelenler:\n" + "\n".join(f"{n}. {name}" for n, name in enumerate(BEST_FIRST, 1))
BOARDS = "#open-boards form"


async def enter_score(at, form, upset=False):
    """The better player wins, unless there is an upset. Returns the names."""
    key = await form.get_attribute("data-body")
    names = await form.locator(".score span").all_inner_texts()
    first_wins = min(names, key=[*BEST_FIRST, LATECOMER].index) == names[0]
    for field, score in zip(
        await form.locator("input").all(), "53" if first_wins != upset else "35", strict=True
    ):
        await field.fill(score)
    await form.locator("button").tap()
    await expect(at[f"{BOARDS}[data-body='{key}']"]).to_have_count(0)
    return names


def pages_in(pdf):
    return re.findall(rb"/MediaBox \[0 0 (\d+)[.\d]* (\d+)", pdf)


@pytest.mark.timeout(300)
async def test_an_evening_on_boards_and_one_online_add_up_to_a_season(member, person):
    secretary, *members = [await member(name) for name in ("Sekreter", "Bir", "İki", "Üç", "Dört")]
    club = await found_club(secretary, members=members)
    desk = await person(f"/c/{club}", client=secretary)
    await desk.press("#new-season summary")
    await desk["#new-season [name=name]"].fill("Kış sezonu")
    await desk.press("#new-season .primary")
    await desk.page.wait_for_url(re.compile("/seasons/"))
    season = desk.page.url
    await desk.page.goto(f"/tournaments?club={club}")
    await desk["#organise [name=name]"].fill("Cuma gecesi")
    await desk.press("#organise [value=boards]")
    await desk.press("#organise .primary")

    await desk["#add-names textarea"].fill(f"{MESSAGE}\n14. ayşe yılmaz")
    await desk.press("#add-names button")
    await expect(desk["#add-names [role=alert]"]).to_contain_text("ayşe yılmaz: Bu adla iki oyuncu var")
    await expect(desk["#add-names textarea"]).to_have_value(re.compile("Veli Özdemir"))
    await desk["#add-names textarea"].fill(MESSAGE)
    await desk.press("#add-names button")
    await expect(desk[".roll bdi"]).to_have_text(BEST_FIRST)
    await expect(desk["#skipped"]).to_contain_text("Bu akşam gelenler:")
    desk.page.on("dialog", lambda question: question.accept())
    await desk.press("#make-draw button")
    await desk.press("#latecomer summary")
    await desk["#add-names textarea"].fill(LATECOMER)
    await desk.press("#add-names button")
    await expect(desk[BOARDS]).to_have_count(6)

    evening = desk.page.url
    await desk.press("#print")
    await expect(desk[".bracket"].first).to_contain_text(LATECOMER)
    assert pages_in(await desk.page.pdf(prefer_css_page_size=True)) == [(b"594", b"841")]

    phone = await person(evening, PHONE, secretary)
    first = phone[BOARDS].first
    for field in await first.locator("input").all():
        await field.fill("5")
    await first.locator("button").tap()
    await expect(first.locator("[role=alert]")).to_have_text("Maçın bir kazananı olmalı.")
    names = await enter_score(phone, first, upset=True)
    await phone["#round-1 a.match"].filter(has_text=names[0]).tap()
    await phone["#correct"].wait_for()
    await phone.page.wait_for_load_state()
    wrong = [await field.input_value() for field in await phone["#correct .score input"].all()]
    for field, score in zip(await phone["#correct .score input"].all(), reversed(wrong), strict=True):
        await field.fill(score)
    await phone["#correct [name=reason]"].fill("Ters yazılmış")
    await phone.press("#correct .primary")
    await expect(phone["#acts"]).to_contain_text("Ters yazılmış")
    while await phone[BOARDS].count():
        await enter_score(phone, phone[BOARDS].first)
    await expect(phone["#own-state"]).to_contain_text("Bu turnuva bitti")
    on_boards = await phone["#board > table tbody bdi"].all_inner_texts()
    assert (len(on_boards), on_boards[0]) == (5, BEST_FIRST[0])

    await desk.page.goto(f"{evening}/names")
    for name, account in zip(on_boards[:2], members, strict=False):
        row = desk["#named details"].filter(has_text=name)
        await row.locator("summary").click()
        await row.locator("[list=members]").fill(account.name)
        await row.locator(".primary").click()
        await expect(row.locator("summary")).to_contain_text(account.name)
    online = await won_by_resignations(secretary, await organised(secretary, members, club=club), members)

    by_hand = dict.fromkeys([*BEST_FIRST, LATECOMER], 2) | dict(zip(on_boards, (10, 7, 5, 5), strict=False))
    for name, account in zip(on_boards[:2], members, strict=False):
        by_hand[account.name] = by_hand.pop(name)
    for place, points in zip(online.standings, (10, 7, 5, 5), strict=True):
        name = next(each.name for each in members if each.id in online.sides[place.side])
        by_hand[name] = by_hand.get(name, 0) + points

    async def shows_both_evenings():
        await phone.page.goto(season)
        return await phone["#season-table thead a"].count() == 2

    await eventually(shows_both_evenings)
    shown = zip(
        await phone["#board tbody th"].all_inner_texts(), await phone[".seeds"].all_inner_texts(), strict=True
    )
    assert {name: int(points.rstrip("*")) for name, points in shown} == by_hand
