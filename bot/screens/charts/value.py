"""What the clairvoyant wins, against the chance that her card is a winner."""

import numpy as np

from bot.screens.charts import canvas
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.core.words import rounds, signed
from bot.screens.pictures import sketch
from engine.amounts import outcome, percent
from engine.games.clairvoyant import Clairvoyant
from engine.policy import Floats, Policy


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
    axes = canvas.start(
        say("What the clairvoyant wins"),
        [
            say("By betting rounds (circled)."),
            say("Here (◆) she {result} a hand.", result=outcome(here * game.ante)),
        ],
        say("Chance that her card is a winner"),
        say("Chips a hand"),
    )
    chances = np.linspace(0, 1, 2001)
    told = []
    for streets, height in ((1, -0.45), (2, -0.1), (3, 0.3)):
        values = her_value(chances, streets, game.redraw)
        if abs(height - here) < 0.2:  # Out from under the marker.
            height = here + 0.4
        at = (float(chances[values.searchsorted(height)]), height)
        points = (chances.tolist(), values.tolist())
        canvas.numbered_line(axes, points, streets, at, chosen=streets == game.streets)
        told.append(
            say(
                "{share} with {rounds}",
                share=percent(np.interp(0, values, chances)),
                rounds=rounds(streets),
            )
        )
    axes.axhline(0, color=sketch.FAINT, linewidth=1, zorder=1)
    axes.text(1, 0.04, say("breaks even"), color=sketch.FAINT, size=sketch.SMALL, ha="right")
    axes.plot(chance, here, "D", ms=11, mfc=sketch.INK, mec=sketch.PAPER, zorder=6, clip_on=False)
    axes.set_xlim(0, 1)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "25%", "50%", "75%", "100%"])
    axes.set_yticks([-1, 0, 1], [signed(-game.ante), "0", signed(game.ante)])
    return canvas.finish(
        axes,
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
