"""What a player may be called, and when two names are the same."""

import re
import string
import unicodedata

from confusable_homoglyphs import categories

from kahvehane.contracts import MAX_NAME_LENGTH
from kahvehane.contracts.accounts import NAME_CONFUSABLE
from kahvehane.contracts.text import (
    NAME_EMPTY,
    NAME_RESERVED,
    NAME_TOO_LONG,
    NAME_UNPRINTABLE,
    is_printable,
    tidied,
)
from kahvehane_lobby.accounts.confusables import unicode_skeleton

PLAIN_NAME = "translate(name_key, 'çğıöşüâîû', 'cgiosuaiu') COLLATE \"C\""
"""A player's `search_key_of`, in SQL."""

_TURKISH_CAPITALS = str.maketrans("İI", "iı")
_WITHOUT_TURKISH = str.maketrans("çğıöşüâîû", "cgiosuaiu")
_STROKE = re.compile("[il]\u0307*")
_UNSEEN = re.compile("[\u034f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")  # marks that draw nothing
# Digits, Cyrillic and Greek that pass for the letters of the words below, some only as small capitals.
_LOOKALIKES = str.maketrans("0оοвβтτıl1іιаαсеεрρуѕмμ", "ooobbttiiiiiaaceeppysmm")
_BOTS = {word.translate(_LOOKALIKES) for word in ("bot", "bilgisayar", "computer")}
_BOTS |= {
    f"bot{level}".translate(_LOOKALIKES) for level in ("kolay", "orta", "zor", "easy", "medium", "hard")
}
_GUESTS = ("misafir", "guest")
_ERASED = ("silinmiş oyuncu", "erased player")
_MOST_ACCENTS = 3


def clean_name(typed: str) -> str:
    name = tidied(typed)
    if len(name) > MAX_NAME_LENGTH:
        raise NAME_TOO_LONG(f"a name has at most {MAX_NAME_LENGTH} characters")
    if not is_printable(name):
        raise NAME_UNPRINTABLE()
    if "1" * (_MOST_ACCENTS + 1) in "".join(str(int(unicodedata.category(each) == "Mn")) for each in name):
        raise NAME_UNPRINTABLE(f"a letter can have at most {_MOST_ACCENTS} accents")
    if not any(letter.isalnum() for letter in name):
        raise NAME_EMPTY()
    return name


def key_of(name: str) -> str:
    """The same for names that differ only in case, as Turkish has it, in spacing, or in encoding."""
    plain = unicodedata.normalize("NFKC", _UNSEEN.sub("", name))
    return " ".join(plain.translate(_TURKISH_CAPITALS).casefold().replace("i\u0307", "i").split())


def search_key_of(text: str) -> str:
    """The same with or without Turkish letters. The index players_by_plain_name must agree."""
    return key_of(text.replace("\0", "")).translate(_WITHOUT_TURKISH)


def skeleton_of(name: str) -> str:
    """The same for names that look alike too: I, ı, İ, i, l and 1 are one letter, as are a and а, or ş and ș.

    Skeletons are stored, so a change here needs a migration.
    """
    # Before the case is folded too, since a capital may pass for another letter than its small one does.
    skeleton = unicode_skeleton(_UNSEEN.sub("", name))
    for _ in range(2):  # a prototype may be a capital
        skeleton = unicode_skeleton(unicodedata.normalize("NFKD", skeleton)).casefold()
    # Unicode's prototypes of m and of a cedilla are rn and a comma below. Turkish names stay as they are.
    skeleton = _STROKE.sub("i", unicode_skeleton(skeleton)).replace("rn", "m").replace("\u0326", "\u0327")
    return " ".join(unicodedata.normalize("NFC", skeleton).split())


def new_name(typed: str) -> str:
    """As `clean_name`, for a name that is to be taken. An older name still signs in."""
    name = clean_name(typed)
    if _passes_for_a_bot(name) or skeleton_of(name) in map(skeleton_of, _ERASED):
        raise NAME_RESERVED("a name cannot look like a computer's, or an erased player's")
    for word in name.split():
        if any(map(_is_latin, word)) and any(map(_passes_for_latin, word)):
            raise NAME_CONFUSABLE()
    return name


def key_to_own(name: str) -> str:
    if skeleton_of(name) in map(skeleton_of, _GUESTS):
        raise NAME_RESERVED("this is what the site calls a player with no name")
    return key_of(name)


def _is_latin(letter: str) -> bool:
    return bool(categories.alias(letter) == "LATIN")


def _passes_for_latin(letter: str) -> bool:
    twin = unicode_skeleton(letter)[0]
    return letter.isalpha() and not _is_latin(letter) and (_is_latin(twin) or twin in string.digits)


def _passes_for_a_bot(name: str) -> bool:
    # The 1 of "Bot1" is a number, and of "B1lgisayar" not.
    numberless = re.sub(r"(?<![\d\W])[\d\W]+$", "", name)
    for spelling in (key_of(name), key_of(numberless), skeleton_of(name), skeleton_of(numberless)):
        letters = (
            each for each in unicodedata.normalize("NFKD", spelling) if not unicodedata.combining(each)
        )
        words = re.findall(r"[^\W\d_]+", "".join(letters).translate(_LOOKALIKES))
        if _BOTS & {*words, "".join(words)}:
            return True
    return False
