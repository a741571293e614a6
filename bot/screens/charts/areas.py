"""Why a bet is worth what it is: what it wins and loses against each of a rival's hands."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bot.screens.charts.plot import Plot, share_axis, whole_axis
from bot.screens.core import words
from bot.screens.core.language import say
from bot.screens.core.screen import Image
from bot.screens.pictures.sketch import BLUE, INK, ORANGE
from engine.amounts import chips, outcome
from engine.families.bettors import Laddered
from engine.policy import Floats, Node, Policy

COLUMNS = 250


class Areas(NamedTuple):
    """Average chips by one rival's hand. Any other rivals hold hands at random."""

    won: Floats
    lost: Floats


def draw(
    game: Laddered,
    seats: int,
    policy: Policy,
    doing: Callable[[int], str] = lambda bet: say("Betting {bet:,}", bet=bet),
) -> Image:
    hand, rung = example(game, policy[""])
    won, lost = areas(game, seats, policy[""], hand, rung)
    gain, loss = float(won.mean()), float(lost.mean())
    move = doing(game.ladder[rung])
    notes = [
        say(
            "{move} with {hand}, at {seats} seats, {result} on average.",
            move=move,
            hand=game.hand_text(hand),
            seats=seats,
            result=outcome(gain - loss),
        )
    ]
    if rung:  # A weak hand loses whatever it does, so a loss alone would look like a mistake.
        least = areas(game, seats, policy[""], hand, 0)
        notes.append(
            say(
                "The ante instead {result}.", result=outcome(float(np.mean(least.won - least.lost)))
            )
        )
    above, below = (side.reshape(COLUMNS, -1).mean(axis=1) for side in (won, -lost))
    # The labels get strips of their own, because either area can be too thin to hold one.
    room = 0.16 * (above.max() - below.min())
    plot = Plot(
        say("What one move wins and loses"),
        notes,
        share_axis(say("Your rival's hand") if seats == 2 else say("One rival's hand")),
        whole_axis(below.min() - room, above.max() + room, say("Average chips"), signs=True),
    )
    for side, colour, text, height in (
        (above, BLUE, say("▲ Area won: {chips}", chips=chips(gain)), above.max() + room / 2),
        (below, ORANGE, say("▼ Area lost: {chips}", chips=chips(loss)), below.min() - room / 2),
    ):
        plot.columns(np.zeros(COLUMNS), side, colour)
        plot.tag((plot.x(0.5), plot.y(height)), text, colour, bold=True)
    plot.level(0, INK)
    return plot.sheet.finish(
        words.spaced(
            say(
                "Area chart of chips won and lost against each hand that a rival may hold. The "
                "area won, above the line, is {won}, and the area lost, below it, is {lost}.",
                won=chips(gain),
                lost=chips(loss),
            ),
            *notes,
        ),
    )


def example(game: Laddered, node: Node) -> tuple[int, int]:
    """A middling rung of the ladder, after the typical hand among those that choose it."""
    rung = len(game.ladder) // 3
    running = node.rows[:, rung].cumsum()
    row = int(running.searchsorted(running[-1] / 2))
    return row * game.hand_values // len(node.rows), rung


def areas(game: Laddered, seats: int, node: Node, hand: int, rung: int) -> Areas:
    """What a bet wins and loses. An equal hand counts as half beaten: exact at two seats."""
    bet, hands = game.ladder[rung], np.arange(game.hand_values)
    row = hands * len(node.rows) // game.hand_values
    lower = node.rows[:, :rung]
    outranked = node.rows[row, rung] * (np.sign(hand - hands) + 1) / 2
    beaten = lower.sum(axis=1)[row] + outranked
    brings = (lower @ np.array(game.ladder[:rung], dtype=float))[row] + outranked * bet
    others = seats - 2
    rest_beaten = beaten.mean() ** others
    rest_bring = others * beaten.mean() ** max(others - 1, 0) * brings.mean()
    return Areas(brings * rest_beaten + beaten * rest_bring, bet * (1 - beaten * rest_beaten))
