"""Split or steal: each promise beside its choice, with the lies marked."""

from bot.screens.core import words
from bot.screens.core.language import say, say_as
from bot.screens.core.screen import Image
from bot.screens.pictures.lettering import badge, fitted, size_to_fit, write_name
from bot.screens.pictures.scene import Scene
from bot.screens.pictures.sketch import (
    BLUE,
    FAINT,
    GOLD,
    NORMAL,
    ORANGE,
    PANEL,
    PAPER,
    PINK,
    SMALL,
    WIDTH,
    Point,
    Sketch,
)
from engine.game import AnyGame, Move
from engine.games.split_or_steal import SPLIT, STEAL, Conduct, conduct

_COLOURS: dict[Move | None, str] = {SPLIT: BLUE, STEAL: ORANGE, None: FAINT}
_MARGIN, _NAME, _WORD_ROOM, _LIE_ROOM = 7, 35, 52, 42
_SAID, _LIE, _DID = 151, 198, 248
"""The middle of each column."""


def draw(game: AnyGame, scene: Scene) -> Image:
    seats, payoffs = conduct(scene.view), scene.result.payoffs
    order = sorted(range(len(seats)), key=lambda at: (-payoffs[at], not seats[at].has_lied))
    pitch = 36 if len(seats) <= 4 else 30 if len(seats) <= 7 else 23
    top = scene.heading.height + 16
    sheet = Sketch(top + pitch * len(seats) + 4)
    scene.heading.draw(sheet)
    for column, title in ((_SAID, say_as("column", "Said")), (_DID, say_as("column", "Did"))):
        sheet.write((column, top - 9), title, SMALL, FAINT, "mm")
    for nth, seat in enumerate(order):
        _row(sheet, scene, seat, seats[seat], top + nth * pitch, pitch - 2)
    told = [
        f"{scene.seats[seat].spoken}: {say(game.seat_text(scene.view, seat))}, "
        f"{words.signed(payoffs[seat])}."
        for seat in order
    ]
    return sheet.finish(" ".join([scene.heading.spoken, *told]))


def _row(sheet: Sketch, scene: Scene, seat: int, own: Conduct, top: float, height: float) -> None:
    middle, width, edge = top + height / 2, WIDTH - 2 * _MARGIN, 0.0
    if seat in scene.result.winners:
        sheet.rounded((_MARGIN, top), (width, height), 7, GOLD)
        edge = 1.5
    sheet.rounded((_MARGIN + edge, top + edge), (width - 2 * edge, height - 2 * edge), 6, PANEL)
    tall = min(22, height - 5)
    badge(sheet, (21, middle), tall, scene.seats[seat])
    write_name(sheet, (_NAME, middle), scene.seats[seat], _SAID - _WORD_ROOM / 2 - _NAME, NORMAL)
    _word(sheet, (_SAID, middle), _move_name(own.promise), _WORD_ROOM, _COLOURS[own.promise])
    if own.has_lied:
        _word(sheet, (_LIE, middle), say_as("tag", "LIE"), _LIE_ROOM, PINK)
    else:
        sheet.write((_LIE, middle), "→", NORMAL, FAINT, "mm")
    corner = _DID - _WORD_ROOM / 2, middle - tall / 2
    sheet.rounded(corner, (_WORD_ROOM, tall), 4, _COLOURS[own.choice] if own.has_chosen else FAINT)
    _word(sheet, (_DID, middle), _move_name(own.choice), _WORD_ROOM, PAPER)
    payoff = scene.result.payoffs[seat]
    size = size_to_fit(words.signed(payoff), 42, 13)
    colour = GOLD if payoff > 0 else FAINT
    sheet.write((WIDTH - 12, middle), words.signed(payoff), size, colour, "rm", bold=True)


def _word(sheet: Sketch, middle: Point, text: str, room: float, colour: str) -> None:
    size = size_to_fit(text, room - 4, NORMAL)
    sheet.write(middle, fitted(text, size, room), size, colour, "mm", bold=True)


def _move_name(move: Move | None) -> str:
    if move is None:
        return "–"
    return say_as("move", "split") if move == SPLIT else say_as("move", "steal")
