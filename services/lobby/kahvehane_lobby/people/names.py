"""What a player may be called, and when two names are the same."""

import re
import unicodedata

from kahvehane.api import MAX_NAME_LENGTH
from kahvehane.refusal import Refused
from kahvehane_lobby.text import is_printable, tidied

_TURKISH_CAPITALS = str.maketrans("İI", "iı")
_UNSEEN = re.compile("[\u034f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")  # marks that draw nothing
# Digits, Cyrillic and Greek that pass for the letters of the words below.
_LOOKALIKES = str.maketrans("0оοвβтτıl1іιаαсеεрρуѕмμ", "ooobbttiiiiiaaceeppysmm")
_BOTS = {word.translate(_LOOKALIKES) for word in ("bot", "bilgisayar", "computer")}
_BOTS |= {
    f"bot{level}".translate(_LOOKALIKES) for level in ("kolay", "orta", "zor", "easy", "medium", "hard")
}
_GUESTS = {"misafir", "mısafır", "guest"}
_ERASED = {"silinmiş oyuncu", "erased player"}
_MOST_ACCENTS = 3


def clean_name(typed: str) -> str:
    name = tidied(typed)
    if len(name) > MAX_NAME_LENGTH:
        raise Refused("name_too_long", f"a name has at most {MAX_NAME_LENGTH} characters")
    if not is_printable(name):
        raise Refused("name_unprintable", "a name cannot hold control or invisible characters")
    if "1" * (_MOST_ACCENTS + 1) in "".join(str(int(unicodedata.category(each) == "Mn")) for each in name):
        raise Refused("name_unprintable", f"a letter can have at most {_MOST_ACCENTS} accents")
    if not any(letter.isalnum() for letter in name):
        raise Refused("name_empty", "a name needs a letter or a digit")
    if _passes_for_a_bot(name) or key_of(name) in _ERASED:
        raise Refused("name_reserved", "a name cannot look like a computer's, or an erased player's")
    return name


def key_of(name: str) -> str:
    """The same for names that differ only in case, as Turkish has it, in spacing, or in encoding."""
    plain = unicodedata.normalize("NFKC", _UNSEEN.sub("", name))
    return " ".join(plain.translate(_TURKISH_CAPITALS).casefold().replace("i\u0307", "i").split())


def key_to_own(name: str) -> str:
    if (key := key_of(name)) in _GUESTS:
        raise Refused("name_reserved", "this is what the site calls a player with no name")
    return key


def name_taken() -> Refused:
    return Refused("name_taken", "a registered player has this name")


def _passes_for_a_bot(name: str) -> bool:
    bare = "".join(
        each for each in unicodedata.normalize("NFKD", key_of(name)) if not unicodedata.combining(each)
    )
    for spelling in (
        bare,
        re.sub(r"[\d\W]+$", "", bare),
    ):  # the 1 of "Bot1" is a number, and of "B1lgisayar" not
        words = re.findall(r"[^\W\d_]+", spelling.translate(_LOOKALIKES))
        if _BOTS & {*words, "".join(words)}:
            return True
    return False
