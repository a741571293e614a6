"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from bot.screens.core import words
from bot.screens.core.screen import Document

LARGEST_FILE = 9 * 2**20  # Discord takes 10 MiB, for the whole request.

# What a spreadsheet would run, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[\W\d_]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.I
)
# Where a comma is the decimal mark, a spreadsheet splits at semicolons, even between quotes.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=\s*[-+=@"＝＋－＠])')


def as_text(name: str) -> str:
    name = _FORMULA_AFTER_SEMICOLON.sub(";'", words.bare(name, longest=100))
    return f"'{name}" if _NOT_TEXT.match(name) else name


def sheet(columns: str, rows: Iterable[Mapping[str, Any]]) -> bytes:
    """An apostrophe marks each name or id that would otherwise be run, rounded or converted."""
    out, name_cell = io.StringIO(), cache(as_text)  # A name recurs in many rows.
    writer = csv.DictWriter(out, columns.split(), lineterminator="\r\n", extrasaction="ignore")
    writer.writeheader()
    for row in rows:
        cells = {"name": row["name"] and name_cell(row["name"])}
        for column in ("guild", "player"):  # Spreadsheets shorten a number of over 11 digits.
            if re.fullmatch(r"\d{12,}", row.get(column) or ""):
                cells[column] = f"'{row[column]}"
        writer.writerow({**row, **cells})
    return out.getvalue().encode("utf-8-sig")


def attached(name: str, content: bytes) -> Document:
    """Zipped, if it would be too large for Discord."""
    if len(content) <= LARGEST_FILE:
        return Document(f"{name}.csv", content)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{name}.csv", content)
    return Document(f"{name}.zip", packed.getvalue())
