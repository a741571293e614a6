"""Splits a field of players into tables."""

from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise

from engine.chance import Chance
from engine.game import ONE_TABLE, AnyGame

Meetings = Mapping[frozenset[int], int]
BYE = 0
"""Stands for a missing rival, where the numbers are uneven. No player has this id."""


def assign(game: AnyGame, players: Sequence[int], met: Meetings, chance: Chance) -> list[list[int]]:
    """Makes the tables. `players` keeps its order between rounds. `met` counts past pairings."""
    if game.seat_range[-1] == 2:
        return [[player for player in pair if player != BYE] for pair in _pairs(players, met)]
    shuffled = sorted(players, key=lambda player: chance.draw(f"seat {player}"))
    count = _tables_for(game, len(players))
    return [shuffled[first::count] for first in range(count)]


def by_rank(game: AnyGame, ranked: Sequence[int]) -> list[list[int]]:
    """Makes the tables of a final, where the leaders sit together. `ranked` has the best first."""
    count = _tables_for(game, len(ranked))
    edges = [-(-len(ranked) * nth // count) for nth in range(count + 1)]
    return [list(ranked[first:last]) for first, last in pairwise(edges)]


def _tables_for(game: AnyGame, players: int) -> int:
    most = game.seat_range[-1]
    seats = most if players <= min(most, ONE_TABLE) else game.crowd_seats or most
    return -(-players // seats)


def _pairs(players: Sequence[int], met: Meetings) -> list[tuple[int, int]]:
    def repeats(*pairs: tuple[int, int]) -> int:
        return sum(met.get(frozenset(pair), 0) for pair in pairs)

    # A round robin's circle has no repeat for as long as the field stays the same.
    fixed, *ring = [*players, *[BYE] * (len(players) % 2)]
    turns = ([fixed, *ring[turn:], *ring[:turn]] for turn in range(len(ring)))
    rounds = ([(order[n], order[-1 - n]) for n in range(len(order) // 2)] for order in turns)
    pairs = min(rounds, key=lambda each: repeats(*each))
    if repeats(*pairs) and (fresh := _without_repeats([fixed, *ring], met, [20_000])):
        return fresh
    for first, second in combinations(range(len(pairs)), 2):  # Some must repeat: keep them few.
        (a, b), (c, d) = pairs[first], pairs[second]
        choices = (((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c)))
        pairs[first], pairs[second] = min(choices, key=lambda each: repeats(*each))
    return pairs


def _without_repeats(
    field: list[int], met: Meetings, tries: list[int]
) -> list[tuple[int, int]] | None:
    """A search for when people have come and gone. `tries` counts down, to bound its time."""
    if not field:
        return []
    first, *rest = field
    for rival in rest:
        tries[0] -= 1
        if tries[0] > 0 and frozenset((first, rival)) not in met:
            others = _without_repeats([each for each in rest if each != rival], met, tries)
            if others is not None:
                return [(first, rival), *others]
    return None


def bracket(ranked: Sequence[int]) -> list[int]:
    """A knockout's first round, in pairs. The best meet last, and the byes go to them."""
    seeds = [0]
    while len(seeds) < len(ranked):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    return [ranked[seed] if seed < len(ranked) else BYE for seed in seeds]
