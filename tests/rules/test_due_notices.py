"""Who is told what, as a table or a tournament stands."""

import pytest
from msgspec.structs import replace

from kahvehane.contracts.inbox import notice_kinds
from kahvehane.table.events import Outcome
from kahvehane.tournament import decide
from kahvehane.tournament.events import CheckInOpened
from kahvehane_gateway.features.inbox.wording import words_by_kind
from kahvehane_notify import table_notices
from kahvehane_okey.rules import OKEY
from kahvehane_tournaments.due_notices import due_notices
from tests.support.pure_table import PureTable
from tests.support.pure_tournament import FORMATS, PureTournament


def told(tournament):
    notices = list(due_notices(tournament.state))
    assert all(each.case in words_by_kind("tr")[each.kind]["says"] for each in notices)
    return {each.player: f"{each.kind} {each.case}".strip() for each in notices}


def test_a_partner_is_not_named_as_an_opponent():
    table = PureTable(OKEY, partners=True).begin().table
    ended = replace(table, phase="ended", outcome=Outcome("played", ranks=(1, 2, 1, 2), scores=(1, 0, 1, 0)))

    first, second, *_ = table_notices.due_notices(ended)

    assert (first.case, first.partner, first.others) == (
        "won_with_partner",
        "player 2",
        ["player 1", "player 3"],
    )
    assert (second.case, second.partner) == ("lost_with_partner", "player 3")


def test_whoever_does_not_check_in_is_called_and_then_told_why_they_are_out():
    tournament = PureTournament(5)
    tournament.commit([CheckInOpened(deadline=1)])
    for player in "0123":
        tournament.do(decide.check_in, player)
    assert told(tournament) == {"4": "check_in"}

    assert told(tournament.start()) == {"4": "left_out absent"}


def test_an_entrant_whose_partner_never_entered_is_told_so():
    tournament = PureTournament(5, **FORMATS["pairs"])
    assert told(tournament) == {"5": "partner"}

    assert told(tournament.start()) == {"4": "left_out no_partner"}


def test_when_too_few_come_the_organiser_is_told_too():
    tournament = PureTournament(2).do(decide.remove, "1", "").start()

    assert told(tournament) == {
        "0": "cancelled too_few",
        "1": "left_out removed",
        "organiser": "cancelled too_few",
    }


@pytest.mark.parametrize("language", ["tr", "en"])
def test_every_kind_has_the_words_that_it_needs(language):
    for name, kind in notice_kinds().items():
        words = words_by_kind(language)[name]
        assert ("setting" in words, "answer" in words) == (kind.is_optional, kind.is_urgent), name
        for sentence in words["says"].values():
            assert "{" not in sentence.format(name="", partner="", title="")
