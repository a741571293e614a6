"""Sealed poker: all bet at once, the highest bet wins, and hands only break ties."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine import options
from engine.drama import HandLook, Story
from engine.game import View
from engine.games import pots
from engine.games.sealed_bets import Deal, SealedBets

RANKS = (*map(str, range(2, 11)), "J", "Q", "K", "A")
_NAMES = "two three four five six seven eight nine ten jack queen king ace"
_RANK_NAMES = [f"{'an' if name[0] in 'ae' else 'a'} {name}" for name in _NAMES.split()]


@dataclass(frozen=True)
class SealedPoker(SealedBets):
    ante: int = options.number(10, "the smallest bet")
    stack: int = options.number(100, "the largest bet: all-in")
    step: int = options.number(None, "the gap between bets: 1, or 10 with cards")
    cards: int | None = options.number(None, "deal one of this many ranks", least=2, most=52)

    key = "sealed-poker"
    title = "Sealed poker"
    pitch = "Biggest bet wins. If you both go all-in, the better hand does."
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

    @property
    def has_faces(self) -> bool:
        """Whether its hands are playing cards, from the ace down. More ranks would look alike."""
        return self.hand_values <= len(RANKS)

    def break_tie(self, tied: list[int], state: Deal) -> list[int]:
        best = max([state.hands[seat] for seat in tied])
        return [seat for seat in tied if state.hands[seat] == best]

    def tie_verdict(
        self, view: View, tied: list[int], winners: Sequence[int], names: Sequence[str]
    ) -> str:
        best = self.hand_look(view.hands[winners[0]] or 0).name
        if winners[1:]:
            return f"and the highest of their hands are equal, at {best}"
        return f"so the highest of their hands, {best}, takes it"

    def tie_story(self, view: View, tied: list[int], winners: Sequence[int]) -> Story | None:
        best, other = sorted((view.hands[seat] or 0 for seat in tied), reverse=True)[:2]
        whisker = max(1 if self.hand_values > 5 else 0, pots.A_WHISKER * self.hand_values)
        if view.actions[tied[0]][1] == self.ante or not 0 < best - other <= whisker:
            return None
        return pots.edged(winners[0], self.hand_look(best), self.hand_look(other))

    def rules(self) -> tuple[str, str, str]:
        hands = f"card {self._span()}" if self.cards else "hand from 0.0000 to 0.9999"
        return (
            f"You get a secret {hands}. High is good.",
            f"Everyone bets {self.ante:,} to {self.stack:,} chips at once, in secret, "
            "and every bet goes into the pot.",
            "The highest **bet** takes the pot. If the highest bets tie, the better hand does.",
        )

    def example(self) -> str:
        bets = list(self.ask.quick.values())
        theirs, yours = bets[len(bets) // 2 - 1 :][:2]
        return (
            f"You hold a poor hand and bet {yours:,}. Your rival holds a great one but bets "
            f"{theirs:,}. You win their {theirs:,}, with the worse hand."
        )

    def options_text(self) -> str:
        return super().options_text() + f" · cards {self._span()}" * bool(self.cards)

    def _span(self) -> str:
        return f"from {self.hand_text(0)} to A" if self.has_faces else f"from 1 to {self.cards}"

    def hand_text(self, hand: int) -> str:
        if self.has_faces:
            return RANKS[hand - self.hand_values]
        return f"{hand + 1} of {self.cards}" if self.cards else pots.decimal(hand)

    def hand_look(self, hand: int) -> HandLook:
        strength = hand / (self.hand_values - 1)
        if self.has_faces:
            return HandLook("card", _RANK_NAMES[hand - self.hand_values], strength)
        return HandLook("meter", self.hand_text(hand), strength)

    def hand_hint(self, hand: int) -> str:
        return pots.beats(hand, self.hand_values)
