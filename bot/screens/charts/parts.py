"""The average of each part of a move that is a list."""

import numpy as np

from bot.screens.charts import bars
from bot.screens.core.screen import Image
from engine.game import AnyGame
from engine.moves import letter
from engine.policy import Policy


def draw(game: AnyGame, seats: int, policy: Policy, title: str, across: str) -> Image:
    averages = (policy[""].rows[0] @ np.array(policy[""].actions)).tolist()
    heights = {letter(place): round(each, 1) for place, each in enumerate(averages)}
    return bars.draw(game, seats, policy, title, [], across, heights)
