"""The cave: the path of cards, and under it a lane for each player, as far as they went."""

from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures import sketch
from bot.screens.pictures.lettering import badge, size_to_fit, write_name
from bot.screens.pictures.scene import Scene
from bot.screens.pictures.sketch import BLUE, FAINT, GOLD, INK, PANEL, PAPER, WIDTH, Sketch
from engine.game import AnyGame
from engine.games.cave import gems_text
from engine.games.cave_trail import Card, Trail
from engine.phrases import phrase

_NARROW_NAMES, _WIDE_NAMES, _RIGHT = 104, 140, 288
"""The path starts where the names end, and a short one leaves them more room."""
_CARD_HEIGHT, _WIDEST_CARD = 32, 32
_GREEN, _PURPLE, _RED = sketch.SEATS[3], sketch.SEATS[5], sketch.SEATS[6]
_COLOURS = {"snake": _GREEN, "ghost": _PURPLE, "fire": sketch.ORANGE}
_NAMES = {"snake": phrase("a snake"), "ghost": phrase("a ghost"), "fire": phrase("a fire")}

# Each figure lies within a square from -1 to 1.
_SNAKE = [(0.7, -0.9), (-0.3, -0.9), (-0.7, -0.5), (-0.3, -0.1), (0.3, 0.1), (0.7, 0.5), (0.3, 0.9)]
_SHEET = [(0.8, -0.3), (0.8, 1.1), (0.4, 0.7), (0, 1.1), (-0.4, 0.7), (-0.8, 1.1), (-0.8, -0.3)]
_FLAME = [(0.1, -1.2), (0.9, 0.2), (0.6, 1), (-0.6, 1), (-0.9, 0.2), (-0.6, -0.5), (-0.3, -0.1)]


def draw(game: AnyGame, scene: Scene) -> Image:
    trail: Trail = scene.view.facts
    count, heading = len(scene.seats), scene.heading
    if len(scene.result.winners) > 1 and not heading.is_story:
        heading = heading._replace(headline=say("A shared win"))
    pitch = 30 if count <= 4 else 25 if count <= 8 else 20
    top = heading.height + _CARD_HEIGHT + 6
    sheet = Sketch(top + pitch * count + 5)
    heading.draw(sheet)
    start, step = _path(trail)
    for place, card in enumerate(trail.cards):
        is_fatal = trail.is_disaster and card == trail.cards[-1]
        _card(sheet, card, start + place * step, heading.height, step - 2, is_fatal)
    order = sorted(range(count), key=lambda seat: -scene.result.payoffs[seat])
    for nth, seat in enumerate(order):
        _lane(sheet, scene, seat, top + nth * pitch, pitch - 2)
    cards = (gems_text(card) if isinstance(card, int) else _NAMES[card] for card in trail.cards)
    told = [
        f"{scene.seats[seat].spoken}: {say(game.seat_text(scene.view, seat))}, "
        f"{words.signed(scene.result.payoffs[seat])}."
        for seat in order
    ]
    path = say("The cards: {cards}.", cards=", ".join(map(say, cards)))
    return sheet.finish(" ".join([heading.spoken, path, *told]))


def _path(trail: Trail) -> tuple[float, float]:
    """Where it starts, and the room for each card."""
    start = min(_WIDE_NAMES, max(_NARROW_NAMES, _RIGHT - 24 * len(trail.cards)))
    return start, min(_WIDEST_CARD, (_RIGHT - start) / len(trail.cards))


def _card(sheet: Sketch, card: Card, left: float, top: float, width: float, is_fatal: bool) -> None:
    """The two cards of a disaster are filled with their colour."""
    x, y = left + width / 2, top + _CARD_HEIGHT / 2
    if isinstance(card, int):
        sheet.rounded((left, top), (width, _CARD_HEIGHT), 3, BLUE)
        sheet.write((x, y), str(card), size_to_fit("17", width - 1, 15), PAPER, "mm", bold=True)
        return
    ground, ink = (_COLOURS[card], PAPER) if is_fatal else (PANEL, _COLOURS[card])
    sheet.rounded((left, top), (width, _CARD_HEIGHT), 3, ground)
    size = min(9, width / 2 - 1.5)

    def placed(outline: list[sketch.Point]) -> list[sketch.Point]:
        return [(x + size * across, y + size * down) for across, down in outline]

    if card == "snake":
        sheet.lines([placed([*_SNAKE, (-0.8, 0.9)])], size / 3.5, ink)
        sheet.disc(placed(_SNAKE)[0], size / 3, ink)
    elif card == "ghost":
        sheet.disc((x, y - 0.3 * size), 0.8 * size, ink)
        sheet.shape(placed(_SHEET), ink)
        for eye in placed([(-0.35, -0.3), (0.35, -0.3)]):
            sheet.disc(eye, size / 5, ground)
    else:
        sheet.shape(placed(_FLAME), ink)


def _lane(sheet: Sketch, scene: Scene, seat: int, top: float, height: float) -> None:
    trail: Trail = scene.view.facts
    start, step = _path(trail)
    player, payoff, left = scene.seats[seat], scene.result.payoffs[seat], trail.exit_of(seat)
    middle, has_won = top + height / 2, seat in scene.result.winners
    sheet.rounded((7, top), (WIDTH - 14, height), 6, GOLD if has_won else PANEL)
    sheet.rounded((8, top + 1), (WIDTH - 16, height - 2), 5, PANEL)
    badge(sheet, (19, middle), min(18, height - 4), player)
    write_name(sheet, (31, middle), player, start - 34, sketch.SMALL)
    end = start + step * ((left.turned if left else len(trail.cards)) - 0.5) - 1
    sheet.box((start, middle - 1.5), (end, middle + 1.5), FAINT if left else _RED)
    if left:
        sheet.rounded((end - 11, middle - 7.5), (22, 15), 7, GOLD if has_won else INK)
        sheet.write((end, middle), str(left.gems), sketch.NORMAL, PAPER, "mm", bold=True)
    else:
        sheet.write((end, middle), "✖", 15, _RED, "mm", bold=True)
    chips = words.signed(payoff)
    size = size_to_fit(chips, WIDTH - 13 - _RIGHT, sketch.NORMAL)
    sheet.write((WIDTH - 11, middle), chips, size, GOLD if payoff > 0 else FAINT, "rm", bold=True)
