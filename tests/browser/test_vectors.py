import json

from tests.support.vectors import summary, vectors


async def test_the_browsers_moves_match_every_vector(person):
    cases = vectors("tavla-plays")

    found = await (await person("/help")).page.evaluate(
        """async (cases) => {
            const { plays } = await import("/static/tavla/rules.js");
            const results = (c) => plays([c.mover, c.opponent], c.dice).map((end) => end.position);
            return JSON.stringify(JSON.parse(cases).map(results));
        }""",
        json.dumps(cases),
    )

    assert [summary(results) for results in json.loads(found)] == [(c["count"], c["sha256"]) for c in cases]


async def test_the_browsers_derivation_matches_every_vector(person):
    page = (await person("/help")).page

    for case in vectors("fairness"):
        derived = await page.evaluate(
            """async ({ seed, table, contributions, rolls, hand }) => {
                const { commitmentTo, luckOf, deriveRoll } = await import("/static/fairness/derive.js");
                const draw = await luckOf(seed, table, contributions);
                const commitment = await commitmentTo(seed);
                const rolling = rolls?.map((_, n) => deriveRoll(draw, n));
                if (rolling) return { commitment, rolls: await Promise.all(rolling) };
                const suit = (colour) => Array.from({ length: 26 }, (_, n) => colour + (1 + (n >> 1)));
                const shuffled = [...[..."rkby"].flatMap(suit), "f", "f"];
                const swaps = await draw(`deal:${hand}`, Array.from({ length: 105 }, (_, n) => 106 - n));
                swaps.forEach((j, n) => (shuffled[j] = shuffled.splice(105 - n, 1, shuffled[j])[0]));
                return { commitment, shuffled };
            }""",
            case,
        )
        assert derived == {
            key: case[key] for key in ("commitment", "rolls" if "rolls" in case else "shuffled")
        }
