"""What takes days or dozens of matches to meet by hand, from the results stream to the API."""

from tests.support.results import DAY, append, at, result


async def test_the_daily_limit_and_the_board_both_turn_at_midnight_in_istanbul(site, members):
    players = [each.id for each in members]
    sunday = [result(players=players, at=at("2019-03-10T23:59:59+03:00")) for _ in range(6)]
    monday = result(players=players, at=at("2019-03-11T00:00:00+03:00"))

    rewards = await append(site, members[0], [*sunday, monday])

    assert [each.why for each in rewards] == [None] * 5 + ["daily_limit", None]
    boards = [await members[0].request("GET", f"/api/boards/tavla?week=2019-03-{day}") for day in (10, 11)]
    assert [(each["week"], each["mine"]["cekirdek"]) for each in boards] == [
        ("2019-03-04", 50),
        ("2019-03-11", 10),
    ]


async def test_k_falls_to_20_after_twenty_matches(site, guest):
    veteran = await guest()
    rivals = [(await guest()).id for _ in range(21)]
    results = [result(players=[veteran.id, rival], at=DAY * n) for n, rival in enumerate(rivals)]

    rewards = await append(site, veteran, results)

    for number, k in [(20, 40), (21, 20)]:
        own, newcomer = rewards[number - 1].shares
        surprise = 1 - 1 / (1 + 10 ** ((1500 - (own.rating - own.change)) / 400))
        assert (own.change, newcomer.change) == (round(k * surprise), -round(40 * surprise))


async def test_okey_is_rated_as_three_pairs_at_a_third_each(site, guest):
    people = [await guest() for _ in range(4)]
    players = [each.id for each in people]

    first, second = await append(
        site, people[0], [result((1, 2, 2, 4), players), result((4, 3, 2, 1), players)]
    )

    assert [share.rating for share in first.shares] == [1520, 1500, 1500, 1480]
    assert [share.change for share in second.shares] == [-22, -7, 7, 22]
    profile = await people[0].request("GET", f"/api/players/{players[0]}/profile")
    assert {each["game"]: each["standing"]["rating"] for each in profile["careers"]} == {
        "okey": 1498,
        "tavla": 1500,
        "yuzbir": 1500,
        "backgammon": 1500,
    }
