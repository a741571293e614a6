"""Everyone plays every round, and each round's place gives points."""

from collections import Counter
from collections.abc import Collection
from math import inf

from engine import pairing
from engine.formats.base import Format, Nets, Past, Round, Seating
from engine.scoring import Merit, shares_beaten

LAST_ROUND_WEIGHT = 2


def round_points(nets: Nets, struck: Collection[int] = ()) -> dict[int, float]:
    """From 0 for last to 100 for first, so that no game's stakes weigh more. A leaver gets 0."""
    chips = {who: -inf if net is None else net for who, net in nets.items() if who not in struck}
    return {who: 0 if nets[who] is None else share for who, share in shares_beaten(chips).items()}


def scored_rounds(past: Past) -> list[dict[int, float]]:
    """The points of each round that counts, the earliest first."""
    counted = (each for each in past.contests if not each.is_void)
    found = ((each.weight, round_points(each.nets, past.struck)) for each in counted)
    return [{who: weight * each[who] for who in each} for weight, each in found if each]


class Points(Format):
    key = "points"
    is_for_all = True

    def seat(self, past: Past, coming: Round) -> Seating:
        """Pairs avoid a repeat. In the final, the leaders sit together."""
        game, field = coming.game, coming.field
        if coming.is_final and game.seat_range[-1] > 2:
            merits = self.merits(past)
            ranked = sorted(field, key=lambda each: merits.get(each, (0,)), reverse=True)
            return Seating(pairing.by_rank(game, ranked))
        met = Counter(
            frozenset(table if len(table) == 2 else [*table, pairing.BYE])
            for contest in past.contests
            if contest.is_in_pairs
            for table in contest.tables
        )
        return Seating(pairing.assign(game, field, met, coming.chance))

    def merits(self, past: Past) -> dict[int, Merit]:
        """Total points, then rounds won, then each round's points from the latest."""
        rounds = scored_rounds(past)[::-1]
        bests = [max(each.values()) for each in rounds]
        if not any(bests):
            return {}

        def merit(player: int) -> tuple[float, ...]:
            points = [each.get(player, 0) for each in rounds]
            wins = sum(each.get(player) == best for each, best in zip(rounds, bests, strict=True))
            return round(sum(points), 6), wins, *points

        return {player: merit(player) for player in sorted(set[int]().union(*rounds))}
