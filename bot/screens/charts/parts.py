"""A bar for each part of a move that is a list."""

from collections.abc import Sequence

import numpy as np

from bot.screens.charts.bars import bar_chart
from bot.screens.core.screen import Image
from engine.game import AnyGame
from engine.moves import letter
from engine.policy import Policy


def draw(game: AnyGame, seats: int, policy: Policy, title: str, across: str) -> Image:
    """The policy's average move."""
    averages = (policy[""].rows[0] @ np.array(policy[""].actions)).tolist()
    return parts_chart([round(each, 1) for each in averages], title, across)


def parts_chart(parts: Sequence[float], title: str, across: str = "") -> Image:
    return bar_chart(title, [], across, {letter(place): part for place, part in enumerate(parts)})
