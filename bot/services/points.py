"""Placing points, so that no game's stakes weigh more than another's."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from math import inf


def placing_points(nets: Mapping[int, int | None]) -> dict[int, float]:
    """From 0 for last to 100 for first, with ties sharing. None, for a leaver, places last."""
    scores = {member: -inf if net is None else net for member, net in nets.items()}
    ranked = sorted(scores.values())
    if len(ranked) < 2:
        return dict.fromkeys(scores, 50)
    return {
        member: 50
        * (bisect_left(ranked, score) + bisect_right(ranked, score) - 1)
        / (len(ranked) - 1)
        for member, score in scores.items()
    }
