"""A finished hand: its headline, and a row for each seat with its hand, its move and its result."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures import sketch
from bot.screens.pictures.lettering import Seat, badge, fitted, size_to_fit, write_name
from bot.screens.pictures.scene import Heading
from bot.screens.pictures.sketch import (
    BLUE,
    FAINT,
    GOLD,
    GRID,
    INK,
    NORMAL,
    PANEL,
    PAPER,
    SMALL,
    WIDTH,
    Sketch,
)
from engine.drama import HandLook, MoveLook

MOST_ROWS = 10
ROWS_IN_A_CROWD, CELLS_A_LINE = 5, 5
"""At a larger table the rest get a badge and a move, since Discord shrinks a tall picture."""
_MARGIN, _CELL = 7, 27
_HAND_WIDTHS = {"card": 28, "bullets": 62, "meter": 56, "word": 54}


class Row(NamedTuple):
    seat: Seat
    hand: HandLook | None
    """None if it stays hidden, or if there is none."""
    hand_text: str
    is_hidden: bool
    move: MoveLook
    payoff: int
    won: bool


class _Columns(NamedTuple):
    """Where each begins."""

    name: float
    hand: float
    move: float
    payoff: float
    widest_move: str


def reveal_picture(heading: Heading, rows: Sequence[Row]) -> Image:
    """`rows` are in the order to draw them."""
    full = rows if len(rows) <= MOST_ROWS else rows[:ROWS_IN_A_CROWD]
    rest, pitch = rows[len(full) :], 40 if len(rows) <= 4 else 33 if len(rows) <= 6 else 28
    top = heading.height
    bottom = top + pitch * len(full)
    sheet = Sketch(bottom + _CELL * -(-len(rest) // CELLS_A_LINE) + 4)
    heading.draw(sheet)
    columns = _columns(full)
    for nth, row in enumerate(full):
        _row(sheet, row, columns, top + nth * pitch, pitch - 3)
    for nth, row in enumerate(rest):
        line, place = divmod(nth, CELLS_A_LINE)
        _cell(sheet, row, _MARGIN + place * 64, bottom + line * _CELL)
    return sheet.finish(" ".join([heading.spoken, *map(_told, rows)]))


def _columns(rows: Sequence[Row]) -> _Columns:
    hand = max(_HAND_WIDTHS[row.hand.kind] if row.hand else 28 * row.is_hidden for row in rows)
    widest = max(sketch.length(words.signed(row.payoff), 13, bold=True) for row in rows)
    payoff = WIDTH - 14 - min(widest, 60)
    move = payoff - (122 if not hand else 100 if hand < 40 else 76)
    return _Columns(
        39, move - hand - 2, move, payoff, max((row.move.text for row in rows), key=len)
    )


def _row(sheet: Sketch, row: Row, columns: _Columns, top: float, height: float) -> None:
    middle, width = top + height / 2, WIDTH - 2 * _MARGIN
    edge = 1.5 * row.won
    if row.won:
        sheet.rounded((_MARGIN, top), (width, height), 7, GOLD)
    sheet.rounded((_MARGIN + edge, top + edge), (width - 2 * edge, height - 2 * edge), 6, PANEL)
    badge(sheet, (23, middle), min(24, height - 6), row.seat)
    write_name(sheet, (columns.name, middle), row.seat, columns.hand - columns.name - 4, NORMAL)
    _hand(sheet, row, columns.hand, middle, min(30, height - 5))
    _move(sheet, row, columns, middle)
    payoff = words.signed(row.payoff)
    size = size_to_fit(payoff, WIDTH - 14 - columns.payoff, 13)
    sheet.write((WIDTH - 14, middle), payoff, size, GOLD if row.payoff > 0 else FAINT, "rm", True)


def _hand(sheet: Sketch, row: Row, left: float, middle: float, height: float) -> None:
    look, text = row.hand, row.hand_text
    if look is None:
        if row.is_hidden:
            sheet.rounded((left, middle - height / 2), (23, height), 3, GRID)
            sheet.write((left + 11.5, middle), "?", 13, FAINT, "mm", bold=True)
    elif look.kind == "meter":
        sheet.write((left, middle - 3), text, size_to_fit(text, 48, NORMAL, bold=False), INK)
        sheet.rounded((left, middle + 5), (46, 4), 2, GRID)
        sheet.rounded((left, middle + 5), (max(2, 46 * look.strength), 4), 2, INK)
    elif look.kind == "bullets":
        loaded = round(10 * look.strength)
        sheet.write((left + 15, middle), str(loaded), NORMAL, INK, "rm", bold=True)
        for nth in range(10):
            at = left + 19 + 7.5 * (nth % 5), middle - 9.5 + 10 * (nth // 5)
            sheet.rounded(at, (5, 9), 2.5, GOLD if nth < loaded else GRID)
            sheet.box((at[0], at[1] + 5), (at[0] + 5, at[1] + 9), GOLD if nth < loaded else GRID)
    else:
        width = _HAND_WIDTHS[look.kind] - 5
        lines = [text] if look.kind == "card" else text.split(maxsplit=1)
        sheet.rounded((left, middle - height / 2), (width, height), 3, INK)
        for nth, line in enumerate(lines):
            size = size_to_fit(line, width - 4, 15 if look.kind == "card" else 10)
            at = left + width / 2, middle + 11 * (nth - (len(lines) - 1) / 2)
            sheet.write(at, fitted(line, size, width), size, PAPER, "mm", bold=True)


def _move(sheet: Sketch, row: Row, columns: _Columns, middle: float) -> None:
    move, left, room = row.move, columns.move, columns.payoff - columns.move - 8
    if move.kind == "bet":
        size = size_to_fit(columns.widest_move, room - 30, NORMAL, bold=False)
        longest = room - 4 - sketch.length(columns.widest_move, size)
        bar = max(3, longest * move.size)
        sheet.rounded((left, middle - 7), (bar, 14), 3, GOLD if row.won else BLUE)
        sheet.write((left + bar + 4, middle), move.text, size, INK)
    elif move.kind == "pick":
        after = left + max(26, _pick(sheet, row, left, middle, 17, room) + 8)
        note = move.note if sketch.length(move.note, SMALL) <= left + room - after else ""
        sheet.write((after, middle), note, SMALL, FAINT)
    else:
        is_too_long = sketch.length(move.text, SMALL) > room
        text = move.text.split()[0] if is_too_long and move.kind == "words" else move.text
        sheet.write((left, middle), fitted(text, SMALL, room, bold=False), SMALL, INK)


def _pick(sheet: Sketch, row: Row, left: float, middle: float, size: int, room: float) -> float:
    """Returns how wide it is."""
    text, is_cancelled = row.move.text, row.move.is_cancelled
    size = size_to_fit(text, room, size)
    text = fitted(text, size, room)
    width = sketch.length(text, size, bold=True)
    colour = GOLD if row.won else FAINT if is_cancelled else INK
    sheet.write((left, middle), text, size, colour, bold=True)
    if is_cancelled:
        sheet.box((left - 2, middle - 0.5), (left + width + 2, middle + 1), INK)
    return width


def _cell(sheet: Sketch, row: Row, left: float, top: float) -> None:
    sheet.rounded((left, top), (62, _CELL - 3), 6, PANEL)
    badge(sheet, (left + 12, top + 12), 18, row.seat)
    _pick(sheet, row, left + 26, top + 12, 13, 33)


def _told(row: Row) -> str:
    hand = row.hand.name if row.hand else say("hand hidden") * row.is_hidden
    move = say("bet {chips}", chips=row.move.text) if row.move.kind == "bet" else row.move.text
    return f"{row.seat.spoken}: {', '.join(filter(None, [hand, move, words.signed(row.payoff)]))}."
