"""What a crowd picked, against what the equilibrium expects of a crowd that size."""

from collections.abc import Mapping

import numpy as np

from bot.screens.charts import canvas
from bot.screens.core import words
from bot.screens.core.screen import Image
from engine.solvers import prize

_FEWEST_COLUMNS, _MOST_COLUMNS = 6, 50


def histogram_chart(counts: Mapping[int, int], winning: int | None) -> Image:
    """`counts` has how many picked each number, and at least two entrants."""
    entrants = sum(counts.values())
    chances = prize.equilibrium(min(entrants, prize.LARGEST_CROWD))[""].rows[0]
    theory = int(np.searchsorted(chances.cumsum(), 0.99)) + 1
    # One pick of a million must not squeeze all the others into the first column.
    reach = max(_FEWEST_COLUMNS, theory, *(n for n in [*counts, 0] if n <= max(2 * theory, 20)))
    width = -(-reach // _MOST_COLUMNS)
    columns = -(-reach // width)
    last = columns * width
    picked = np.array([counts.get(number, 0) for number in range(1, last + 1)], dtype=float)
    expected = entrants * np.pad(chances, (0, last))[:last]
    beyond = entrants - int(picked.sum())
    picked, expected = (each.reshape(columns, width).sum(axis=1) for each in (picked, expected))

    line = "Equilibrium (approximation)" if entrants > prize.LARGEST_EXACT else "Equilibrium"
    title = f"Winning number: {winning:,}" if winning else "No number was unique"
    crowd = words.counted(entrants, "entrant") + f"; {beyond:,} picked above {last:,}" * (
        beyond > 0
    )
    across = "Number picked" + f", {width:,} to a bar" * (width > 1)
    axes = canvas.start(title, [crowd], across, "Entrants")
    middles = np.arange(columns) * width + (width + 1) / 2
    axes.bar(middles, picked, 0.85 * width, color=canvas.BLUE, label="Picked")
    marker = "o" if columns <= 20 else ""
    axes.plot(middles, expected, color=canvas.ORANGE, lw=2.5, marker=marker, label=line)
    top = max(picked.max(), expected.max())
    if winning and winning <= last:
        column = (winning - 1) // width  # Clear of its neighbours too, when bars are thin.
        near = columns // 20
        above = picked[max(column - near, 0) : column + near + 1].max() + 0.08 * top
        axes.plot(winning, above, "*", ms=17, color=canvas.INK, label="Winner", clip_on=False)
    axes.set(xlim=(0.4, last + 0.6), ylim=(0, 1.55 * top))
    canvas.whole_ticks(axes, "x")
    canvas.whole_ticks(axes, "y")
    axes.legend(
        loc="upper right",
        fontsize=canvas.SMALL,
        labelcolor=canvas.INK,
        facecolor=canvas.PAPER,
        edgecolor=canvas.PAPER,
        framealpha=1,
    )
    busiest = min(counts, key=lambda number: (-counts[number], number))
    return canvas.finish(
        axes,
        f"Histogram of picks. {title}. {crowd}. The most picked was {busiest:,}, by "
        f"{counts[busiest]:,}. {line}: {entrants * chances[0]:,.1f} expected on 1, and 99% of "
        f"picks at or below {theory:,}.",
    )
