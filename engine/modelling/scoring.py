"""What a counter gains over equilibrium play, estimated from a player's own hands.

The estimate starts from what the counter would lose to an equilibrium player. Each choice then
adds how far it favoured the counter, beside the equilibrium's mix with the same hand. That leaves
out the luck of the deal, and the choices of an equilibrium player add nothing on average.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from engine.family import family_of
from engine.game import View
from engine.modelling.layout import NEVER, Layout, reaches
from engine.modelling.response import worth_against_alike
from engine.modelling.sightings import sightings
from engine.policy import Floats, Policy
from engine.solvers.best_response import evaluate
from engine.solvers.interior_point import NUDGE
from engine.solvers.tree import Point


def gains(
    layout: Layout, counter: Policy, views: Sequence[View], history: Sequence[View]
) -> list[float]:
    """One estimate for each view. `history` shows how often rivals let each choice arise."""
    if layout.root:
        return _in_turn(layout, layout.root, counter, views, history)
    spot = layout.spots[""]
    change = (counter[""].rows - spot.rows) / len(spot.rows)
    usual = worth_against_alike(layout, spot.rows)
    # Nothing gains from the equilibrium, though rounding hands to ranges can make it seem to.
    start = min(0.0, float((change * usual).sum()))
    if family_of(layout.game).stopping_point:
        favours = usual - worth_against_alike(layout, counter[""].rows)
        return [start + gain for gain in _by_rung(layout, favours, views, history)]

    @cache
    def favour(held: int, move: int) -> float:
        """How far one move favours the counter, found by nudging all the rivals toward it."""
        rows = spot.rows.copy()
        rows[held] *= 1 - NUDGE * len(rows)
        rows[held, move] += NUDGE * len(rows)
        slope = (worth_against_alike(layout, rows) - usual) / NUDGE
        return float((change * slope).sum()) / (layout.seats - 1)

    return [
        start + favour(layout.range_of(hand), choices[0].first)
        for view in views
        for hand, choices in sightings(layout, view, view.seat or 0)
    ]


def _by_rung(
    layout: Layout, favours: Floats, views: Sequence[View], history: Sequence[View]
) -> list[float]:
    """The clock, as a choice to drop or stay on each rung. A rung rarely seen counts for more."""
    mixes = layout.spots[""].rows + NEVER
    from_here = (mixes * favours)[:, ::-1].cumsum(axis=1) / mixes[:, ::-1].cumsum(axis=1)
    from_here = from_here[:, ::-1]
    rungs = mixes.shape[1] - 1
    reached, rival_dropped = np.zeros(rungs + 1), np.zeros(rungs + 1)
    for view in history:
        reached[: view.stage] += 1
        rival_dropped[view.stage - 1] += any(seat != view.seat for seat, _ in view.actions)
    allowed = np.append(1, np.cumprod(1 - rival_dropped / np.maximum(reached, 1)))
    found = []
    for view in views:
        held, played = layout.range_of(view.hand), min(view.stage, rungs)
        after = from_here[held, 1 : played + 1].copy()
        if view.seat in dict(view.actions):
            after[-1] = favours[held, played - 1]
        found.append(float(((after - from_here[held, :played]) / allowed[:played]).sum()))
    return found


def _in_turn(
    layout: Layout, root: Point, counter: Policy, views: Sequence[View], history: Sequence[View]
) -> list[float]:
    balanced, points = layout.balanced(), {point.line: point for point in root.points()}
    starts = [0.0, 0.0]
    favours: dict[str, Floats] = {}
    for seat in (0, 1):
        theirs = {line: counter[line] for line in counter if layout.spots[line].mover != seat}
        for sign, rival in ((1, balanced), (-1, balanced | theirs)):
            value, worths = evaluate(root, layout.chances, seat, rival, balanced)
            starts[seat] += sign * value
            reach = reaches(root, layout.chances, rival)
            for line, worth in worths.items():
                weighed = sign * worth * reach[line][1 - seat].sum()
                favours[line] = favours.get(line, 0) + weighed
    allowed = _allowed(root, history)
    found = []
    for view in views:
        seat = view.seat or 0
        gain = min(0.0, starts[seat])
        for hand, choices in sightings(layout, view, seat):
            held = layout.range_of(hand)
            for line, move, _ in choices:
                if line not in favours:
                    continue
                usual = (favours[line] * layout.spots[line].rows).sum(axis=1)
                # Where a card may be thrown away unnamed, only the average card is a fair measure.
                hidden = any(isinstance(p, Point) and p.fresh for p in points[line].after.values())
                expected = layout.chances[seat] @ usual if hidden else usual[held]
                gain += float(favours[line][held, move] - expected) / allowed[line]
        found.append(gain)
    return found


def _allowed(root: Point, history: Sequence[View]) -> dict[str, float]:
    """For each point, the share of the time that the mover's real rivals played toward it."""
    visits: Counter[tuple[int | None, str]] = Counter()
    for view in history:
        moves = view.line.split()
        visits.update((view.seat, " ".join(moves[:made])) for made in range(len(moves) + 1))
    shares = {root.line: [1.0, 1.0]}
    for point in root.points():
        watcher = 1 - point.mover
        for child in point.after.values():
            if isinstance(child, Point):
                onward = shares[child.line] = shares[point.line].copy()
                onward[watcher] *= visits[watcher, child.line] / max(visits[watcher, point.line], 1)
    return {point.line: shares[point.line][point.mover] for point in root.points()}
