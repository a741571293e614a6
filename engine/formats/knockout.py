"""Pairs, down to a final. Slots 2n and 2n + 1 of a round meet, for slot n of the next."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from engine import pairing
from engine.formats.base import Berth, Format, Past, Round, Seating
from engine.game import AnyGame
from engine.phrases import phrase
from engine.reading import BadInput
from engine.scoring import Merit

TIE_BREAKS, TIE_BREAK_HANDS = 2, 2


class Match(NamedTuple):
    sides: list[Berth]
    """The higher seed first. There is only one in a bye."""
    winner: Berth | None


class Bracket(NamedTuple):
    berths: Sequence[Berth]

    @property
    def rounds(self) -> int:
        return (len(self.in_round(1)) - 1).bit_length()

    def in_round(self, number: int) -> dict[int, Berth]:
        """By slot. The round after the final has its winner."""
        return {each.slot: each for each in self.berths if each.round == number}

    def matches(self, number: int) -> list[Match]:
        here, after = self.in_round(number), self.in_round(number + 1)
        found = []
        for slot in sorted({each // 2 for each in here}):
            sides = [here[each] for each in (2 * slot, 2 * slot + 1) if each in here]
            through = after[slot].player if slot in after else None
            winner = next((side for side in sides if side.player == through), None)
            found.append(Match(sorted(sides, key=lambda side: side.seed), winner))
        return found

    @property
    def is_finished(self) -> bool:
        return bool(self.berths) and bool(self.in_round(self.rounds + 1))

    @property
    def still_in(self) -> set[int]:
        played = (each for number in range(self.rounds) for each in self.matches(number + 1))
        out = {side.player for sides, won in played for side in sides if won not in (None, side)}
        return {each.player for each in self.berths} - out


class Knockout(Format):
    key = "knockout"
    is_for_all = False

    def check(self, name: str, game: AnyGame) -> None:
        if 2 not in game.seat_range:
            raise BadInput(
                phrase("A knockout is played in pairs, and `{name}` needs more players.", name=name)
            )

    def seat(self, past: Past, coming: Round) -> Seating:
        """Draws the bracket if need be. Whoever is absent loses; if both are, the lower seed."""
        new = [] if past.berths else _draw(coming)
        bracket, pairs = Bracket([*past.berths, *new]), []
        for sides, winner in bracket.matches(coming.number):
            here = [side for side in sides if side.player in coming.field]
            if winner is None and len(here) == 2:
                pairs.append([side.player for side in here])
            elif winner is None:
                new.append(_next_berth((here or sides)[0]))
        hands = TIE_BREAK_HANDS if past.in_round(coming.number) else None
        return Seating(pairs, new, bracket.rounds, hands, least_people=2)

    def settle(self, past: Past, number: int) -> list[Berth]:
        """More chips goes through. A level match has its tie-breaks, and then the higher seed."""
        played = past.in_round(number)
        nets, through = played[-1].nets, []
        for sides, winner in Bracket(past.berths).matches(number):
            if winner is None:
                chips = (nets.get(side.player, 0) for side in sides)
                higher, lower = (-inf if each is None else each for each in chips)
                if not (higher == lower != -inf and len(played) <= TIE_BREAKS):
                    through.append(_next_berth(sides[lower > higher]))
        return through

    def is_decided(self, past: Past, number: int) -> bool:
        return all(match.winner for match in Bracket(past.berths).matches(number))

    def still_in(self, past: Past) -> set[int] | None:
        return Bracket(past.berths).still_in if past.berths else None

    def merits(self, past: Past) -> dict[int, Merit]:
        """The round reached, then the seed. Every round rests on the last, so a void undoes all."""
        if not Bracket(past.berths).is_finished or any(each.is_void for each in past.contests):
            return {}
        climbed = sorted(each for each in past.berths if each.player not in past.struck)
        return {each.player: (each.round, -each.seed) for each in climbed}


def _draw(coming: Round) -> list[Berth]:
    ranked = list(coming.field)
    if not coming.is_seeded:
        ranked.sort(key=lambda each: coming.chance.draw(str(each)))
    slots = pairing.bracket(ranked)
    return [Berth(1, slots.index(each), each, seed) for seed, each in enumerate(ranked, 1)]


def _next_berth(winner: Berth) -> Berth:
    return winner._replace(round=winner.round + 1, slot=winner.slot // 2)
