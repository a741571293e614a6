"""A heat map of how often each hand makes each bet."""

from math import ceil

import numpy as np

from bot.screens.charts.plot import Axis, Plot, share_axis, whole_axis
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Image
from bot.screens.pictures.sketch import FAINT, SMALL
from engine.families.bettors import Laddered
from engine.family import advice_on
from engine.games.pots import HAND_VALUES
from engine.phrases import phrase, sentences
from engine.policy import Floats, Policy

MOST_COLUMNS = 100
MOST_ROWS = 20
_SCALE = {0: "0", 0.05: "5%", 0.25: "25%", 0.5: "50%", 1: "100%"}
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
    cells, firsts = pooled(policy[""].rows)
    notes = [say("The equilibrium at {seats} seats. Brighter is more often.", seats=seats)]
    if (group := firsts[2] - firsts[1] if firsts[2:] else 1) > 1:
        notes.append(say("Between ante and all-in, a row is {group} bets.", group=group))
    rows = np.linspace(0, len(firsts) - 1, 4).round().astype(int).tolist()
    ticks = {row: figure(game.ladder[firsts[row]]) for row in rows}
    ticks[rows[0]] = say("ante\n{ante:,}", ante=game.ante)
    ticks[rows[-1]] = say("all-in\n{stack:,}", stack=game.stack)
    bets = Axis(-0.5, len(firsts) - 0.5, ticks, up)
    plot = Plot(title, notes, _hands_axis(game, across, lowest), bets, spare=41)
    # Bluffs are spread thin: on an even scale they would vanish.
    plot.sheet.heat((plot.left, plot.top), (plot.right, plot.bottom), np.sqrt(cells.T[::-1]))
    scale = np.linspace(1, 0, 100)[:, None]
    plot.sheet.heat((plot.right + 5, plot.top), (plot.right + 13, plot.bottom), scale)
    for chance, label in _SCALE.items():
        height = plot.bottom - (plot.bottom - plot.top) * chance**0.5
        plot.sheet.write((plot.right + 16, height), label, SMALL, FAINT)
    return plot.sheet.finish(
        say(
            "Heat map. {title}, from {ante:,} to {stack:,}, at {seats} seats. {advice}",
            title=title,
            ante=game.ante,
            stack=game.stack,
            seats=seats,
            advice=sentences(*advice_on(game, seats, policy)[:2]),
        ),
    )


def _hands_axis(game: Laddered, label: str, lowest: int) -> Axis:
    if game.hand_values == HAND_VALUES:
        return share_axis(say("Your hand (high is good)"))
    axis = whole_axis(lowest - 0.5, lowest + game.hand_values - 0.5, label)
    if game.hand_look(0).kind != "card":
        return axis
    hands = range(game.hand_values)
    return axis._replace(ticks={lowest + each: say(game.hand_text(each)) for each in hands})


def pooled(rows: Floats) -> tuple[Floats, list[int]]:
    """Cells large enough to see, by hands and then bets, and the first bet of each group.

    The ante and all-in keep cells of their own, since they are played far more than the others.
    """
    hands, bets = rows.shape
    group = max(1, ceil((bets - 2) / (MOST_ROWS - 2)))
    firsts = [0, *range(1, bets - 1, group), bets - 1]
    columns = [part.mean(axis=0) for part in np.array_split(rows, min(hands, MOST_COLUMNS))]
    return np.add.reduceat(np.array(columns), firsts, axis=1), firsts
