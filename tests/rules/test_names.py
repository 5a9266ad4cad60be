import pytest

from kahvehane.contracts.text import clean_text
from kahvehane_lobby.accounts.names import clean_name, key_of, key_to_own, new_name, skeleton_of
from tests.support.pure_table import refused


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("İsmail", "ismail"),
        ("IŞIK", "ışık"),
        ("I\u0307smail", "İSMAİL"),
        ("İsmail".lower(), "ismail"),
        ("Gu\u0308l  Ays\u0327e ", "gül\u00a0ayşe"),
        ("Ａｌｉ", "Ali\ufe0f"),
    ],
)
def test_these_are_one_name(one, other):
    assert key_of(clean_name(one)) == key_of(clean_name(other))


@pytest.mark.parametrize(
    ("one", "other"), [("Sıla", "Sila"), ("Ilgın", "İlgin"), ("Ali", "AIi"), ("Cem", "Сеm"), ("Ece", "Есе")]
)
def test_these_look_alike(one, other):
    assert skeleton_of(one) == skeleton_of(other)


@pytest.mark.parametrize(("one", "other"), [("Gül", "Gul"), ("Şan", "San"), ("Ali 1", "Ali 2")])
def test_these_are_two_names(one, other):
    assert skeleton_of(one) != skeleton_of(other)


def test_a_word_keeps_to_one_script_where_it_could_deceive():
    for name in ("Аyşe", "Νikos"):
        with refused("name_confusable"):
            new_name(name)
    for name in ("Иван Yılmaz", "Νίκος", "山田たろう", "علي 34"):
        assert new_name(name) == name


@pytest.mark.parametrize(
    "line",
    [
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "می\u200cخواهم",
        "\u200fשלום",
        "สวัสดี\u200bครับ",
        "1\ufe0f\u20e3 \uf8ff",
    ],
    ids=["Scotland", "Persian", "Hebrew", "Thai", "keycap and Apple's mark"],
)
def test_what_a_keyboard_writes_arrives_whole(line):
    assert clean_text(line) == line


@pytest.mark.parametrize(
    "name",
    [
        "Bilgisayar 2",
        "BILGISAYAR",
        "bilgisayar2",
        "Bot · zor",
        "B0T",
        "Bot1",
        "B o t",
        "Вот",
        "Computer (hard)",
        "Bilğisayar",
        "Ali bot",
        "BotOrta",
        "Silinmiş oyuncu",
    ],
)
def test_no_name_passes_for_a_bots(name):
    with refused("name_reserved"):
        new_name(name)


@pytest.mark.parametrize("name", ["Botan", "Talbot", "Bilge", "Çağrı Öztürk", "Işıl 34"])
def test_ordinary_names_pass(name):
    assert new_name(name) == name


def test_nobody_can_own_the_name_that_guests_share():
    with refused("name_reserved"):
        key_to_own("MİSAFİR")


def test_a_line_keeps_its_emoji_and_markup_but_cannot_turn_the_page_around():
    assert clean_text(" <b>selam</b>\n👩\u200d🦰 ") == "<b>selam</b> 👩\u200d🦰"
    for line, code in [
        ("a\u202eb", "text_unprintable"),
        ("\u200d ", "text_empty"),
        ("a" * 201, "text_too_long"),
    ]:
        with refused(code):
            clean_text(line)


@pytest.mark.parametrize("name", ["Cem\u2800", "C" + "\u0301\u0302" * 4])
def test_a_name_has_no_blank_letters_and_no_tower_of_accents(name):
    with refused("name_unprintable"):
        clean_name(name)
