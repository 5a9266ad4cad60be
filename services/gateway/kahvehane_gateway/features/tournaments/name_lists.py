"""Reading the names in a list that was copied from a message or a spreadsheet.

What cannot be a name is left out: numbers, headings, phone numbers and addresses. A line that could be read
in two ways is refused, and any other line with words that gave no name is reported.
"""

import csv
import re
import unicodedata
from typing import NamedTuple

from kahvehane.contracts.real_boards import UNCLEAR_LIST
from kahvehane.contracts.text import NAME_EMPTY, tidied
from kahvehane.refusal import Refused

_SENDER = re.compile(r"^\[[\d\s:./,APM]{5,30}\] [^:]{1,60}: ")
_BULLET = re.compile(r"^(?:[#(]?(?P<number>\d{1,3})(?:\s*[.):–-]+|\s|$)|[-–—*•·>]+)\s*")
_PHONE = re.compile(r"[\s,;:(–-]{0,4}\+?\d[\d\s()-]{6,20}$")
_BETWEEN_PARTNERS = re.compile(r" ?[&+/] ?| (?:ve|ile|and|[-–]) ")
_GIVEN_NAME = "ad|adi|isim|name|first name|full name|oyuncu|katilimci|üye|player|participant|eş|partner"
_FAMILY_NAME = r"soyad|soyadi|soyisim|soyismi|surname|last name"
_NAME_HEADING = re.compile(
    rf"(?:{_GIVEN_NAME})(?:l[ae]r|s)?(?:[ _/-]?(?:adi|ismi|name|{_FAMILY_NAME})){{0,2}}(?: \d)?"
)
_FAMILY_HEADING = re.compile(_FAMILY_NAME)
_TOTAL = re.compile(r"(?:genel )?(?:toplam|total)\b.*")
_MOST_TITLE_LINES = 3
_SHOWN_OF_A_LINE = 80
_DECORATION = {"Cf", "So", "Sk", "Me"}
"""Invisible marks and emoji."""


class _Row(NamedTuple):
    line: str
    cells: list[str]


class NamesRead(NamedTuple):
    sides: list[tuple[str, ...]]
    skipped: list[str]


def read_names(text: str, side_size: int) -> NamesRead:
    every_row = _rows_of(text)
    rows = [row for row in every_row if not _is_a_remark(row)]
    heading = next((n for n, row in enumerate(rows) if _is_heading(row, len(rows) - n)), None)
    if heading is not None and heading > _MOST_TITLE_LINES:
        raise _unclear(rows[heading].line, side_size)
    if heading is not None:
        named = [(row.line, _under_headings(rows[heading].cells, row.cells)) for row in rows[heading + 1 :]]
    else:
        named = _without_headings(_after_the_title(rows), side_size, is_table="\t" in text or ";" in text)
    sides = [_side_in(line, names, side_size) for line, names in named if names]
    if not sides:
        raise NAME_EMPTY("the list has no name")
    used = {line for line, names in named if names}
    return NamesRead(
        sides, [row.line for row in every_row if row.line not in used and any(map(str.isalpha, row.line))]
    )


def _rows_of(text: str) -> list[_Row]:
    plain = "".join(
        each for each in text if unicodedata.category(each) not in _DECORATION and each not in "\ufe0f\0"
    )
    lines = [line for line in plain.splitlines() if line.strip()]
    delimiter = max("\t;,", key=lambda each: sum(each in line for line in lines))
    rows = []
    for line in lines:
        [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
        rows.append(_Row(tidied(line), list(map(tidied, cells))))
    return rows


def _is_a_remark(row: _Row) -> bool:
    return row.line.endswith(":") or any(_TOTAL.fullmatch(folded(cell)) for cell in row.cells)


def _is_heading(row: _Row, rows_from_here: int) -> bool:
    """With a number, such as "Oyuncu 1", a word is a heading only beside another."""
    headings = [cell for cell in row.cells if _NAME_HEADING.fullmatch(folded(cell))]
    is_one_word = rows_from_here == len(row.cells) == 1
    return not is_one_word and (len(headings) > 1 or any(not cell[-1].isdigit() for cell in headings))


def _under_headings(headings: list[str], cells: list[str]) -> list[str]:
    given = []
    family = []
    for heading, cell in zip(map(folded, headings), cells, strict=False):
        if _FAMILY_HEADING.fullmatch(heading):
            family.append(_name_in(cell))
        elif _NAME_HEADING.fullmatch(heading):
            given.append(_name_in(cell))
    family += [""] * (len(given) - len(family))
    return [name for parts in zip(given, family, strict=False) if (name := " ".join(parts).strip())]


def _after_the_title(rows: list[_Row]) -> list[_Row]:
    """What stands above number 1 is not in the list."""
    for position, row in enumerate(rows):
        if (bullet := _BULLET.match(row.line)) and bullet["number"]:
            return rows[position:] if int(bullet["number"]) == 1 else rows
    return rows


def _without_headings(rows: list[_Row], side_size: int, is_table: bool) -> list[tuple[str, list[str]]]:
    named = [(row.line, [name for cell in row.cells if (name := _name_in(cell))]) for row in rows]
    if len(named) == 1 and not (is_table and len(named[0][1]) == 2):
        line, names = named[0]
        is_one_pair = side_size == len(names) == 2 and not _BETWEEN_PARTNERS.search(line)
        return named if is_one_pair else [(line, [name]) for name in names]
    firsts = [names[0] for _, names in named if names]
    has_surnames_apart = is_table and side_size == 1 and 2 * sum(" " in each for each in firsts) < len(firsts)
    return [
        (line, [" ".join(names)] if has_surnames_apart and len(names) == 2 else names)
        for line, names in named
    ]


def _name_in(cell: str) -> str:
    name = _PHONE.sub("", _BULLET.sub("", cell)).strip(" *_@")
    return name if any(map(str.isalpha, name)) and "@" not in name else ""


def _side_in(line: str, names: list[str], side_size: int) -> tuple[str, ...]:
    if side_size > 1 and len(names) == 1:
        names = _BETWEEN_PARTNERS.split(names[0])
    is_a_chat_line = _SENDER.match(line)  # the name may be its sender's, or in its text
    if is_a_chat_line or len(names) != side_size or not all(names):
        raise _unclear(line, side_size)
    return tuple(names)


def _unclear(line: str, side_size: int) -> Refused:
    wanted = "one name" if side_size == 1 else "two partners"
    shown = line[:_SHOWN_OF_A_LINE]
    return UNCLEAR_LIST(
        f"this line does not hold just {wanted}: {shown}", facts={"line": shown, "size": side_size}
    )


def folded(cell: str) -> str:
    return cell.replace("İ", "i").lower().replace("ı", "i")
