"""Bots against bots, through the same rules that deal a real table."""

from collections.abc import Iterator, Sequence
from hashlib import shake_256
from itertools import count
from math import sqrt
from typing import NamedTuple

import numpy as np

from engine.chance import Chance
from engine.family import Bot
from engine.game import AnyGame, Ask, Move, Step, View
from engine.opponents import PARTNER, SHARK, choose, player_of, settled_move, shark
from engine.policy import Policy

FRACTIONS_A_BLOCK = 1_000


class Estimate(NamedTuple):
    """In the game's unit, for each hand."""

    mean: float
    standard_error: float | None
    """None until there are two rounds to compare."""


class Simulation:
    """A run of hands, in constant memory. Stopping and going on changes nothing."""

    def __init__(
        self, game: AnyGame, bots: Sequence[Bot], equilibrium: Policy, secret: bytes
    ) -> None:
        self.hands = 0
        self._game, self._bots, self._equilibrium, self._secret = game, bots, equilibrium, secret
        self._fractions = _fractions(Chance(secret))
        self._players = [
            None if bot.name in (SHARK, PARTNER) else player_of(bot, game, len(bots), equilibrium)
            for bot in bots
        ]
        places = range(len(bots))
        self._pasts: list[tuple[View, ...]] = [()] * len(bots)
        self._remembering = [place for place in places if bots[place].memory]
        self._totals, self._squares = [0] * len(bots), [0] * len(bots)
        # For each hand of a round, the bot in each seat, by its place in `bots`.
        self._seatings = [
            [(seat + turn) % len(bots) for seat in places] for turn in range(game.round_hands)
        ]
        # By place and not by seat, so that a read follows its subject when the roles swap.
        self._reads: dict[int, dict[int, shark.Read]] = {
            place: {rival: {} for rival in places if rival != place}
            for place in places
            if bots[place].name == SHARK
        }

    def play(self, hands: int) -> None:
        """Plays that many more hands, and then any that are left of the last round."""
        target, totals, squares = self.hands + hands, self._totals, self._squares
        first, *rotated = self._seatings
        while self.hands < target:
            won = self._play_hand(first)
            for seating in rotated:
                payoffs = self._play_hand(seating)
                won = tuple([chips + payoffs[seating.index(n)] for n, chips in enumerate(won)])
            for place, chips in enumerate(won):
                totals[place] += chips
                squares[place] += chips * chips

    def estimates(self) -> list[Estimate]:
        """Each bot's winnings. Rounds are the samples, since uneven roles are not noise."""
        rounds, scale = self.hands // self._game.round_hands, self.hands * self._game.unit
        return [
            Estimate(
                total / scale,
                sqrt((rounds * squares - total**2) / (rounds - 1)) / scale if rounds > 1 else None,
            )
            for total, squares in zip(self._totals, self._squares, strict=True)
        ]

    def _play_hand(self, seating: Sequence[int]) -> tuple[int, ...]:
        game, players, fractions, pasts = self._game, self._players, self._fractions, self._pasts
        self.hands += 1
        # Nobody needs a receipt for this hand, so its seed can skip a table's costly keyed hash.
        state = game.deal(len(seating), Chance(self._secret + self.hands.to_bytes(8)))
        while isinstance(step := game.next_step(state), Step):
            moves: dict[int, Move] = {}
            for seat, ask in step.asks.items():
                if (settled := settled_move(ask)) is not None:
                    moves[seat] = settled
                elif player := players[place := seating[seat]]:
                    moves[seat] = player(game.view(state, seat), ask, next(fractions), pasts[place])
                else:
                    moves[seat] = self._informed_move(state, seating, seat, ask)
            state = game.advance(state, moves)
        if self._reads or self._remembering:
            self._observe(state, seating)
        return step.payoffs

    def _informed_move(self, state: object, seating: Sequence[int], seat: int, ask: Ask) -> Move:
        """For the bots that know more than their own view."""
        game, place = self._game, seating[seat]
        name = self._bots[place].name
        partners = [
            game.view(state, other)
            for other, mate in enumerate(seating)
            if other != seat and self._bots[mate].name == name == PARTNER
        ]
        reads = {seating.index(rival): read for rival, read in self._reads.get(place, {}).items()}
        view, fraction = game.view(state, seat), next(self._fractions)
        return choose(
            name, game, len(seating), self._equilibrium, view, ask, fraction, partners, reads
        )

    def _observe(self, state: object, seating: Sequence[int]) -> None:
        for place in self._remembering:
            past = (*self._pasts[place], self._game.view(state, seating.index(place)))
            self._pasts[place] = past[-self._bots[place].memory :]
        for place, reads in self._reads.items():
            view = self._game.view(state, seating.index(place))
            for rival, read in reads.items():
                reads[rival] = shark.observe(
                    self._game, len(seating), self._equilibrium, read, view, seating.index(rival)
                )


def _fractions(chance: Chance) -> Iterator[float]:
    """Uniform on [0, 1), without end. One draw is stretched over a block, to save hashing."""
    for block in count():
        stream = shake_256(chance.draw(f"moves {block}").to_bytes(32))
        bits = np.frombuffer(stream.digest(8 * FRACTIONS_A_BLOCK), dtype=">u8")
        yield from ((bits >> 11) / (1 << 53)).tolist()
