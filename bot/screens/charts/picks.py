"""The chance of each number, as bars."""

import numpy as np

from bot.screens.charts import canvas
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Image
from bot.screens.pictures import sketch
from engine.amounts import percent
from engine.family import advice_on
from engine.game import AnyGame
from engine.phrases import sentences
from engine.policy import Policy
from engine.solvers.prize import LARGEST_EXACT

MOST_LABELLED = 9
MOST_BARS = 50
SHOWN = 0.995


def draw(game: AnyGame, seats: int, policy: Policy, title: str, across: str) -> Image:
    everything = policy[""].rows[0]
    # A crowd's tail is short and shows the cliff, so only a small table's endless one is cut.
    count = (
        len(everything)
        if seats > LARGEST_EXACT
        else int(everything.cumsum().searchsorted(SHOWN)) + 1
    )
    chances, rest = everything[:count], float(everything[count:].sum())
    numbers = np.arange(1, count + 1)
    notes = [
        say("An approximate equilibrium for {seats:,} players.", seats=seats)
        if seats > LARGEST_EXACT
        else say("The equilibrium for {seats:,} players.", seats=seats)
    ]
    if rest > 1e-4:
        notes.append(say("Above {count:,}: {share} in all.", count=count, share=percent(rest)))
    axes = canvas.start(title, notes, across, grid=count > MOST_LABELLED)
    if count > MOST_BARS:  # Thousands of separate bars are slow, and thinner than a pixel.
        canvas.fill_steps(axes, (0.5, count + 0.5), np.zeros(count), chances, sketch.BLUE)
    else:
        bars = axes.bar(numbers, chances, color=sketch.BLUE)
    if count <= MOST_LABELLED:
        labels = [say(percent(chance)) if chance >= 0.0095 else "<1%" for chance in chances]
        axes.bar_label(bars, labels, color=sketch.INK, size=sketch.SMALL, padding=3)
        axes.set(xticks=numbers, yticks=[], xlim=(0.4, max(count, 3) + 0.6))
    else:
        canvas.whole_ticks(axes, "x")
        axes.set_xlim(0.4, count + 0.6)
        axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
        axes.yaxis.set_major_formatter(lambda chance, _: figure(chance * 100, "g") + "%")
    axes.set_ylim(0, chances.max() * 1.1)
    shares = ", ".join(
        f"{number}: {say(percent(chance))}" for number, chance in enumerate(chances[:12], 1)
    )
    told = sentences(*advice_on(game, seats, policy)[:2]) if count > 12 else f"{shares}."
    return canvas.finish(
        axes, say("Bar chart. {title}. {note} {told}", title=title, note=notes[0], told=told)
    )
