"""CSV that a spreadsheet opens safely, with a double click."""

import asyncio
import csv
import io
from collections.abc import Iterable, Sequence

from kahvehane_gateway.http.context import RequestContext
from kahvehane_gateway.http.endpoints import Download
from kahvehane_gateway.http.languages import LANGUAGES
from kahvehane_gateway.http.rendering import template_exports

Row = Sequence[str | int]
SEPARATORS = {"comma": ",", "semicolon": ";"}
"""Excel expects a semicolon wherever the decimal mark is a comma, as in Turkey."""
_BEGIN_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


async def as_csv(context: RequestContext, name: str, header: Sequence[str], rows: Iterable[Row]) -> Download:
    delimiter = SEPARATORS[context.choice("separator", list(SEPARATORS))]
    titles = [csv_word(context, each) for each in header]
    return Download(f"{name}.csv", await asyncio.to_thread(_encoded, [titles, *rows], delimiter), "text/csv")


def csv_word(context: RequestContext, word: str) -> str:
    """In the query's `language`. Without one it stays as it is, for programs."""
    if language := context.choice("language", ["", *LANGUAGES]):
        return str(template_exports(language, "csv_words.html")["words"].get(word, word))
    return word


def _encoded(rows: Iterable[Row], delimiter: str) -> bytes:
    text = io.StringIO()
    # Every text is quoted, so that no reader splits a name at the other separator.
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel guesses the encoding wrongly


def _as_text(cell: str | int) -> str | int:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_BEGIN_A_FORMULA) else cell
