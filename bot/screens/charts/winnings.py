"""A member's net chips over time."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.screens.charts import canvas
from bot.screens.core.screen import Image
from bot.screens.core.words import signed
from bot.screens.pictures import sketch

MINUTE, DAY = 60, 86_400


def winnings_chart(points: Sequence[tuple[float, int]]) -> Image:
    """`points` are (Unix time, running net chips), oldest first. There must be at least one."""
    times, totals = [time for time, _ in points], [total for _, total in points]
    first, last, high, low = times[0], times[-1], max(totals), min(totals)
    dates = " to ".join(dict.fromkeys(_written(time, "{day} %b %Y") for time in (first, last)))
    axes = canvas.start(f"Net chips: {signed(totals[-1])}", [f"{dates} (UTC)"], height=3.6)
    # Chips change at a moment and then stay, so the line moves in steps.
    axes.step(times, totals, where="post", color=sketch.BLUE, linewidth=2)
    axes.fill_between(times, totals, step="post", color=sketch.BLUE, alpha=0.2, linewidth=0)
    axes.plot(last, totals[-1], "o", color=sketch.INK, markersize=8, clip_on=False)
    axes.axhline(0, color=sketch.FAINT, linewidth=1, zorder=1)
    room = max(1, 0.08 * (max(high, 0) - min(low, 0)))
    axes.set_ylim(min(low, 0) - room, max(high, 0) + room)
    canvas.whole_ticks(axes, "y", signs=True)

    span = last - first
    margin = max(0.03 * span, 0.1)
    axes.set_xlim(first - margin, last + margin)
    ticks = [first, first + span / 2, last] if span >= 2 else [last]
    axes.set_xticks(ticks, [_written(tick, _pattern(span)) for tick in ticks])
    axes.tick_params(axis="x", length=4)
    start, end = (_written(time, "{day} %b %Y %H:%M") for time in (first, last))
    return canvas.finish(
        axes,
        f"Line chart of net chips from {start} to {end} UTC. It starts at {signed(totals[0])} and "
        f"ends at {signed(totals[-1])}. Its high is {signed(high)} and its low {signed(low)}.",
    )


def _pattern(span: float) -> str:
    """A time format in which the first, middle and last times all read differently."""
    if span < 3 * MINUTE:
        return "%H:%M:%S"
    if span < DAY / 2:
        return "%H:%M"
    if span < 4 * DAY:
        return "%H:%M\n{day} %b"
    return "{day} %b" if span < 300 * DAY else "%b %Y"


def _written(time: float, pattern: str) -> str:
    moment = datetime.fromtimestamp(time, UTC)
    return moment.strftime(pattern.format(day=moment.day))  # `%-d` is not portable.
