"""The duel: sealed bets, where a tie for the highest is settled by a shoot-out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

from engine import options
from engine.drama import Feat, HandLook, Story
from engine.game import View
from engine.games import pots
from engine.games.sealed_bets import Deal, SealedBets, highest
from engine.moves import as_number
from engine.phrases import phrase, plural

MOST_BULLETS = 10


@dataclass(frozen=True)
class Duel(SealedBets):
    ante: int = options.number(10, phrase("the smallest bet"))
    stack: int = options.number(100, phrase("the largest bet: all-in"))
    step: int = options.number(10, phrase("the gap between bets"))

    key = "duel"
    title = phrase("Duel")
    pitch = phrase("The biggest bet wins, and an outbid bet is lost. A tie is a shoot-out.")
    family = "engine.families.ladders:duel"
    only_in_a_tie = phrase("Bullets count only in a tie.")

    @cached_property
    def ladder(self) -> tuple[int, ...]:
        return pots.ladder(self.ante, self.stack, self.step, most_antes=20, most_bets=20)

    @property
    def hand_values(self) -> int:
        return MOST_BULLETS + 1

    def break_tie(self, tied: list[int], state: Deal) -> list[int]:
        shots = [seat for seat in tied for _ in range(state.hands[seat])] or tied
        return [shots[state.luck % len(shots)]]

    def tie_verdict(
        self, view: View, tied: list[int], winners: Sequence[int], names: Sequence[str]
    ) -> str:
        bullets = {seat: view.hands[seat] or 0 for seat in tied}
        (winner,), total = winners, sum(bullets.values())
        if not total:
            return phrase(
                "{n} players tied for the highest bet, {bet:,}, and drew their guns. Every one "
                "was empty, so lots were drawn.",
                n=len(tied),
                bet=view.actions[winner][1],
            )
        counts = map(str, sorted(bullets.values(), reverse=True))
        return phrase(
            "{n} players tied for the highest bet, {bet:,}, so they shot it out, {guns} bullets. "
            "With {own} of the {total}, {name} had a {chance:.0%} chance, and hit.",
            n=len(tied),
            bet=view.actions[winner][1],
            guns=reduce(
                lambda first, second: phrase(
                    "{first} against {second}", first=first, second=second
                ),
                counts,
            ),
            own=bullets[winner],
            total=total,
            name=names[winner],
            chance=bullets[winner] / total,
        )

    def odds(self, view: View) -> Mapping[int, float]:
        tied = highest([as_number(bet) for _, bet in view.actions])
        if sum(bool(view.hands[seat]) for seat in tied) < 2:
            return {}
        total = sum(view.hands[seat] or 0 for seat in tied)
        return {seat: (view.hands[seat] or 0) / total for seat in tied}

    def tie_story(self, view: View, tied: list[int], winners: Sequence[int]) -> Story | None:
        own, most = view.hands[winners[0]] or 0, max(view.hands[seat] or 0 for seat in tied)
        if not 0 < 2 * own <= most:
            return None
        chance = self.odds(view)[winners[0]]
        headline = phrase("An upset, on a {chance:.0%} chance", chance=chance)
        return Story(
            Feat.UPSET,
            winners[0],
            headline,
            phrase("{hand} beat {most}", hand=self.hand_text(own), most=most),
        )

    def rules(self) -> tuple[str, str, str]:
        return (
            phrase(
                "Your gun secretly holds 0 to {most_bullets} bullets.", most_bullets=MOST_BULLETS
            ),
            phrase(
                "Everyone bets {ante:,} to {stack:,} chips at once, in secret. The highest "
                "**bet** takes the pot.",
                ante=self.ante,
                stack=self.stack,
            ),
            phrase(
                "Those who tie for it shoot it out: each bullet is one chance to take the whole "
                "pot."
            ),
        )

    def example(self) -> str:
        return phrase(
            "You and a rival both bet {stack:,}. You have 6 bullets and they have 2, so you take "
            "the pot 6 times in 8.",
            stack=self.stack,
        )

    def hand_text(self, hand: int) -> str:
        return plural("{n} bullet", "{n} bullets", hand)

    def hand_look(self, hand: int) -> HandLook:
        return HandLook("bullets", self.hand_text(hand), hand / MOST_BULLETS)

    def hand_hint(self, hand: int) -> str:
        return phrase("out of {most_bullets}: more is better in a tie", most_bullets=MOST_BULLETS)
