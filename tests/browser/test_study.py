"""Bringing a match, trying its errors again, and the analysis board."""

import re

from playwright.async_api import expect

from tests.support.browsing import PHONE
from tests.support.mat import TWO_GAMES, imported

READ_ID = """async (text) => {
    const { fromGnubgId } = await import("/static/tavla/study/gnubg-id.js");
    const { fromXgid, toXgid } = await import("/static/tavla/study/xgid.js");
    const { asked } = await import("/static/tavla/study/situation.js");
    const situation = fromXgid(text) ?? fromGnubgId(text);
    return { xgid: toXgid(situation), for_mover: asked(situation) };
}"""
# GNU Backgammon 1.07 gave each id after `set xgid`, which may swap the players to put the mover below.
SAME_POSITIONS = [
    ("XGID=-b----E-C---eE---c-e----B-:0:0:1:52:0:0:0:7:10", "4HPwATDgc/ABMA:cInqAAAAAAAE"),
    ("XGID=aB-BBBB-----a-----bbcbb-aA:1:1:1:63:2:4:0:9:10", "2W4DAaDZNgAAAg:UQkvAUAAEAAE"),
    ("XGID=aB-BBBB-----a-----bbcbb-aA:2:-1:-1:00:3:1:0:11:10", "s20AAJTtNhAAAg:UglgATAACAAE"),
    ("XGID=--A--AC-----------bd----a-:0:0:-1:44:4:2:1:5:10", "ogMAQPAGAAAAAA:8AmyAEAAEAAE"),
]


def file_of(text, encoding):
    return {
        "name": "maç.mat",
        "mimeType": "text/plain",
        "buffer": text.replace("\n", "\r\n").encode(encoding),
    }


async def test_a_stranger_brings_a_match_and_practises_its_errors(person):
    at = await person("/tavla/study", PHONE, reduced_motion="reduce")
    await at["#match-file"].set_input_files(file_of(TWO_GAMES.replace("Mehmet", "<i>$&"), "cp1254"))
    await expect(at["#seat-0 h2"]).to_have_text("Ayşe Hanım", timeout=90_000)
    await expect(at["#seat-1 h2"]).to_have_text("<i>$&")
    await expect(at[".imported"]).to_contain_text("kanıtlamaz")

    await at.page.goto(at.page.url.partition("#")[0] + "#1")
    await at.page.reload()
    await at.press("#retry-link")
    await expect(at["#question"]).to_have_text("3-1 nasıl oynanır?")
    await at.tap(8)
    await at.tap(6)
    await at.press("#confirm")
    await expect(at["#judgement"]).to_contain_text("En iyi")
    await expect(at["#back-then"]).to_contain_text("8/5, 8/7")

    await at.page.go_back()
    await at.press("#seat-0 .action button")
    await at.press("#practice .primary")
    await at.press("#drop")
    await expect(at["#judgement"]).to_contain_text(re.compile("Ağır hata.*Kaybı"))


async def test_a_faulty_file_shows_its_line_and_offers_the_sound_games(person):
    at = await person("/tavla/study")
    await at["#match-text"].fill(TWO_GAMES.replace("8/5 8/7", "8/5 8/6"))
    await at.press("#bring")
    await expect(at["#import-fault"]).to_have_text("1. oyun, 7. satır: bu hamle kurallara uymuyor.")
    await expect(at["#faulty-line"]).to_contain_text("8/5 8/6")

    await at["#match-file"].set_input_files(file_of(TWO_GAMES.replace("8/5 8/7", "8/5 8/4"), "utf-16"))
    await expect(at["#faulty-line"]).to_contain_text("8/5 8/4")

    await at.press("#sound-games")

    await expect(at[".imported"]).to_contain_text("alınmayan oyunlar: 1", timeout=90_000)
    await at.press("#replay-link")
    await expect(at["#turns button"]).to_have_count(4)
    await at.press("#turns button >> nth=2")
    await at.press("#review-link")
    await expect(at["#played"]).to_have_text("Kabul")
    await at.press("#replay-link")
    await expect(at["#now"]).to_contain_text("kabul etti")


async def test_an_imports_link_works_only_once_it_is_shared(players, person):
    path = f"/tavla/imports/{await imported(players[0])}"
    owner, stranger = await person(path, client=players[0]), await person(path)
    await expect(stranger[".refusal"]).to_be_visible()

    async with owner.page.expect_response(lambda response: response.request.method == "PUT"):
        await owner.press("[name=shared]")

    await stranger.page.reload()
    await expect(stranger["#turns"]).to_contain_text("pas dedi")
    await expect(stranger["[name=shared]"]).to_have_count(0)

    await owner.page.context.clear_cookies()
    await owner.press("[name=shared]")
    await expect(owner[".imported [role=alert]"]).to_contain_text("kaydedilmedi")
    await expect(owner["[name=shared]"]).to_be_checked()


async def test_a_position_is_set_up_by_taps_and_its_link_opens_the_same(person):
    at = await person("/tavla/analysis", PHONE, reduced_motion="reduce")
    await expect(at[".results button"].first).to_have_text(re.compile("8/5, 6/5|6/5, 8/5"))
    await at.press("#clear")
    await expect(at["#results"]).to_contain_text("en az bir pulu")
    for tool, points in (("0", (5, 2)), ("1", (24,))):
        await at.press(f"[name=tool][value='{tool}']")
        for point in points:
            await at.point(point).tap()
    await at["[name=dice]"].select_option("")
    await at["[name=ruleset]"].select_option("backgammon")

    await expect(at["#results .verdict"]).to_have_text("Katla, kabul")
    await expect(at.page).to_have_url(re.compile("XGID=--A--A-{18}a-:0:0:1:00:0:0:0:0:10$"))
    other = await person(at.page.url)
    await expect(other["#results .verdict"]).to_have_text("Katla, kabul")
    assert await other.position() == await at.position()


async def test_a_gnubg_id_and_an_xgid_of_one_position_read_alike(person):
    at = await person("/tavla/analysis")
    for xgid, gnubg_id in SAME_POSITIONS:
        from_xg, from_gnubg = [await at.page.evaluate(READ_ID, each) for each in (xgid, gnubg_id)]
        assert from_xg["xgid"] == xgid
        assert from_gnubg["for_mover"] == from_xg["for_mover"]

    for text, why in [("merhaba", "ne bir XGID"), ("XGID=-PP" + "-" * 23 + ":0:0:1:00:0:0:0:0:10", "15'ten")]:
        await at["#position-id"].fill(text)
        await at.page.keyboard.press("Enter")
        await expect(at["#id-fault"]).to_contain_text(why)


async def test_a_link_keeps_its_jacoby_rule_and_one_that_is_cut_short_says_so_on_the_screen(person):
    link = "/tavla/analysis#XGID=bBBBBBBA-------B---cdbbb--:0:0:1:00:0:0:1:0:10"
    at = await person(link[:-9], PHONE)
    await expect(at["#id-fault"]).to_be_in_viewport(ratio=1)
    await expect(at["#results"]).to_contain_text("okunamadı")

    await at.page.goto(link)

    await expect(at["#results .verdict"]).to_have_text("Katla, pas")
    await expect(at["[name=jacoby]"]).to_be_checked()
