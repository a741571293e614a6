"""The showdown as a daily puzzle."""

from engine.chance import Chance
from engine.formats import open_round
from engine.games.showdown import CARDS, Bets, Showdown
from engine.phrases import phrase, sentences
from engine.puzzles.base import NOTHING_BETTER, Puzzle

LITTLE = 3
"""A change of at most this many rungs is a small one."""
_CHARACTERS = {
    "textbook": (0, 0.1, 0.2, 0.3, 0.45, 0.6, 1, 1),
    "maniac": (0.4, 0.5, 0.6, 1, 1, 1, 1, 1),
    "rock": (0, 0, 0, 0, 0, 0.3, 1, 1),
    "shark": (0.6, 0.1, 0.2, 0.2, 0.3, 1, 1, 1),
    "patient": (0, 0.1, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7),
}
"""Each card's bet, as a share of the way up the ladder."""
_RISING = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9)


class ShowdownPuzzle(Puzzle[Showdown, Bets]):
    rules = Showdown

    def rough_entry(self, chance: Chance) -> Bets:
        return self._near(_RISING, chance, 0.35)

    def house_entry(self, chance: Chance) -> Bets:
        styles = list(_CHARACTERS.values())
        return self._near(styles[chance.below(len(styles), "who")], chance, 0.25)

    def _near(self, style: tuple[float, ...], chance: Chance, slip: float) -> Bets:
        ladder = self.game.bets
        shares = (
            share + slip * (2 * chance.fraction(f"card {card}") - 1)
            for card, share in enumerate(style)
        )
        return tuple(ladder[round(min(max(each, 0), 1) * (len(ladder) - 1))] for each in shares)

    def weakest(self, entry: Bets) -> tuple[int, int] | None:
        """The card whose bet costs most, and by how many rungs it should move."""
        change = open_round.best_change(self.game, entry, self.house_field)
        if change is None:
            return None
        assert isinstance(change.entry, tuple)
        (card,) = (nth for nth, bet in enumerate(entry) if bet != change.entry[nth])
        return card, self.game.bets.index(change.entry[card]) - self.game.bets.index(entry[card])

    def hint(self, entry: Bets) -> str:
        if (weakest := self.weakest(entry)) is None:
            return NOTHING_BETTER
        card, rungs = weakest
        if abs(rungs) > LITTLE:
            way = phrase("Try much more.") if rungs > 0 else phrase("Try much less.")
        else:
            way = phrase("Try a little more.") if rungs > 0 else phrase("Try a little less.")
        cost = phrase("Your bet with the `{card}` cost you most.", card=CARDS[card])
        return sentences(cost, way)

    def example(self) -> str:
        return phrase(
            "Say you bet 40 with a `9`, and a rival 20 with a `K`. Yours is the higher bet, so you "
            "take their 20. Had you both bet 40, the `K` would have taken yours."
        )
