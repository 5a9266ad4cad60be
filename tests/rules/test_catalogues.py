import re

import pytest

from kahvehane_gateway.extract import DOMAINS, in_use
from kahvehane_gateway.http.languages import catalogue
from kahvehane_gateway.http.web_folders import package_folders


def blanks(text):
    return set(re.findall(r"\{\w+\}|%\(\w+\)", text))


@pytest.mark.parametrize("folder", package_folders(), ids=lambda folder: folder.parent.name)
@pytest.mark.parametrize("domain", DOMAINS)
def test_every_text_has_its_turkish_with_the_same_blanks(folder, domain):
    turkish = {message.id: message for message in catalogue(folder, "tr", domain) if message.id}

    assert turkish.keys() == {message.id for message in in_use(folder, domain) if message.id}, (
        "run: make catalogues"
    )
    for message in turkish.values():
        english, forms = (
            (message.id[1], message.string) if message.pluralizable else (message.id, [message.string])
        )
        assert all(form and blanks(form) == blanks(english) for form in forms), english


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_text_that_several_packages_use_has_one_translation(domain):
    turkish = {}
    for folder in package_folders():
        for message in catalogue(folder, "tr", domain):
            assert not message.id or turkish.setdefault(message.id, message.string) == message.string
