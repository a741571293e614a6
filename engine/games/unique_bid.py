"""The lowest-unique-bid auction: smallest number, where the winner pays their number."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine import options
from engine.game import Ask, Move, Result, Step, View
from engine.games.smallest_number import LARGEST_PICK, Picks, SmallestNumber, winning_pick
from engine.phrases import phrase, phrase_as, sentences


@dataclass(frozen=True)
class UniqueBid(SmallestNumber):
    stake: int = options.number(10, phrase("what each player pays into the prize"), least=2)

    key = "unique-bid"
    title = phrase("Unique bid")
    pitch = phrase("An auction won by the lowest bid that nobody else makes.")
    family = "engine.families.unique_numbers:unique_bid"
    winner_pays_pick = True

    def largest_pick(self, seats: int) -> int:
        return self.stake * seats

    def ask(self, seats: int) -> Ask:
        prize = self.largest_pick(seats)
        return self.ask_up_to(
            prize, phrase("The prize is {prize:,}. Bid from 1 to {prize:,}.", prize=prize)
        )

    def next_step(self, state: Picks) -> Step | Result:
        step = super().next_step(state)
        if isinstance(step, Step) or not step.winners:
            return step
        (winner,) = step.winners
        payoffs, bid = list(step.payoffs), state.numbers[winner]
        payoffs[winner] -= bid
        return Result(tuple(payoffs), step.winners, house=bid)

    def rules(self) -> tuple[str, str, str]:
        return (
            phrase(
                "Everyone pays {stake:,} into a prize, and secretly bids for it: 1 or more.",
                stake=self.stake,
            ),
            phrase("The lowest bid that **only one** player made takes the prize."),
            phrase(
                "The winner pays their bid out of it. If every bid is shared, the stakes go back."
            ),
        )

    def example(self) -> str:
        prize = self.largest_pick(seats=3)
        kept = prize - 4
        return phrase(
            "Three players bid 1, 1 and 4 for a prize of {prize:,}. The two 1s cancel out, so the "
            "4 wins it, pays 4 and keeps {kept:,}.",
            prize=prize,
            kept=kept,
        )

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        if not result.winners:
            return phrase("Nobody wins: every bid was made more than once, so the stakes go back.")
        prize = self.largest_pick(len(names))
        name, bid, shared = winning_pick(view, result, names)
        won = phrase(
            "{name} wins with {bid:,}: the smallest number that just one player bid.",
            name=name,
            bid=bid,
        )
        lower = phrase("More than one player bid {shared}.", shared=shared) if shared else ""
        paid = phrase(
            "The prize is {prize:,}, less the winning bid of {bid:,}.", prize=prize, bid=bid
        )
        return sentences(won, lower, paid)

    def move_text(self, move: Move) -> str:
        return phrase_as("done", "bid {bid:,}", bid=move)

    @property
    def entry(self) -> Ask:
        """With no stakes there is no prize to limit a bid."""
        prompt = phrase("Bid a whole number from 1 to {largest_pick:,}.", largest_pick=LARGEST_PICK)
        return self.ask_up_to(LARGEST_PICK, prompt)

    def entry_rule(self) -> str:
        return phrase(
            "Bid a whole number, 1 or more. The lowest bid that **nobody else** makes wins."
        )
