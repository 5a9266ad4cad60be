"""The skeleton of Unicode's TS 39, which is the same for texts that can be mistaken for each other."""

import unicodedata
from functools import cache

from confusable_homoglyphs.confusables import confusables_data

_DIRECTION_MARK = "\u200e"  # the library's data has one on each side of right-to-left text
# Unicode lists Ő and the Arabic teh marbuta as look-alikes of Ö and ö, which decomposing would hide.
_AS_DIAERESIS = str.maketrans({"\u030b": "\u0308", "\u0629": "o\u0308"})


def unicode_skeleton(text: str) -> str:
    """Decomposed, with each character replaced by its prototype."""
    replaced = unicodedata.normalize("NFD", text).translate(_prototypes())
    return unicodedata.normalize("NFD", replaced).translate(_AS_DIAERESIS)


@cache
def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways round. So a prototype is known by having the most twins."""

    def rank(text: str) -> tuple[int, int, str]:
        bare = text.strip(_DIRECTION_MARK)
        return -len(confusables_data[text]), -len(bare), bare

    prototypes = {}
    for text, twins in confusables_data.items():
        if len(character := text.strip(_DIRECTION_MARK)) == 1:
            prototype = min([text, *(twin["c"] for twin in twins)], key=rank)
            prototypes[ord(character)] = prototype.strip(_DIRECTION_MARK)
    return prototypes
