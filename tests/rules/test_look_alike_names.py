"""Names that pass for each other by Unicode's list of confusables, and Turkish names that do not."""

import unicodedata
from itertools import combinations, product

import pytest
from confusable_homoglyphs.confusables import confusables_data

from kahvehane_lobby.accounts.names import clean_name, key_to_own, new_name, skeleton_of
from tests.support.pure_table import refused

SMALL = "abcçdefgğhıijklmnoöprsştuüvyzâîû"
CAPITALS = "ABCÇDEFGĞHIİJKLMNOÖPRSŞTUÜVYZÂÎÛ"


def twins_of(text):
    """With itself. The list leads from each look-alike to one prototype, and from that to all the others."""
    found = {text}
    for _ in range(2):
        found |= {twin["c"] for each in found for twin in confusables_data.get(each, ())}
    return {each.strip("\u200e") for each in found}


@pytest.mark.parametrize(
    ("honest", "forged"),
    [
        ("Ayşe", "Ay\u0219e"),
        ("ŞULE", "\u0218ule"),
        ("Doğan", "Do\u01e7an"),
        ("Çetin", "\u04aaetin"),
        ("Çetin", "C\u0326etin"),
        ("Özge", "\u04e6zge"),
        ("Özge", "\u0150zge"),
        ("Gül", "G\u0171l"),
        ("İpek", "\u0406\u0307pek"),
        ("Ece", "\u0395\u03f2\u0435"),
        ("Emre", "Ernre"),
        ("Ali", "A|i"),
        ("Ayşe'nin", "Ayşe\u2019nin"),
    ],
)
def test_these_look_alike(honest, forged):
    assert skeleton_of(honest) == skeleton_of(forged)


@pytest.mark.parametrize(("small", "capital"), list(zip(SMALL, CAPITALS, strict=True)))
def test_a_turkish_letter_is_the_same_in_either_case_and_however_it_is_imitated(small, capital):
    imitations = twins_of(small) | twins_of(capital)
    for letter in (small, capital):
        imitations |= set(map("".join, product(*map(twins_of, unicodedata.normalize("NFD", letter)))))

    assert {each for each in imitations if skeleton_of(each) != skeleton_of(small)} == set()


def test_the_only_turkish_letters_that_pass_for_each_other_are_the_three_strokes():
    alike = [a + b for a, b in combinations(SMALL, 2) if skeleton_of(a) == skeleton_of(b)]

    assert alike == ["ıi", "ıl", "il"]


@pytest.mark.parametrize(
    ("one", "other"), [("Can", "Çan"), ("Gul", "Gül"), ("Doğan", "Dogan"), ("Ozan", "Özan")]
)
def test_these_are_two_names(one, other):
    assert skeleton_of(one) != skeleton_of(other)


def test_a_name_of_turkish_letters_and_digits_has_the_skeleton_that_is_stored_for_it():
    """The lobby's migration 008 leaves these as they are."""
    stored = "abcçdefgğhiijkimnoöprsştuüvyzâîûqwx oi23456789"

    assert skeleton_of(f"{SMALL}qwx 0123456789") == skeleton_of(f"{CAPITALS}QWX 0123456789") == stored


@pytest.mark.parametrize("name", ["\u04aaetin", "\u04e6zge", "G\u04e7khan", "Ha\u043aan"])
def test_a_word_cannot_borrow_an_accented_or_small_capital_letter_from_another_script(name):
    with refused("name_confusable"):
        new_name(name)


@pytest.mark.parametrize(
    "name",
    [
        "Silinmi\u0219 oyuncu",
        "Silinrniş oyuncu",
        "Cornputer",
        "Bi|gisayar 2",
        "\ua4d0\ua4f3\ua4d4",
        "Bot z\u0585r",
    ],
)
def test_a_look_alike_of_a_reserved_name_cannot_be_taken_and_whoever_has_it_still_signs_in(name):
    with refused("name_reserved"):
        new_name(name)
    assert clean_name(name) == name


@pytest.mark.parametrize("name", ["rnisafir", "Misa\u017fir", "Gue\u0455t"])
def test_nobody_can_own_a_look_alike_of_the_name_that_guests_share(name):
    with refused("name_reserved"):
        key_to_own(name)


def test_a_skeleton_is_its_own_skeleton():
    """The lobby renews stored ones by taking their skeleton."""
    skeletons = {skeleton_of(each) for each in [*confusables_data, *map(chr, range(0x3000))]}

    assert {each for each in skeletons if skeleton_of(each) != each} == set()
