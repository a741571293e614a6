"""Sealed poker: all bet at once, the highest bet wins, and hands only break ties."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from engine import options
from engine.chance import Chance
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games import pots


class Deal(NamedTuple):
    hands: tuple[int, ...]
    luck: int
    bets: tuple[int, ...] = ()


@dataclass(frozen=True)
class SealedPoker(Game[Deal]):
    ante: int = options.number(10, "the smallest bet")
    stack: int = options.number(100, "the largest bet: all-in")
    step: int = options.number(1, "the gap between bets")

    key = "sealed-poker"
    title = "Sealed poker"
    pitch = "Everyone bets at once. The biggest bet takes the pot."
    seat_range = range(2, 11)
    default_seats = 4
    unit_name = "ante"

    def __post_init__(self) -> None:
        _ = self.ladder  # Refuses options that make no game.

    @cached_property
    def ladder(self) -> tuple[int, ...]:
        return pots.ladder(self.ante, self.stack, self.step, most_antes=200, most_bets=1000)

    @cached_property
    def ask(self) -> Ask:
        ladder = self.ladder
        between = [ladder[len(ladder) * sixths // 6] for sixths in (1, 2, 3)]
        round_bets = [bet for bet in (2 * self.ante, 4 * self.ante, 7 * self.ante) if bet in ladder]
        if len(round_bets) == len(between) and self.stack <= 20 * self.ante:
            between = round_bets
        gaps = f", in steps of {self.step:,} from the ante" if self.step > 1 else ""
        return Ask(
            verb="bet",
            moves=ladder,
            default=self.ante,
            quick={
                f"Ante {self.ante:,}": self.ante,
                **{f"{bet:,}": bet for bet in between if self.ante < bet < self.stack},
                f"All-in {self.stack:,}": self.stack,
            },
            prompt=f"Bet from {self.ante:,} (the ante) to {self.stack:,} (all-in){gaps}.",
            words=dict.fromkeys(("ante", "min", "minimum"), self.ante)
            | dict.fromkeys(("all-in", "all", "max", "maximum", "shove"), self.stack),
        )

    @property
    def unit(self) -> int:
        return self.ante

    @property
    def hand_values(self) -> int:
        return pots.HAND_VALUES

    def most_at_stake(self) -> int:
        return self.stack

    def deal(self, seats: int, chance: Chance) -> Deal:
        return Deal(pots.deal_hands(seats, self.hand_values, chance), chance.draw("luck"))

    def next_step(self, state: Deal) -> Step | Result:
        hands, luck, bets = state
        if not bets:
            return Step(dict.fromkeys(range(len(hands)), self.ask))
        ranks = list(zip(bets, hands, strict=True))
        best = max(ranks)
        return pots.award(bets, [seat for seat, rank in enumerate(ranks) if rank == best], luck)

    def advance(self, state: Deal, moves: Mapping[int, Move]) -> Deal:
        bets = tuple([int(moves[seat]) for seat in range(len(state.hands))])
        return Deal(state.hands, state.luck, bets)

    def view(self, state: Deal, seat: int | None) -> View:
        if state.bets:
            return View(seat, state.hands, tuple(enumerate(state.bets)))
        return View(seat, pots.own_hand(state.hands, seat))

    def rules(self) -> tuple[str, str, str]:
        return (
            "You get a secret hand from 0.0000 to 0.9999. High is good.",
            f"Everyone bets {self.ante:,} to {self.stack:,} chips at once, in secret, "
            "and every bet goes into the pot.",
            "The highest **bet** takes the pot. Hands only matter between equal highest bets.",
        )

    def example(self) -> str:
        return (
            "You hold 0.2100 and bet 40. Your rival holds 0.9000 but bets 30. "
            "You win their 30, with the worse hand."
        )

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        bets = [int(bet) for _, bet in view.actions]
        top, pot = max(bets), sum(bets)
        winners = pots.listed([names[seat] for seat in result.winners])
        if len(result.winners) > 1:
            return f"{winners} split the pot of {pot:,}: the same top bet, and equal hands."
        if bets.count(top) > 1:
            return (
                f"{winners} wins the pot of {pot:,}: {bets.count(top)} players tied for the "
                f"highest bet, {top:,}, so the best of their hands takes it."
            )
        return f"{winners} wins the pot of {pot:,} with the highest bet, {top:,}."

    def hand_text(self, hand: int) -> str:
        return pots.decimal(hand)

    def hand_hint(self, hand: int) -> str:
        return pots.beats(hand, self.hand_values)

    def move_text(self, move: Move) -> str:
        return f"bet {move:,} (all-in)" if move == self.stack else f"bet {move:,}"
