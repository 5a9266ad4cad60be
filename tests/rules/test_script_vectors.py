from tests.support import node
from tests.support.okey import is_group
from tests.support.vectors import summary, vectors


def test_the_browsers_moves_match_every_vector():
    cases = vectors("tavla-plays")

    found = node.evaluate(
        """async (cases) => {
            const { plays } = await import("./tavla/rules.js");
            const results = (c) => plays([c.mover, c.opponent], c.dice).map((end) => end.position);
            return cases.map(results);
        }""",
        cases,
    )

    assert [summary(results) for results in found] == [(c["count"], c["sha256"]) for c in cases]


def test_the_browsers_derivation_matches_every_vector():
    for case in vectors("fairness"):
        derived = node.evaluate(
            """async ({ seed, table, contributions, rolls, hand }) => {
                const derive = await import("./fairness/derive.js");
                const { commitmentTo, luckOf, deriveRoll } = derive;
                const { deriveDeal } = await import("./okey/deal.js");
                const draw = await luckOf(seed, table, contributions);
                const commitment = await commitmentTo(seed);
                const rolling = rolls?.map((_, n) => deriveRoll(draw, n));
                if (rolling) return { commitment, rolls: await Promise.all(rolling) };
                return { commitment, ...(await deriveDeal(draw, hand)) };
            }""",
            case,
        )
        keys = ["rolls"] if "rolls" in case else ["first", "indicator", "racks", "pile"]
        assert derived == {key: case[key] for key in ("commitment", *keys)}


def test_the_browsers_sorting_is_exact_and_fits_the_rack_for_every_vector():
    cases = vectors("okey-hands")

    found = node.evaluate(
        """async (cases) => {
            const { inGroups, inPairs } = await import("./okey/solver.js");
            const { lessOne } = await import("./okey/sight.js");
            const rack = new (await import("./okey/rack.js")).Rack("vectors");
            const sorted = ({ indicator, tiles }) => [inGroups, inPairs].map((arrange) => {
                const groups = arrange(indicator, tiles);
                rack.layOut(groups, groups.flat().reduce(lessOne, tiles));
                return { groups, slots: rack.slots };
            });
            return cases.map(sorted);
        }""",
        cases,
    )

    for case, (runs, pairs) in zip(cases, found, strict=True):
        assert (sum(map(len, runs["groups"])), len(pairs["groups"])) == (
            case["max_grouped"],
            case["max_pairs"],
        )
        assert all(is_group(case["indicator"], group) for group in runs["groups"])
        for laid in (runs, pairs):
            assert sorted(filter(None, laid["slots"])) == sorted(case["tiles"])
            rows = [" ".join(tile or "-" for tile in laid["slots"][at : at + 12]) for at in (0, 12)]
            assert all(f"- {' '.join(group)} -" in f"- {' - '.join(rows)} -" for group in laid["groups"]), (
                case
            )
