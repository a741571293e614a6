"""Castles revealed: a column for each castle, with the flag of its largest force."""

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures.lettering import Seat, badge, size_to_fit, write_name
from bot.screens.pictures.scene import Scene
from bot.screens.pictures.sketch import (
    DIM_BLUE,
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
from engine.games.castles import Castles, sides
from engine.moves import letter, written

_MARGIN, _SKYLINE, _KEY = 7, 62, 20
_RIGHT = WIDTH - 48
"""Where the castles end, and the payoffs begin."""
_ROOM_FOR_A_NAME = 38


def draw(game: Castles, scene: Scene) -> Image:
    seats, payoffs = scene.seats, scene.result.payoffs
    plans = [sides(scene.view, seat)[0] for seat in range(len(seats))]
    holders = [_holder(forces) for forces in zip(*plans, strict=True)]
    width = min(30, (_RIGHT - 32) / len(game.worth))
    middles = [_RIGHT - width * (len(game.worth) - at - 0.5) for at in range(len(game.worth))]
    top, pitch = scene.heading.height + _SKYLINE, 30 if len(seats) <= 6 else 23
    sheet = Sketch(top + pitch * len(seats) + _KEY)
    scene.heading.draw(sheet)
    for at, holder in enumerate(holders):
        flag = None if holder is None else seats[holder]
        _castle(sheet, middles[at], top - 16, width - 4, game.worth[at], flag)
        sheet.write((middles[at], top - 8), letter(at), SMALL, FAINT, "mm")
    told = [scene.heading.spoken, say(game.options_text()) + "."]
    for row, seat in enumerate(sorted(range(len(seats)), key=lambda seat: -payoffs[seat])):
        y, height = top + pitch * row + pitch / 2 - 1, pitch - 3
        sheet.rounded((_MARGIN, y - height / 2), (WIDTH - 2 * _MARGIN, height), 6, PANEL)
        badge(sheet, (20, y), 17, seats[seat])
        if (room := middles[0] - width / 2 - 35) >= _ROOM_FOR_A_NAME:
            write_name(sheet, (32, y), seats[seat], room, NORMAL)
        for at, points in enumerate(game.takings(*sides(scene.view, seat))):
            is_largest = holders[at] == seat
            if points > 0:
                corner = middles[at] - width / 2 + 1, y - height / 2 + 2
                sheet.rounded(corner, (width - 2, height - 4), 4, GOLD if is_largest else DIM_BLUE)
            ink, troops = (
                PAPER if is_largest else INK if points > 0 else FAINT,
                str(plans[seat][at]),
            )
            sheet.write(
                (middles[at], y), troops, NORMAL if width > 22 else 10, ink, "mm", points > 0
            )
        payoff = words.signed(payoffs[seat])
        ink = GOLD if payoffs[seat] > 0 else FAINT
        sheet.write((WIDTH - 12, y), payoff, size_to_fit(payoff, 34, 13), ink, "rm", True)
        told.append(f"{seats[seat].spoken}: {written(plans[seat])}, {payoff}.")
    key = [(GOLD, say("largest force")), (DIM_BLUE, say("won more than lost"))]
    for left, (colour, meaning) in zip((12, 140), key if len(seats) > 2 else key[:1], strict=False):
        y = top + pitch * len(seats) + 8
        sheet.rounded((left, y - 5), (14, 10), 3, colour)
        sheet.write((left + 19, y), meaning, SMALL, FAINT)
    return sheet.finish(" ".join(told))


def _holder(forces: tuple[int, ...]) -> int | None:
    """The seat with the largest force at a castle, unless that is a tie."""
    return forces.index(max(forces)) if forces.count(max(forces)) == 1 else None


def _castle(
    sheet: Sketch, middle: float, foot: float, width: float, worth: int, flag: Seat | None
) -> None:
    left, roof, colour = middle - width / 2, foot - 19, flag.colour if flag else GRID
    sheet.box((left, roof), (left + width, foot), colour)
    for tooth in (0, 2, 4):
        sheet.box(
            (left + tooth * width / 5, roof - 5), (left + (tooth + 1) * width / 5, roof), colour
        )
    size = size_to_fit(str(worth), width - 2, 13)
    sheet.write((middle, roof + 9), str(worth), size, PAPER if flag else INK, "mm", bold=True)
    if flag:
        badge(sheet, (middle, roof - 16), min(17, width), flag)
