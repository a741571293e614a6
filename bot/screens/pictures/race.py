"""The chip race: each player's running total over a table's hands."""

from collections.abc import Sequence

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures import sketch
from bot.screens.pictures.lettering import Seat, badge, size_to_fit, write_name
from bot.screens.pictures.sketch import FAINT, GOLD, GRID, INK, LARGE, NORMAL, SMALL, WIDTH, Sketch

MOST_NAMED = 8
_LEFT, _RIGHT, _TOP, _LABEL = 20, 172, 48, 22

Runner = tuple[Seat, Sequence[int]]
"""With their total before the first hand, and after each."""


def race_picture(runners: Sequence[Runner]) -> Image:
    """`runners` has the best first. Those past `MOST_NAMED` get only a faint line."""
    named, hands = runners[:MOST_NAMED], len(runners[0][1]) - 1
    floor = _TOP + max(130, _LABEL * (len(named) - 1))
    high = max(1, *(max(totals) for _, totals in runners))
    low = min(-1, *(min(totals) for _, totals in runners))

    def level(total: int) -> float:
        return _TOP + (floor - _TOP) * (high - total) / (high - low)

    def path(totals: Sequence[int]) -> list[sketch.Point]:
        return [(_LEFT + (_RIGHT - _LEFT) * n / hands, level(at)) for n, at in enumerate(totals)]

    sheet = Sketch(floor + 34)
    sheet.write((12, 19), say("The chip race"), LARGE, INK, bold=True)
    sheet.box((_LEFT, level(0)), (_RIGHT, level(0) + 1), GRID)
    sheet.write((_LEFT - 5, level(0)), "0", SMALL, FAINT, "rm")
    sheet.write((_LEFT, floor + 21), say("start"), SMALL, FAINT)
    sheet.write((_RIGHT, floor + 21), words.hands(hands), SMALL, FAINT, "rm")
    if rest := runners[MOST_NAMED:]:
        sheet.lines([path(totals) for _, totals in rest], 1, GRID)
        sheet.write(
            (WIDTH - 10, floor + 21), say("and {count} more", count=len(rest)), SMALL, FAINT, "rm"
        )
    heights = _spread([level(totals[-1]) for _, totals in named], floor)
    for (seat, totals), height in reversed(list(zip(named, heights, strict=True))):
        is_best = totals[-1] == runners[0][1][-1]
        line = path(totals)
        sheet.lines([[line[-1], (_RIGHT + 18, height)]], 1, GRID)
        sheet.lines([line], 3 if is_best else 1.75, seat.colour)
        sheet.disc(line[-1], 3, seat.colour)
        badge(sheet, (_RIGHT + 22, height), 18, seat)
        net = words.signed(totals[-1])
        size = size_to_fit(net, 50, NORMAL)
        sheet.write((WIDTH - 10, height), net, size, GOLD if is_best else FAINT, "rm", bold=True)
        room = WIDTH - _RIGHT - 49 - sketch.length(net, size, bold=True)
        write_name(sheet, (_RIGHT + 35, height), seat, room, NORMAL)
    told = [
        say("{spoken} ends on {chips}.", spoken=seat.spoken, chips=words.signed(totals[-1]))
        for seat, totals in runners
    ]
    return sheet.finish(
        " ".join([say("The chip race over {hands}.", hands=words.hands(hands)), *told])
    )


def _spread(levels: Sequence[float], floor: float) -> list[float]:
    """Moves labels apart, top one first, so that none covers another."""
    heights: list[float] = []
    for nth, level in enumerate(levels):
        lowest = floor - _LABEL * (len(levels) - 1 - nth)
        heights.append(min(lowest, max(level, heights[-1] + _LABEL if heights else _TOP)))
    return heights
