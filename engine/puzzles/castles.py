"""Castles as a daily puzzle."""

from engine.chance import Chance
from engine.formats import open_round
from engine.games.castles import Castles, Plan
from engine.moves import as_list, letter
from engine.phrases import phrase
from engine.puzzles.base import NOTHING_BETTER, Puzzle

_GREED = {"sentry": 0, "textbook": 1, "besieger": 2}
"""Each character's troops follow the castles' points, raised to this power."""


class CastlesPuzzle(Puzzle[Castles, Plan]):
    rules = Castles

    def rough_entry(self, chance: Chance) -> Plan:
        return self._near(0.3, chance, 0.6)

    def house_entry(self, chance: Chance) -> Plan:
        greeds = list(_GREED.values())
        return self._near(greeds[chance.below(len(greeds), "who")], chance, 0.5)

    def _near(self, greed: float, chance: Chance, slip: float) -> Plan:
        return self.game.in_proportion(
            [
                worth**greed * (1 + slip * (2 * chance.fraction(f"castle {castle}") - 1))
                for castle, worth in enumerate(self.game.worth)
            ]
        )

    def weakest(self, entry: Plan) -> tuple[int, int] | None:
        """The castle that most needs troops, and the one that can best spare them."""
        change = open_round.best_change(self.game, entry, self.house_field)
        if change is None:
            return None
        gains = [new - old for old, new in zip(entry, as_list(change.entry), strict=True)]
        return gains.index(max(gains)), gains.index(min(gains))

    def hint(self, entry: Plan) -> str:
        if (weakest := self.weakest(entry)) is None:
            return NOTHING_BETTER
        needy, spare = weakest
        return phrase(
            "Castle **{needy}** cost you most: you took it from {won} of the {field}. Troops do "
            "least for you at **{spare}**.",
            needy=letter(needy),
            won=sum(entry[needy] > plan[needy] for plan in self.house_field),
            field=len(self.house_field),
            spare=letter(spare),
        )

    def example(self) -> str:
        return phrase(
            "Say three castles are worth 1, 2 and 3. You send `0 4 5`, and a rival `3 3 3`. You "
            "give up the first and take the others, so you win by 5 points to 1."
        )
