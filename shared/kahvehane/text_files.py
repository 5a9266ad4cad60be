"""Text files as people save them."""

from math import inf

_ENCODINGS = ["utf_8", "utf_16", "cp1254"]  # what editors on Turkish computers save


def decode_text(data: bytes, *other_encodings: str) -> str:
    """Without any byte order mark. Bytes that are no text give an empty string."""
    from charset_normalizer import from_bytes  # most processes read no such file

    encodings = [*_ENCODINGS, *other_encodings]
    # A text's looks must not count: by them, a short password in UTF-8 can pass for Windows-1254.
    return str(from_bytes(data, cp_isolation=encodings, threshold=inf, steps=1, chunk_size=1).best() or "")
