import pytest

from kahvehane_gateway.http.rendering import _templates

NEW_YEARS_EVE = 1_798_752_600_000  # 21:30 UTC on 31 December 2026


@pytest.mark.parametrize(("language", "words"), [("tr", "1 Oca Cum 00:30"), ("en", "Fri, Jan 1 00:30")])
def test_a_start_is_in_the_sites_time_zone_and_the_readers_word_order(language, words):
    assert _templates(language).filters["start"](NEW_YEARS_EVE, "Europe/Istanbul") == words
