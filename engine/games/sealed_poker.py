"""Sealed poker: all bet at once, the highest bet wins, and hands only break ties."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine import options
from engine.game import View
from engine.games import pots
from engine.games.sealed_bets import Deal, SealedBets


@dataclass(frozen=True)
class SealedPoker(SealedBets):
    ante: int = options.number(10, "the smallest bet")
    stack: int = options.number(100, "the largest bet: all-in")
    step: int = options.number(None, "the gap between bets: 1, or 10 with cards")
    cards: int | None = options.number(None, "deal one of this many ranks", least=2, most=52)

    key = "sealed-poker"
    title = "Sealed poker"
    pitch = "Everyone bets at once. The biggest bet takes the pot."
    only_in_a_tie = "Hands count only in a tie."
    family = "engine.families.ladders:sealed_poker"
    presets = {"Thirteen cards": "cards=13", "All or ante": "step=90"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "step", self.step or (10 if self.cards else 1))
        super().__post_init__()

    @cached_property
    def ladder(self) -> tuple[int, ...]:
        antes, bets = (20, 20) if self.cards else (200, 1000)
        return pots.ladder(self.ante, self.stack, self.step, most_antes=antes, most_bets=bets)

    @property
    def hand_values(self) -> int:
        return self.cards or pots.HAND_VALUES

    def break_tie(self, tied: list[int], state: Deal) -> list[int]:
        best = max([state.hands[seat] for seat in tied])
        return [seat for seat in tied if state.hands[seat] == best]

    def tie_verdict(
        self, view: View, tied: list[int], winners: Sequence[int], names: Sequence[str]
    ) -> str:
        best = self.hand_text(view.hands[winners[0]] or 0)
        if winners[1:]:
            return f"and the highest of their hands are equal, at {best}"
        return f"so the highest of their hands, {best}, takes it"

    def rules(self) -> tuple[str, str, str]:
        hands = f"card from 1 to {self.cards}" if self.cards else "hand from 0.0000 to 0.9999"
        return (
            f"You get a secret {hands}. High is good.",
            f"Everyone bets {self.ante:,} to {self.stack:,} chips at once, in secret, "
            "and every bet goes into the pot.",
            f"The highest **bet** takes the pot. {self.only_in_a_tie}",
        )

    def example(self) -> str:
        bets = list(self.ask.quick.values())
        theirs, yours = bets[len(bets) // 2 - 1 :][:2]
        return (
            f"You hold a poor hand and bet {yours:,}. Your rival holds a great one but bets "
            f"{theirs:,}. You win their {theirs:,}, with the worse hand."
        )

    def options_text(self) -> str:
        return super().options_text() + f" · cards from 1 to {self.cards}" * bool(self.cards)

    def hand_text(self, hand: int) -> str:
        return f"{hand + 1} of {self.cards}" if self.cards else pots.decimal(hand)

    def hand_hint(self, hand: int) -> str:
        return pots.beats(hand, self.hand_values)
