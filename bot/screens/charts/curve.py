"""Sealed poker's textbook curve: the bet for each hand, if bets could be of any size."""

import numpy as np

from bot.screens.charts import canvas
from bot.screens.core.screen import Image
from engine.amounts import chips
from engine.families.bettors import curve
from engine.games.sealed_poker import SealedPoker
from engine.policy import Policy


def draw(game: SealedPoker, seats: int, policy: Policy) -> Image:
    fewest, most = game.seat_range[0], game.seat_range[-1]
    counts = (fewest, seats if fewest < seats < most else game.default_seats, most)
    hands = np.arange(game.hand_values) / game.hand_values
    curves = {
        count: game.stack * curve(hands, game.ante / game.stack, count - 1) for count in counts
    }
    all_in = {count: np.mean(bets < game.stack) for count, bets in curves.items()}
    axes = canvas.start(
        "The textbook bet for each hand",
        [
            "If bets could be any size. Circles give the seats.",
            f"At {seats} seats it is all-in from {all_in[seats]:.2f} up.",
        ],
        "Your hand (high is good)",
        "Bet",
    )
    spread = game.stack - game.ante
    for (count, bets), height in zip(curves.items(), (0.75, 0.5, 0.25), strict=True):
        bet = game.ante + height * spread
        at = (float(hands[bets.searchsorted(bet)]), bet)
        canvas.numbered_line(
            axes, (hands.tolist(), bets.tolist()), count, at, chosen=count == seats
        )
    canvas.share_ticks(axes)
    if all_in[fewest] > 0.85:  # With a deep stack the curves part only among the best hands.
        axes.set(xticks=[0.7, 0.8, 0.9, 1], xticklabels=["0.7", "0.8", "0.9", "1"], xlim=(0.7, 1))
    middle = game.ante + spread // 2
    ticks = {middle: f"{middle:,}", game.ante: f"ante\n{game.ante:,}"}
    ticks[game.stack] = f"all-in\n{game.stack:,}"
    axes.set_yticks(list(ticks), list(ticks.values()))
    told = " ".join(
        f"At {count} seats a hand of 0.5 bets {chips(bets[len(bets) // 2])}, "
        f"and hands from {all_in[count]:.2f} up go all-in."
        for count, bets in curves.items()
    )
    return canvas.finish(
        axes,
        f"Line chart of the textbook bet for each hand, rising from the ante, {game.ante:,}, to "
        f"all-in, {game.stack:,}. The more seats, the later it rises. {told}",
    )
