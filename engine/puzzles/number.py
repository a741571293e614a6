"""The smallest number as a daily puzzle."""

from collections import Counter
from itertools import count

from engine.chance import Chance
from engine.games.smallest_number import SmallestNumber
from engine.phrases import phrase, plural, sentences
from engine.puzzles.base import Puzzle

_REACH = {"eager": 15, "textbook": 45, "crowd": 90, "patient": 200}
"""Each character picks any number up to this."""
_STARTS = range(30, 100)
"""Safe and timid: seldom shared, and seldom the smallest."""
_CLUE = 5
"""A hint narrows the best pick to so many numbers."""


class NumberPuzzle(Puzzle[SmallestNumber, int]):
    rules = SmallestNumber

    def rough_entry(self, chance: Chance) -> int:
        return _STARTS[chance.below(len(_STARTS), "pick")]

    def house_entry(self, chance: Chance) -> int:
        reaches = list(_REACH.values())
        return 1 + chance.below(reaches[chance.below(len(reaches), "who")], "pick")

    def hint(self, entry: int) -> str:
        counts = Counter(self.house_field)
        best = next(pick for pick in count(1) if pick not in counts)
        if entry == best:
            return phrase("That is the smallest number that the house left free.")
        found = phrase("It stood alone.")
        if entry in counts:
            found = plural(
                "{n} house entry picked it too.", "{n} house entries picked it too.", counts[entry]
            )
        low = best - (best - 1) % _CLUE
        high = low + _CLUE - 1
        if not low <= entry <= high:
            clue = phrase("The smallest free number is from {low} to {high}.", low=low, high=high)
        elif best > entry:
            clue = phrase("The smallest free number is a little higher.")
        else:
            clue = phrase("The smallest free number is a little lower.")
        return sentences(found, clue)

    def example(self) -> str:
        return phrase(
            "Say the picks are 1, 1, 4 and 9. The 1s cancel out, so 4 wins, and 9 is next."
        )

    def last_advice(self) -> str:
        return phrase(
            "Everyone gets the same hints, so others may end on this number too. At the close it "
            "meets only members: change it to a small one that none of them will pick."
        )
