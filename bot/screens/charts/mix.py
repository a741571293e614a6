"""A heat map of how often each hand makes each bet."""

from math import ceil

import numpy as np

from bot.screens.charts import canvas
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Image
from bot.screens.pictures import sketch
from engine.families.bettors import Laddered
from engine.family import advice_on
from engine.games.pots import HAND_VALUES
from engine.phrases import phrase, sentences
from engine.policy import Floats, Policy

MOST_COLUMNS = 100
MOST_ROWS = 20
_TITLE, _UP, _ACROSS = (
    phrase("Each hand's mix of bets"),
    phrase("Bet"),
    phrase("Your card (high is good)"),
)


def draw(
    game: Laddered,
    seats: int,
    policy: Policy,
    title: str = _TITLE,
    up: str = _UP,
    across: str = _ACROSS,
    lowest: int = 1,
) -> Image:
    """`across` labels an axis of few hands, which are numbered from `lowest`."""
    from matplotlib import colors

    cells, firsts = pooled(policy[""].rows)
    notes = [say("The equilibrium at {seats} seats. Brighter is more often.", seats=seats)]
    if (group := firsts[2] - firsts[1] if firsts[2:] else 1) > 1:
        notes.append(say("Between ante and all-in, a row is {group} bets.", group=group))
    axes = canvas.start(title, notes, up=up, grid=False)
    if game.hand_values == HAND_VALUES:
        left, right = 0.0, 1.0
        canvas.share_ticks(axes)
        axes.set_xlabel(say("Your hand (high is good)"))
    else:
        left = lowest - 0.5
        right = left + game.hand_values
        canvas.whole_ticks(axes, "x")
        if game.hand_look(0).kind == "card":
            hands = range(game.hand_values)
            axes.set_xticks(
                [lowest + each for each in hands], [say(game.hand_text(each)) for each in hands]
            )
        axes.set_xlabel(say(across))
    mesh = axes.pcolormesh(
        np.linspace(left, right, len(cells) + 1),
        np.arange(len(firsts) + 1) - 0.5,
        cells.T,
        cmap="viridis",
        # Bluffs are spread thin: on an even scale they would vanish.
        norm=colors.PowerNorm(0.5, 0, 1),
    )
    rows = np.unique(np.linspace(0, len(firsts) - 1, 4).round().astype(int))
    labels = [f"{figure(game.ladder[firsts[row]])}" for row in rows]
    axes.set_yticks(
        rows,
        [
            say("ante\n{ante:,}", ante=game.ante),
            *labels[1:-1],
            say("all-in\n{stack:,}", stack=game.stack),
        ],
    )
    scale = axes.figure.colorbar(mesh, ax=axes, pad=0.02, aspect=25)
    scale.set_ticks([0, 0.05, 0.25, 0.5, 1], labels=["0", "5%", "25%", "50%", "100%"])
    scale.ax.tick_params(colors=sketch.FAINT, labelsize=sketch.SMALL, length=0)
    return canvas.finish(
        axes,
        say(
            "Heat map. {title}, from {ante:,} to {stack:,}, at {seats} seats. {advice}",
            title=title,
            ante=game.ante,
            stack=game.stack,
            seats=seats,
            advice=sentences(*advice_on(game, seats, policy)[:2]),
        ),
    )


def pooled(rows: Floats) -> tuple[Floats, list[int]]:
    """Cells large enough to see, by hands and then bets, and the first bet of each group.

    The ante and all-in keep cells of their own, since they are played far more than the others.
    """
    hands, bets = rows.shape
    group = max(1, ceil((bets - 2) / (MOST_ROWS - 2)))
    firsts = [0, *range(1, bets - 1, group), bets - 1]
    columns = [part.mean(axis=0) for part in np.array_split(rows, min(hands, MOST_COLUMNS))]
    return np.add.reduceat(np.array(columns), firsts, axis=1), firsts
