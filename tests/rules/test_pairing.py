from kahvehane_lobby.tables.pairing import Seeker, party_for


def party(me, *others, seats=2):
    return "".join(each.player for each in party_for(me, [me, *others], seats))


def test_the_nearest_rating_is_chosen():
    assert party(Seeker("a", 1500, 0, []), Seeker("b", 1590, 0, []), Seeker("c", 1480, 0, [])) == "ac"


def test_the_search_widens_with_the_wait():
    assert party(Seeker("a", 1500, 0, []), Seeker("b", 1800, 7, [])) == "a"
    assert party(Seeker("a", 1500, 0, []), Seeker("b", 1800, 8, [])) == "ab"


def test_no_two_at_a_table_have_blocked_one_another():
    others = (
        Seeker("b", 1500, 0, []),
        Seeker("c", 1500, 0, ["b"]),
        Seeker("d", 1500, 0, ["a"]),
        Seeker("e", 1500, 0, []),
    )

    assert party(Seeker("a", 1500, 0, []), *others, seats=4) == "abe"


def test_nobody_is_paired_with_one_who_has_not_asked_since_they_came():
    closed_the_tab = Seeker("b", 1500, waited=9, blocked=[], unseen=2)

    assert party(Seeker("a", 1500, 1, []), closed_the_tab) == "a"
    assert party(Seeker("a", 1500, 1, []), closed_the_tab._replace(unseen=0.5)) == "ab"
