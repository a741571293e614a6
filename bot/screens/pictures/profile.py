"""A member's card: their name, and a tile for each thing that they have done."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.screens.core.screen import Image
from bot.screens.pictures.lettering import Seat, badge, drawable, fitted, size_to_fit, write_name
from bot.screens.pictures.sketch import FAINT, GOLD, INK, PANEL, PAPER, SMALL, WIDTH, Sketch

_MARGIN, _GAP, _TOP, _HEIGHT, _NAME_LEFT = 10, 6, 64, 54, 64


class Tile(NamedTuple):
    figure: str
    caption: str
    is_gold: bool = False


def profile_picture(who: Seat, server: str, tiles: Sequence[Tile]) -> Image:
    """Two tiles to a row. Of an odd number, the first has a row to itself."""
    odd = len(tiles) % 2
    rows = [tiles[max(first, 0) : first + 2] for first in range(-odd, len(tiles), 2)]
    sheet, room = Sketch(_TOP + len(rows) * (_HEIGHT + _GAP) - _GAP + _MARGIN), WIDTH - _NAME_LEFT
    badge(sheet, (_MARGIN + 22, 32), 44, who)
    write_name(sheet, (_NAME_LEFT, 23), who, room - _MARGIN, 20)
    where = " · ".join(filter(None, ["Nashville", drawable(server)]))
    sheet.write((_NAME_LEFT, 44), fitted(where, SMALL, room - _MARGIN, bold=False), SMALL, FAINT)
    for nth, row in enumerate(rows):
        width, top = (WIDTH - 2 * _MARGIN + _GAP) / len(row) - _GAP, _TOP + nth * (_HEIGHT + _GAP)
        for column, tile in enumerate(row):
            _draw(sheet, tile, _MARGIN + column * (width + _GAP), top, width)
    return sheet.finish(f"{who.spoken}: {'; '.join(f'{t.figure}, {t.caption}' for t in tiles)}.")


def _draw(sheet: Sketch, tile: Tile, left: float, top: float, width: float) -> None:
    middle, room = left + width / 2, width - 12
    sheet.rounded((left, top), (width, _HEIGHT), 8, GOLD if tile.is_gold else PANEL)
    size, ink = size_to_fit(tile.figure, room, 22), PAPER if tile.is_gold else INK
    sheet.write((middle, top + 20), fitted(tile.figure, size, room), size, ink, "mm", bold=True)
    caption = fitted(tile.caption, SMALL, room, bold=False)
    sheet.write((middle, top + 42), caption, SMALL, PAPER if tile.is_gold else FAINT, "mm")
