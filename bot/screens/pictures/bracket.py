"""A knockout's bracket, from its last sixteen to its champion."""

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures.lettering import Seat, fitted
from bot.screens.pictures.sketch import (
    FAINT,
    GOLD,
    GRID,
    INK,
    LARGE,
    PANEL,
    PAPER,
    SMALL,
    WIDTH,
    Sketch,
)
from bot.services.competitions.scoreboards import Draw
from engine.phrases import phrase

MOST_ROUNDS = 4
_MARGIN, _TOP, _GAP, _ROW, _BOX = 8, 58, 10, 26, 21
_HEADINGS = (phrase("Final"), phrase("Semis"), phrase("Quarters"), phrase("Last 16"))


def bracket_picture(title: str, draw: Draw) -> Image:
    """A column for each round. Whoever has gone through is in bold, and the champion in gold."""
    bracket, champion = draw.bracket, draw.champion
    *columns, last = [bracket.in_round(nth + 1) for nth in range(bracket.rounds + 1)][
        -MOST_ROUNDS - 1 :
    ]
    slots, still_in = 2 ** len(columns), bracket.still_in
    width = (WIDTH - 2 * _MARGIN + _GAP) / len(columns) - _GAP
    sheet = Sketch(_TOP + slots * _ROW + _MARGIN)
    heading = f"♛ {_seat(draw, champion).label}" if champion else title
    heading = fitted(heading, LARGE, WIDTH - 20)
    sheet.write((WIDTH / 2, 19), heading, LARGE, GOLD if champion else INK, "mm", bold=True)
    for nth, (here, after) in enumerate(zip(columns, [*columns[1:], last], strict=True)):
        left, step = _MARGIN + nth * (width + _GAP), _ROW * 2**nth
        sheet.write(
            (left + width / 2, 46), say(_HEADINGS[len(columns) - 1 - nth]), SMALL, FAINT, "mm"
        )
        for slot in range(slots >> nth):
            middle, berth = _TOP + (slot + 0.5) * step, here.get(slot)
            if nth:
                _join(sheet, left, middle, step / 4)
            is_champion = berth is not None and berth.player == champion
            sheet.rounded(
                (left, middle - _BOX / 2), (width, _BOX), 4, GOLD if is_champion else PANEL
            )
            if berth:
                through = after.get(slot // 2)
                is_on = berth.player in still_in or (through or berth).player == berth.player
                name = fitted(
                    f"{berth.seed} {_seat(draw, berth.player).label}", SMALL, width - 8, bold=is_on
                )
                colour = PAPER if is_champion else INK if is_on else FAINT
                sheet.write((left + 4, middle), name, SMALL, colour, bold=is_on)
            elif nth == 0 and bracket.rounds <= MOST_ROUNDS:
                sheet.write((left + 4, middle), say("(bye)"), SMALL, FAINT)
    return sheet.finish(_told(title, draw))


def _join(sheet: Sketch, left: float, middle: float, reach: float) -> None:
    """The lines from a pair to its winner's box."""
    bend = left - _GAP / 2
    sheet.box((bend - 0.75, middle - reach), (bend + 0.75, middle + reach), GRID)
    for height, start in ((-reach, left - _GAP), (reach, left - _GAP), (0, bend)):
        sheet.box((start, middle + height - 0.75), (start + _GAP / 2, middle + height + 0.75), GRID)


def _seat(draw: Draw, player: int) -> Seat:
    return Seat(*draw.names.get(player, (say(words.WITHDRAWN), None)), order=0)


def _told(title: str, draw: Draw) -> str:
    bracket, parts = draw.bracket, [say("{title}: the bracket.", title=title)]
    for number in range(bracket.rounds, max(bracket.rounds - MOST_ROUNDS, 0), -1):
        for sides, winner in bracket.matches(number):
            if len(sides) == 2:
                first, second = (
                    _seat(draw, side.player).spoken
                    for side in sorted(sides, key=lambda s: s != winner)
                )
                stage = words.opening(words.stage(number, bracket.rounds))
                parts.append(
                    say("{stage}: {first} over {second}.", stage=stage, first=first, second=second)
                    if winner
                    else say(
                        "{stage}: {first} against {second}.",
                        stage=stage,
                        first=first,
                        second=second,
                    )
                )
    return " ".join(parts)
