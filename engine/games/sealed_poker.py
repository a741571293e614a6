"""Sealed poker: all bet at once, the highest bet wins, and hands only break ties."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine import options
from engine.drama import HandLook, Story
from engine.game import View
from engine.games import pots
from engine.games.sealed_bets import Deal, SealedBets
from engine.phrases import joined, phrase

RANKS = (*map(str, range(2, 11)), "J", "Q", "K", "A")
_RANK_NAMES = (
    phrase("a two"),
    phrase("a three"),
    phrase("a four"),
    phrase("a five"),
    phrase("a six"),
    phrase("a seven"),
    phrase("an eight"),
    phrase("a nine"),
    phrase("a ten"),
    phrase("a jack"),
    phrase("a queen"),
    phrase("a king"),
    phrase("an ace"),
)


@dataclass(frozen=True)
class SealedPoker(SealedBets):
    ante: int = options.number(10, phrase("the smallest bet"))
    stack: int = options.number(100, phrase("the largest bet: all-in"))
    step: int = options.number(None, phrase("the gap between bets: 1, or 10 with cards"))
    cards: int | None = options.number(
        None, phrase("deal one of this many ranks"), least=2, most=52
    )

    key = "sealed-poker"
    title = phrase("Sealed poker")
    pitch = phrase("The biggest bet wins, and an outbid bet is lost. Hands only break ties.")
    only_in_a_tie = phrase("Hands count only in a tie.")
    family = "engine.families.ladders:sealed_poker"
    presets = {phrase("Thirteen cards"): "cards=13", phrase("All or ante"): "step=90"}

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
        n, bet = len(tied), view.actions[tied[0]][1]
        if winners[1:]:
            return phrase(
                "{n} players tied for the highest bet, {bet:,}, and the highest of their hands "
                "are equal, at {best}.",
                n=n,
                bet=bet,
                best=best,
            )
        return phrase(
            "{n} players tied for the highest bet, {bet:,}, so the highest of their hands, "
            "{best}, takes it.",
            n=n,
            bet=bet,
            best=best,
        )

    def tie_story(self, view: View, tied: list[int], winners: Sequence[int]) -> Story | None:
        best, other = sorted((view.hands[seat] or 0 for seat in tied), reverse=True)[:2]
        whisker = max(1 if self.hand_values > 5 else 0, pots.A_WHISKER * self.hand_values)
        if view.actions[tied[0]][1] == self.ante or not 0 < best - other <= whisker:
            return None
        return pots.edged(winners[0], self.hand_look(best), self.hand_look(other))

    def rules(self) -> tuple[str, str, str]:
        return (
            phrase(
                "You get a secret card from {lowest} to {highest}. High is good.", **self._span()
            )
            if self.cards
            else phrase(
                "You get a secret hand from {lowest:.4f} to {highest:.4f}. High is good.",
                **pots.SPAN,
            ),
            phrase(
                "Everyone bets {ante:,} to {stack:,} chips at once, in secret, and every bet goes "
                "into the pot.",
                ante=self.ante,
                stack=self.stack,
            ),
            phrase(
                "The highest **bet** takes the pot. If the highest bets tie, the better hand does."
            ),
        )

    def example(self) -> str:
        bets = list(self.ask.quick.values())
        theirs, yours = bets[len(bets) // 2 - 1 :][:2]
        return phrase(
            "You hold a poor hand and bet {yours:,}. Your rival holds a great one but bets "
            "{theirs:,}. You win their {theirs:,}, with the worse hand.",
            yours=yours,
            theirs=theirs,
        )

    def options_text(self) -> str:
        cards = phrase("cards from {lowest} to {highest}", **self._span()) if self.cards else ""
        return joined(" · ", [super().options_text(), cards])

    def _span(self) -> dict[str, object]:
        if self.has_faces:
            return {"lowest": self.hand_text(0), "highest": RANKS[-1]}
        return {"lowest": 1, "highest": self.cards}

    def hand_text(self, hand: int) -> str:
        if self.has_faces:
            return RANKS[hand - self.hand_values]
        return (
            phrase("{number} of {total}", number=hand + 1, total=self.cards)
            if self.cards
            else pots.decimal(hand)
        )

    def hand_look(self, hand: int) -> HandLook:
        strength = hand / (self.hand_values - 1)
        if self.has_faces:
            return HandLook("card", _RANK_NAMES[hand - self.hand_values], strength)
        return HandLook("meter", self.hand_text(hand), strength)

    def hand_hint(self, hand: int) -> str:
        return pots.beats(hand, self.hand_values)
