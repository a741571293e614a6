"""Splits a table's result into play against the equilibrium, play against these rivals, and luck.

It reads only the player's own views, so no figure can give away a hand that they were not shown.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from engine.coach.decisions import Judge, Side
from engine.family import family_of
from engine.game import AnyGame, TurnBased
from engine.modelling.hindsight import as_played
from engine.modelling.layout import Layout, layout_of
from engine.modelling.response import worth_against_each
from engine.modelling.sightings import sightings
from engine.policy import Policy
from engine.solvers.best_response import evaluate

MOST_TOLD_APART = 5


class Played(NamedTuple):
    side: Side
    rivals: Mapping[int, Hashable]
    """Who was in each other seat, leaving out any that is known to play the equilibrium."""


class Split(NamedTuple):
    """In chips. `nash`, `read` and `luck` add up to the net."""

    nash: int
    """What the player's moves expect against equilibrium rivals."""
    read: int | None
    """What they expect beyond that against these rivals. None if it cannot be told from luck."""
    luck: int
    par: int
    """What `nash` would be with no mistake: not 0 if seats differ, or the house takes a cut."""
    flawless: bool
    """No move cost anything against equilibrium rivals, not even less than a chip."""


def split(game: AnyGame, equilibria: Mapping[int, Policy], hands: Sequence[Played]) -> Split:
    """`equilibria` is by the number of seats."""
    family = family_of(game)
    can_read = bool(family.earned or family.habits or isinstance(game, TurnBased))
    par = nash = read = 0.0
    for seats, equilibrium in equilibria.items():
        these = [hand for hand in hands if len(hand.side.end.hands) == seats]
        judge = Judge(game, seats, equilibrium)
        values = family.seat_values(seats, equilibrium) if family.seat_values else [0] * seats
        for side, rivals in these:
            value = values[side.end.seat or 0]
            expected = value - sum(each.loss for each in judge.decisions(side))
            par, nash = par + value, nash + expected
            read -= expected if rivals else 0
        if can_read and (against_others := [hand for hand in these if hand.rivals]):
            read += _expected(game, seats, equilibrium, against_others)
    net, first = sum(hand.side.payoff for hand in hands), round(nash * game.unit)
    if not can_read and any(hand.rivals for hand in hands):
        return Split(first, None, net - first, round(par * game.unit), nash == par)
    both = round((nash + read) * game.unit)
    return Split(first, both - first, net - both, round(par * game.unit), nash == par)


def rivals_as_seen(layout: Layout, hands: Sequence[Played]) -> dict[Hashable, Policy]:
    seen = defaultdict(list)
    for side, rivals in hands:
        for seat, rival in rivals.items():
            seen[rival].append((side.end, seat))
    return {rival: as_played(layout, views) for rival, views in seen.items()}


def _expected(game: AnyGame, seats: int, equilibrium: Policy, hands: Sequence[Played]) -> float:
    """What the player's moves expect, in units, against these rivals as they played."""
    if earned := family_of(game).earned:
        return sum(earned(hand.side.end) for hand in hands)
    layout = layout_of(game, seats, equilibrium)
    styles, line_ups = rivals_as_seen(layout, hands), defaultdict(list)
    for side, rivals in hands:
        line_ups[frozenset(rivals.values())].append(side)
    total = 0.0
    for line_up, sides in line_ups.items():
        known = [style for rival, style in styles.items() if rival in line_up]
        total += _against(layout, known + [layout.balanced()] * (seats - 1 - len(known)), sides)
    return total


def _against(layout: Layout, rivals: Sequence[Policy], sides: Sequence[Side]) -> float:
    """What the best play would win over all deals, less what each move made gives up."""
    if layout.root:
        best = [evaluate(layout.root, layout.chances, seat, rivals[0])[0] for seat in (0, 1)]
    else:
        worth = worth_against_each(layout, [rival[""].rows for rival in rivals], MOST_TOLD_APART)
        best = [float(worth.max(axis=1).mean())] * layout.seats
    if layout.seats == 2:
        judge = Judge(layout.game, layout.seats, rivals[0])
        given_up = sum(each.shortfall for side in sides for each in judge.decisions(side))
    else:
        given_up = sum(
            float(worth[layout.range_of(hand)].max() - worth[layout.range_of(hand), choice.first])
            for side in sides
            for hand, (choice,) in sightings(layout, side.end, side.end.seat or 0)
        )
    return sum(best[side.end.seat or 0] for side in sides) - given_up
