import re

import pytest

from kahvehane_gateway.extract import DOMAINS, in_use
from kahvehane_gateway.languages import catalogue


def blanks(text):
    return set(re.findall(r"\{\w+\}|%\(\w+\)", text))


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_text_has_its_turkish_with_the_same_blanks(domain):
    turkish = {message.id: message for message in catalogue("tr", domain) if message.id}

    assert turkish.keys() == {message.id for message in in_use(domain) if message.id}, "run: make catalogues"
    for message in turkish.values():
        english, forms = (
            (message.id[1], message.string) if message.pluralizable else (message.id, [message.string])
        )
        assert all(form and blanks(form) == blanks(english) for form in forms), english
