"""The chance of each number, as bars."""

import numpy as np

from bot.screens.charts.plot import Axis, Plot, round_numbers, whole_axis
from bot.screens.core.language import figure, say
from bot.screens.core.screen import Image
from bot.screens.pictures.sketch import BLUE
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
    notes = [
        say("An approximate equilibrium for {seats:,} players.", seats=seats)
        if seats > LARGEST_EXACT
        else say("The equilibrium for {seats:,} players.", seats=seats)
    ]
    if rest > 1e-4:
        notes.append(say("Above {count:,}: {share} in all.", count=count, share=percent(rest)))
    top, is_labelled = 1.1 * chances.max(), count <= MOST_LABELLED
    if is_labelled:
        numbers = Axis(0.4, max(count, 3) + 0.6, {n: str(n) for n in range(1, count + 1)}, across)
        plot = Plot(title, notes, numbers, Axis(0, top))
    else:
        millionths = round_numbers(0, 1e6 * top, most=4)
        ticks = {each / 1e6: figure(each / 1e4, "g") + "%" for each in millionths}
        plot = Plot(title, notes, whole_axis(0.5, count + 0.5, across), Axis(0, top, ticks))
    if count > MOST_BARS:  # Separate bars would be thinner than a pixel.
        plot.columns(np.zeros(count), chances, BLUE)
    else:
        for number, chance in enumerate(chances, 1):
            label = say(percent(chance)) if chance >= 0.0095 else "<1%"
            plot.bar(number, chance, label if is_labelled else "")
    shares = ", ".join(
        f"{number}: {say(percent(chance))}" for number, chance in enumerate(chances[:12], 1)
    )
    told = sentences(*advice_on(game, seats, policy)[:2]) if count > 12 else f"{shares}."
    return plot.sheet.finish(
        say("Bar chart. {title}. {note} {told}", title=title, note=notes[0], told=told)
    )
