import csv
import io

import pytest

from bot.screens.competitions.standings import COLUMNS
from bot.screens.core.language import speaking
from bot.screens.core.spreadsheets import sheet
from bot.screens.records.exports import night_data_screen


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("name", ["Bea;=1+1;", 'B;"=1+1";', "B; @A1;-2;+3", "B\t=1", "B,=1", "=1"])
def test_no_cell_of_a_name_is_a_formula_however_the_file_is_split(name, delimiter):
    text = sheet("rank name", [{"rank": 1, "name": name}]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]


def test_a_semicolon_that_starts_no_formula_stays():
    assert b"Bea;Cy" in sheet("name", [{"name": "Bea;Cy"}])


@pytest.mark.parametrize("locale", ["en-US", "es-ES", "pt-BR"])
def test_the_decimal_mark_is_a_point_in_every_language(locale):
    seats = [{"name": "Ann", "hand": 7_312}]
    with speaking(locale):
        screen = night_data_screen(1, [{"game": "sealed-poker", "options": {}, "seats": seats}])
    (row,) = csv.DictReader(io.StringIO(screen.document.content.decode("utf-8-sig")))
    assert row["shown"] == "0.7312"


def test_the_csv_keeps_names_and_ids_as_text():
    names = ["=1+1", "@x", "\t-2", "007", "TRUE", "Mar 1", "Zoë", 'a,"b"']
    made = sheet(COLUMNS, ({"guild": "1", "player": "9" * 18, "name": name} for name in names))
    assert made.startswith(b"\xef\xbb\xbfguild,")
    assert made.count(b"\r\n") == made.count(b"\n") == 9
    rows = list(csv.DictReader(made.decode("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == [f"'{n.strip()}" for n in names[:6]] + names[6:]
    assert rows[0]["player"] == "'" + "9" * 18
