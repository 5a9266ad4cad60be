"""The browser's verifier against the forgeries that the command refuses, and as a saved file."""

import json

from playwright.async_api import expect

from kahvehane_audit import verify
from tests.support.forgeries import (
    CUBE_RECORD,
    FORGERIES,
    KEYS,
    OKEY_RECORD,
    TAVLA_RECORD,
    YUZBIR_RECORD,
    a_die,
)

FAULT = """async (text) => {
    const { verify } = await import("/static/fairness/verify.js");
    const games = ["tavla", "backgammon", "okey", "yuzbir"];
    await Promise.all(games.map((game) => import(`/static/${game}/verifier.js`)));
    const [record, keys] = JSON.parse(text);
    const { fault } = verify(record, null, keys);
    return fault && `${fault.kind} ${fault.n ?? ""}`;
}"""


async def test_both_verifiers_refuse_every_forgery_and_the_browser_most_even_if_the_site_signs_them(person):
    page = (await person("/help")).page

    async def fault(record, keys=KEYS):
        return await page.evaluate(FAULT, json.dumps([record, keys]))

    for forgery in FORGERIES:
        name = forgery.alter.__name__
        assert verify(json.dumps(forgery.record()).encode(), KEYS).fault, name
        assert str(await fault(forgery.record())).startswith(forgery.kind or "signature"), name
        if forgery.kind:
            assert str(await fault(forgery.signed_by_the_site())).startswith(forgery.kind), name
    for record in (TAVLA_RECORD, CUBE_RECORD, OKEY_RECORD, YUZBIR_RECORD):
        assert await fault(record) is None
        assert await fault(record, keys=["0" * 64]) == "key "
        assert await fault({key: value for key, value in record.items() if key != "signature"}) == "unsigned "


async def test_the_saved_file_lists_its_checks_and_keeps_no_old_verdict(person, tmp_path):
    at = await person("/help", {"viewport": {"width": 320, "height": 568}})
    (tmp_path / "verifier.html").write_bytes(await (await at.page.request.get("/verifier.html")).body())
    (tmp_path / "keys.json").write_text(json.dumps({"keys": KEYS}))
    record = json.loads(json.dumps(TAVLA_RECORD))
    await at.page.goto((tmp_path / "verifier.html").as_uri())

    async def choose():
        (tmp_path / "match.json").write_text(json.dumps(record))
        async with at.page.expect_file_chooser() as chooser:
            await at.press("#record")
        await expect(at[".verdict"]).to_have_count(0)
        await (await chooser.value).set_files(tmp_path / "match.json")

    await choose()
    await expect(at[".verdict"]).to_contain_text("sitenin olmayan bir anahtarla")
    await at["#keys"].set_input_files(tmp_path / "keys.json")
    await expect(at[".verdict"]).to_have_attribute("data-verdict", "yes")
    await expect(at[".checked li"]).to_have_count(4)
    await expect(at[".unchecked"]).to_contain_text("Saatler")
    rolls = await at[".rolls b"].all_inner_texts()
    assert rolls == [f"{max(dice)}-{min(dice)}" for dice in record["fairness"]["rolls"]]
    assert set(await at[".rolls bdi"].all_inner_texts()) == {"Beyaz", "Siyah"}
    assert await at.page.evaluate("document.documentElement.scrollWidth") == 320

    a_die(record)
    await choose()
    await expect(at[".verdict"]).to_contain_text("Hayır: 5. hamlenin zarı")
    await at["#record"].set_input_files([])
    await expect(at[".verdict"]).to_have_count(0)
