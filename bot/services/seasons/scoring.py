"""A match's points, which results count toward a season, and what they make. No database here."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import fsum, inf
from typing import NamedTuple

MOST_MEETINGS = 3  # The least with which eight friends can fill 20 matches: 7 rivals, 3 each.
MOST_COUNTED = 500

_SLACK = 1e-9  # Seven sevenths must make a whole meeting.
_MATCH_IDS = 2**36
BAND = 100 * (MOST_COUNTED + 1) * _MATCH_IDS
"""The merit that one whole point of the mean is worth."""


class Rules(NamedTuple):
    most_matches: int = 20
    least_matches: int = 5
    most_meetings: int = MOST_MEETINGS


class Placing(NamedTuple):
    """How one member did in one match."""

    match_id: int
    points: float
    rivals: int
    """How many others sat at the table."""
    table: Collection[int]
    """Who sat there. It may leave out any who are of no interest."""
    counted: bool = False


class Score(NamedTuple):
    played: int
    counted: int
    mean: float
    merit: int | None
    """Orders the standings, tie-break included. None while unranked."""


def placing_points(nets: Mapping[int, int | None]) -> dict[int, float]:
    """From 0 for last to 100 for first, with ties sharing. A leaver, None, always gets 0.

    Places are used in place of chips, so that no game's stakes weigh more than another's.
    """
    ranked = sorted(-inf if net is None else net for net in nets.values())

    def points(net: int) -> float:
        twice_beaten = bisect_left(ranked, net) + bisect_right(ranked, net) - 1
        return 50 * twice_beaten / (len(ranked) - 1) if len(ranked) > 1 else 50

    return {member: 0 if net is None else points(net) for member, net in nets.items()}


def meetings(results: Iterable[Placing]) -> dict[int, float]:
    """How often each rival was met. A match is one meeting, split among the rivals in it."""
    met: dict[int, float] = defaultdict(lambda: _SLACK)
    for result in results:
        for member_id in result.table:
            met[member_id] += 1 / max(result.rivals, 1)
    return met


def counts(rules: Rules, earlier: Iterable[Placing], rivals: Collection[int]) -> bool:
    """Whether a member's next match counts. How it went plays no part."""
    counted = [result for result in earlier if result.counted]
    if len(counted) >= rules.most_matches or not rivals:
        return False
    if sum(1 / result.rivals for result in counted) + _SLACK < rules.most_meetings:
        return True  # Nobody can be at the cap yet, which spares a crowd the sums below.
    met = meetings(counted)
    # Not "any": one familiar face must not spoil a whole table.
    return 2 * sum(met[rival] >= rules.most_meetings for rival in rivals) < len(rivals)


def recount(rules: Rules, member_id: int, results: Iterable[Placing]) -> list[Placing]:
    judged: list[Placing] = []
    for result in results:
        rivals = set(result.table) - {member_id}
        judged.append(result._replace(counted=counts(rules, judged, rivals)))
    return judged


def score(rules: Rules, results: Sequence[Placing]) -> Score:
    """A member's standing: by mean points, then more counted matches, then who got there first."""
    counted = [result for result in results if result.counted]
    hundredths = round(100 * fsum(result.points for result in counted) / max(len(counted), 1))
    merit = None
    if len(counted) >= rules.least_matches:
        earliness = _MATCH_IDS - 1 - counted[-1].match_id
        merit = (hundredths * (MOST_COUNTED + 1) + len(counted)) * _MATCH_IDS + earliness
    return Score(len(results), len(counted), hundredths / 100, merit)


def league_score(best_days: int, days: Sequence[float]) -> Score:
    """A member's standing in a league: by the total of their best days, then more days played."""
    counted = sorted(days, reverse=True)[:best_days]
    hundredths = round(100 * fsum(counted))
    merit = hundredths * BAND // (100 * best_days) + len(days)
    return Score(len(days), len(counted), hundredths / 100, merit)
