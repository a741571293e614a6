"""What the clairvoyant wins, against the chance that her card is a winner."""

import numpy as np

from bot.screens.charts.plot import Axis, Plot
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.core.words import rounds, signed
from bot.screens.pictures.sketch import FAINT, INK, PAPER, SMALL
from engine.amounts import outcome, percent
from engine.games.clairvoyant import Clairvoyant
from engine.policy import Floats, Policy

_CHANCES = {0: "0", 0.25: "25%", 0.5: "50%", 0.75: "75%", 1: "100%"}


def her_value(chances: Floats, streets: int, redraw: bool) -> Floats:
    """In antes. Her bets are worth the pot, and each street lets her bet half as many again."""
    value = np.full_like(chances, -1.0)
    for left in range(1, streets + 1):
        betting = np.minimum(1, chances * 1.5**left)
        value = betting + (1 - betting) * (value if redraw else -1)
    return value


def draw(game: Clairvoyant, seats: int, policy: Policy) -> Image:
    chance = float(game.chance)
    here = float(her_value(np.array([chance]), game.streets, game.redraw)[0])
    plot = Plot(
        say("What the clairvoyant wins"),
        [
            say("By betting rounds (circled)."),
            say("Here (◆) she {result} a hand.", result=outcome(here * game.ante)),
        ],
        Axis(0, 1, _CHANCES, say("Chance that her card is a winner")),
        Axis(-1.1, 1.1, {n: signed(n * game.ante) for n in (-1, 0, 1)}, say("Chips a hand")),
    )
    chances = np.linspace(0, 1, 2001)
    lines, told = {}, []
    for streets, height in ((1, -0.45), (2, -0.1), (3, 0.3)):
        values = her_value(chances, streets, game.redraw)
        if abs(height - here) < 0.2:  # Out from under the marker.
            height = here + 0.4
        lines[streets] = values, height
        told.append(
            say(
                "{share} with {rounds}",
                share=percent(np.interp(0, values, chances)),
                rounds=rounds(streets),
            )
        )
    plot.level(0, FAINT)
    plot.sheet.write((plot.right, plot.y(0) - 4), say("breaks even"), SMALL, FAINT, "rs")
    plot.numbered_lines(chances, lines, chosen=game.streets)
    for size, colour in ((22, PAPER), (17, INK)):
        plot.sheet.write((plot.x(chance), plot.y(here) - 1), "◆", size, colour, "mm")
    return plot.sheet.finish(
        say(
            "Line chart of the clairvoyant's value, which rises from losing one ante to winning "
            "one as winners grow more likely. She breaks even at a chance of {chances}. Here, "
            "with a chance of {chance} and {rounds}, she {result} a hand.",
            chances=", ".join(told),
            chance=game.chance,
            rounds=rounds(game.streets),
            result=outcome(here * game.ante),
        ),
    )
