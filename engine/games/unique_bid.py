"""The lowest-unique-bid auction: smallest number, where the winner pays their number."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine import options
from engine.game import Ask, Result, Step, View
from engine.games.smallest_number import Picks, SmallestNumber


@dataclass(frozen=True)
class UniqueBid(SmallestNumber):
    stake: int = options.number(10, "what each player pays into the prize", least=2)

    key = "unique-bid"
    title = "Unique bid"
    pitch = "An auction won by the lowest bid that nobody else makes."
    family = "engine.families.unique_numbers:unique_bid"
    chose = "bid"
    winner_pays_pick = True

    def largest_pick(self, seats: int) -> int:
        return self.stake * seats

    def ask(self, seats: int) -> Ask:
        prize = self.largest_pick(seats)
        return self.ask_up_to(prize, f"The prize is {prize:,}. Bid from 1 to {prize:,}.")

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
            f"Everyone pays {self.stake:,} into a prize, and secretly bids for it: 1 or more.",
            "The lowest bid that **only one** player made takes the prize.",
            "The winner pays their bid out of it. If every bid is shared, the stakes go back.",
        )

    def example(self) -> str:
        prize = self.largest_pick(seats=3)
        return (
            f"Three players bid 1, 1 and 4 for a prize of {prize:,}. The two 1s cancel out, "
            f"so the 4 wins it, pays 4 and keeps {prize - 4:,}."
        )

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        if not result.winners:
            return "Nobody wins: every bid was made more than once, so the stakes go back."
        prize = self.largest_pick(len(names))
        paid = f"The prize is {prize:,}, less the winning bid of {result.house:,}."
        return f"{super().verdict(view, result, names)} {paid}"
