"""What a player may be called."""

import unicodedata

from kahvehane.api import MAX_NAME_LENGTH
from kahvehane.refusal import Refused

# Controls, invisible formatting (which can reverse the text around a name), surrogates and private use.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co"}
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"  # Hangul fillers count as letters, and show nothing


def clean_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > MAX_NAME_LENGTH:
        raise Refused("name_too_long", f"a name has at most {MAX_NAME_LENGTH} characters")
    if any(unicodedata.category(letter) in _UNPRINTABLE or letter in _BLANK_LETTERS for letter in name):
        raise Refused("name_unprintable", "a name cannot hold control or invisible characters")
    if not any(letter.isalnum() for letter in name):
        raise Refused("name_empty", "a name needs a letter or a digit")
    return name
