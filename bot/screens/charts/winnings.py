"""A member's net chips over time."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from bot.screens.charts.plot import Axis, Plot, whole_axis
from bot.screens.core.language import SPOKEN, say
from bot.screens.core.screen import Image
from bot.screens.core.words import signed
from bot.screens.pictures.sketch import BLUE, DIM_BLUE, FAINT, INK

MINUTE, DAY = 60, 86_400


def winnings_chart(points: Sequence[tuple[float, int]]) -> Image:
    """`points` are (Unix time, running net chips), oldest first. There must be at least one."""
    times, totals = [time for time, _ in points], [total for _, total in points]
    first, last, high, low = times[0], times[-1], max(totals), min(totals)
    start, end = _written(first, "yMMMd"), _written(last, "yMMMd")
    dates = start if start == end else say("{first} to {last}", first=start, last=end)
    span = last - first
    margin, room = max(0.03 * span, 0.1), max(1, 0.08 * (max(high, 0) - min(low, 0)))
    ticks = {
        tick: "\n".join(_written(tick, each) for each in _skeletons(span))
        for tick in ([first, first + span / 2, last] if span >= 2 else [last])
    }
    plot = Plot(
        say("Net chips: {chips}", chips=signed(totals[-1])),
        [say("{dates} (UTC)", dates=dates)],
        Axis(first - margin, last + margin, ticks),
        whole_axis(min(low, 0) - room, max(high, 0) + room, signs=True),
        height=170,
    )
    # Chips change at a moment and then stay, so the line moves in steps.
    steps = plot.path(np.repeat(times, 2)[1:], np.repeat(totals, 2)[:-1])
    plot.sheet.shape([(plot.x(first), plot.y(0)), *steps, (plot.x(last), plot.y(0))], DIM_BLUE)
    plot.level(0, FAINT)
    plot.sheet.lines([steps], 2, BLUE)
    plot.sheet.disc(steps[-1], 4, INK)
    start, end = (f"{_written(time, 'yMMMd')} {_written(time, 'Hm')}" for time in (first, last))
    return plot.sheet.finish(
        say(
            "Line chart of net chips from {start} to {end} UTC. It starts at {first} and ends at "
            "{last}. Its high is {high} and its low {low}.",
            start=start,
            end=end,
            first=signed(totals[0]),
            last=signed(totals[-1]),
            high=signed(high),
            low=signed(low),
        ),
    )


def _skeletons(span: float) -> list[str]:
    """Babel's formats for a label's lines, in which the first, middle and last all differ."""
    if span < 3 * MINUTE:
        return ["Hms"]
    if span < DAY / 2:
        return ["Hm"]
    if span < 4 * DAY:
        return ["Hm", "MMMd"]
    return ["MMMd"] if span < 300 * DAY else ["yMMM"]


def _written(time: float, skeleton: str) -> str:
    from babel.dates import format_skeleton

    return format_skeleton(
        skeleton, datetime.fromtimestamp(time, UTC), UTC, locale=SPOKEN.get().locale
    )
