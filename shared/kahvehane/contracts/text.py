"""Tidying what people type. It is kept as text, and escaped wherever it is shown."""

import unicodedata

from kahvehane.contracts import MAX_TEXT_LENGTH
from kahvehane.messaging.refusals import RefusalKind

# Controls, invisible formatting, surrogates and private use.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co"}
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"  # Hangul fillers and the Braille blank show nothing
_REORDERING = "\u202a\u202b\u202c\u202d\u202e"  # these reverse the text around them

NAME_EMPTY = RefusalKind("name_empty", 400, "a name needs a letter or a digit")
NAME_TOO_LONG = RefusalKind("name_too_long", 400, "this name is too long")
NAME_UNPRINTABLE = RefusalKind("name_unprintable", 400, "a name cannot hold control or invisible characters")
NAME_RESERVED = RefusalKind("name_reserved", 400, "a moderator has taken this name away")
TEXT_EMPTY = RefusalKind("text_empty", 400, "the line is empty")
TEXT_TOO_LONG = RefusalKind("text_too_long", 400, f"a line has at most {MAX_TEXT_LENGTH} characters")
TEXT_UNPRINTABLE = RefusalKind("text_unprintable", 400, "a line cannot hold control characters")


def tidied(typed: str) -> str:
    return " ".join(unicodedata.normalize("NFC", typed).split())


def is_printable(text: str) -> bool:
    return not any(unicodedata.category(each) in _UNPRINTABLE or each in _BLANK_LETTERS for each in text)


def clean_text(typed: str, longest: int = MAX_TEXT_LENGTH) -> str:
    """Unlike a name, a line may hold invisible characters: flags, families, Persian and Thai need them."""
    text = tidied(typed)
    if len(text) > longest:
        raise TEXT_TOO_LONG(f"this text has at most {longest} characters")
    if any(unicodedata.category(each) in ("Cc", "Cs") or each in _REORDERING for each in text):
        raise TEXT_UNPRINTABLE()
    if all(each in f" {_BLANK_LETTERS}" or unicodedata.category(each) == "Cf" for each in text):
        raise TEXT_EMPTY()
    return text


def clean_lines(typed: str, longest: int) -> str:
    """As `clean_text`, but it keeps the breaks between lines."""
    clean_text(typed, longest)
    return "\n".join(filter(None, map(tidied, typed.splitlines())))


def clean_title(typed: str, longest: int) -> str:
    """The name of a club or a tournament."""
    title = tidied(typed)
    if len(title) > longest:
        raise NAME_TOO_LONG(f"this name has at most {longest} characters")
    if not is_printable(title):
        raise NAME_UNPRINTABLE()
    if not any(letter.isalnum() for letter in title):
        raise NAME_EMPTY()
    return title


def escaped(text: str) -> str:
    """As printable ASCII, with a backslash escape for every other character."""
    return text.encode("unicode_escape").decode()
