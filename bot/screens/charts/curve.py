"""Sealed poker's textbook curve: the bet for each hand, if bets could be of any size."""

import numpy as np

from bot.screens.charts.plot import Axis, Plot, share_axis
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Image
from engine.amounts import chips
from engine.families.bettors import curve
from engine.games.sealed_poker import SealedPoker
from engine.policy import Policy

POINTS = 500


def draw(game: SealedPoker, seats: int, policy: Policy) -> Image:
    fewest, most = game.seat_range[0], game.seat_range[-1]
    counts = (fewest, seats if fewest < seats < most else game.default_seats, most)
    hands = np.arange(game.hand_values) / game.hand_values
    curves = {
        count: game.stack * curve(hands, game.ante / game.stack, count - 1) for count in counts
    }
    all_in = {count: np.mean(bets < game.stack) for count, bets in curves.items()}
    # With a deep stack the curves part only among the best hands.
    name = say("Your hand (high is good)")
    across = share_axis(name, (0.7, 0.8, 0.9, 1)) if all_in[fewest] > 0.85 else share_axis(name)
    spread = game.stack - game.ante
    middle = game.ante + spread // 2
    ticks: dict[float, str] = {middle: figure(middle)}
    ticks[game.ante] = say("ante\n{ante:,}", ante=game.ante)
    ticks[game.stack] = say("all-in\n{stack:,}", stack=game.stack)
    plot = Plot(
        say("The textbook bet for each hand"),
        [
            say("If bets could be any size. Circles give the seats."),
            say(
                "At {seats} seats it is all-in from {all_in:.2f} up.",
                seats=seats,
                all_in=all_in[seats],
            ),
        ],
        across,
        Axis(game.ante - 0.06 * spread, game.stack + 0.04 * spread, ticks, say("Bet")),
    )
    shown = np.linspace(across.start, across.end, POINTS)
    lines = {
        count: (np.interp(shown, hands, bets), game.ante + height * spread)
        for (count, bets), height in zip(curves.items(), (0.75, 0.5, 0.25), strict=True)
    }
    plot.numbered_lines(shown, lines, chosen=seats)
    half = 0.5
    told = " ".join(
        say(
            "At {count} seats a hand of {half:g} bets {chips}, and hands from {all_in:.2f} up go "
            "all-in.",
            count=count,
            half=half,
            chips=chips(bets[len(bets) // 2]),
            all_in=all_in[count],
        )
        for count, bets in curves.items()
    )
    return plot.sheet.finish(
        say(
            "Line chart of the textbook bet for each hand, rising from the ante, {ante:,}, to "
            "all-in, {stack:,}. The more seats, the later it rises. {told}",
            ante=game.ante,
            stack=game.stack,
            told=told,
        ),
    )
