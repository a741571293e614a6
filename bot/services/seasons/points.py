"""Placing points, so that no game's stakes weigh more than another's."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from math import inf


def placing_points(nets: Mapping[int, int | None]) -> dict[int, float]:
    """From 0 for last to 100 for first, with ties sharing. A leaver, None, always gets 0."""
    ranked = sorted(-inf if net is None else net for net in nets.values())

    def points(net: int) -> float:
        twice_beaten = bisect_left(ranked, net) + bisect_right(ranked, net) - 1
        return 50 * twice_beaten / (len(ranked) - 1) if len(ranked) > 1 else 50

    return {member: 0 if net is None else points(net) for member, net in nets.items()}
