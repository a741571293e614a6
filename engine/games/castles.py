"""Castles, or Colonel Blotto: all divide their troops in secret, and each plan meets each other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations
from typing import NamedTuple, Self

from engine import amounts, options
from engine.chance import Chance
from engine.drama import Feat, Story
from engine.field import Matrix, RoundRobin
from engine.game import Ask, Game, Move, Result, Step, View
from engine.moves import Lists, as_list, letter, written
from engine.phrases import joined, listed, phrase, plural, sentences
from engine.reading import BadInput

Plan = tuple[int, ...]
"""The troops at each castle."""

MOST_TROOPS, MOST_CASTLES = 100, 13
LARGEST_TABLE = 15_000
"""Castles times the square of the troops, which is what the time to solve a table grows with."""


class Plans(NamedTuple):
    seats: int
    plans: tuple[Plan, ...] = ()


@dataclass(frozen=True)
class Castles(Game[Plans], RoundRobin):
    stake: int = options.number(1, phrase("chips for each point"), most=1_000)
    troops: int = options.number(
        20, phrase("the troops that each player has"), least=2, most=MOST_TROOPS
    )
    worth: tuple[int, ...] = options.numbers(
        (1, 2, 3, 4, 5),
        phrase("each castle's points"),
        lengths=range(2, MOST_CASTLES + 1),
        most=100,
    )

    key = "castles"
    title = phrase("Castles")
    pitch = phrase("A battle of secret plans: the larger force takes each castle.")
    seat_range = range(2, 13)
    default_seats = 4
    night_hands = 7
    kind = "plans"
    usual_hands = 5
    crowd_seats = 8
    unit_name = "stake"
    family = "engine.families.castles:family"
    asks_are_public = True
    usual_seconds = 30

    @property
    def unit(self) -> int:
        return self.stake

    def most_at_stake(self) -> int:
        return self.stake * sum(self.worth) * (self.seat_range[-1] - 1)

    def check_table(self) -> None:
        most = int((LARGEST_TABLE / len(self.worth)) ** 0.5)
        if self.troops > most:
            raise BadInput(
                phrase(
                    "A table takes at most {most} troops on {castles} castles. `/round` takes "
                    "{in_a_round}.",
                    most=most,
                    castles=len(self.worth),
                    in_a_round=MOST_TROOPS,
                )
            )

    def deal(self, seats: int, chance: Chance) -> Plans:
        return Plans(seats)

    def next_step(self, state: Plans) -> Step | Result:
        if not state.plans:
            return Step(dict.fromkeys(range(state.seats), self.entry))
        payoffs = [0] * state.seats
        for (one, ours), (other, theirs) in combinations(enumerate(state.plans), 2):
            chips = self.stake * self.margin(ours, theirs)
            payoffs[one] += chips
            payoffs[other] -= chips
        best = max(payoffs)
        return Result(tuple(payoffs), tuple(n for n, each in enumerate(payoffs) if each == best))

    def advance(self, state: Plans, moves: Mapping[int, Move]) -> Plans:
        return Plans(state.seats, tuple([as_list(moves[seat]) for seat in range(state.seats)]))

    def view(self, state: Plans, seat: int | None) -> View:
        return View(seat, (None,) * state.seats, tuple(enumerate(state.plans)))

    def margin(self, ours: Plan, theirs: Plan) -> int:
        """Our points less theirs, in one meeting."""
        castles = zip(self.worth, ours, theirs, strict=True)
        return sum(
            [worth if own > other else -worth for worth, own, other in castles if own != other]
        )

    def takings(self, ours: Plan, rivals: Sequence[Plan]) -> list[int]:
        """The points that a plan wins or loses at each castle, over all its meetings."""
        return [
            worth * sum((own > other) - (own < other) for other in others)
            for worth, own, *others in zip(self.worth, ours, *rivals, strict=True)
        ]

    def in_proportion(self, weights: Sequence[float]) -> Plan:
        """The plan nearest to these weights. An odd troop goes to the richer castle."""
        shares = [divmod(self.troops * weight, sum(weights)) for weight in weights]
        plan = [int(whole) for whole, _ in shares]
        owed = sorted(range(len(plan)), key=lambda at: (-shares[at][1], -self.worth[at]))
        for castle in owed[: self.troops - sum(plan)]:
            plan[castle] += 1
        return tuple(plan)

    @property
    def even(self) -> Plan:
        return self.in_proportion([1] * len(self.worth))

    def rules(self) -> tuple[str, str, str]:
        return (
            self._task(),
            phrase(
                "Your plan meets each rival's. At each castle **the larger force takes its "
                "points**, and a tie takes none."
            ),
            plural(
                "Each rival pays you {n:,} chip for each point that you lead them by, and you pay "
                "if you trail.",
                "Each rival pays you {n:,} chips for each point that you lead them by, and you pay "
                "if you trail.",
                self.stake,
            ),
        )

    def example(self) -> str:
        return phrase(
            "Say three castles are worth 1, 2 and 3. You send `0 4 5`, and a rival `3 3 3`. You "
            "give up the first and take the others: 5 points to 1, so you win {chips:,}.",
            chips=4 * self.stake,
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        return [self.setting_text()]

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        winners = listed([names[seat] for seat in result.winners])
        if not any(result.payoffs):
            return phrase("{winners} come out level, so no chips move.", winners=winners)
        if len(result.winners) > 1:
            return phrase("{winners} share the lead.", winners=winners)
        ours, rivals = sides(view, result.winners[0])
        takings = self.takings(ours, rivals)
        best = takings.index(max(takings))
        return phrase(
            "{winner} wins {chips:,}, and gained most at castle {castle}.",
            winner=winners,
            chips=max(result.payoffs),
            castle=letter(best),
        )

    def story(self, view: View, result: Result) -> Story | None:
        if len(result.winners) > 1:
            return None
        (hero,), castles = result.winners, len(self.worth)
        ours, rivals = sides(view, hero)
        leads = [own - max(others) for own, *others in zip(ours, *rivals, strict=True)]
        if (taken := sum(lead > 0 for lead in leads)) >= max(3, castles - 1):
            detail = phrase(
                "The largest force at {taken} of {castles} castles", taken=taken, castles=castles
            )
            return Story(Feat.SWEEP, hero, phrase("A rout"), detail)
        if len(rivals) >= 4 and all(self.margin(ours, theirs) > 0 for theirs in rivals):
            detail = phrase("One plan beat all {rivals} rivals", rivals=len(rivals))
            return Story(Feat.SWEEP, hero, phrase("A clean sweep"), detail)
        richest = self.worth.index(max(self.worth))
        if not ours[richest] and self.worth.count(self.worth[richest]) == 1:
            detail = phrase("Won without one troop at the richest castle")
            return Story(Feat.UPSET, hero, phrase("The back door"), detail)
        if (narrow := leads.count(1)) >= 2:
            detail = phrase("{castles} castles taken by a single troop", castles=narrow)
            return Story(Feat.PHOTO_FINISH, hero, phrase("Not a troop wasted"), detail)
        return None

    def move_text(self, move: Move) -> str:
        return phrase("sent {plan}", plan=self.entry_text(move))

    def options_text(self) -> str:
        stake = phrase("{chips} a point", chips=amounts.whole(self.stake))
        sizes = phrase(
            "{troops} troops · castles worth {worth}",
            troops=self.troops,
            worth=", ".join(map(str, self.worth)),
        )
        return joined(" · ", [sizes, stake])

    @classmethod
    def for_day(cls, club: int, day: int) -> Self:
        """The troops are odd and even by turns, so yesterday's best plan is never legal today."""
        chance = Chance(f"castles {club} {day}".encode())
        castles = 4 + chance.below(3, "castles")
        worth = chance.shuffled(range(2, 10), "worth").cards[:castles]
        troops = 4 * castles + 2 * chance.below(3, "troops") + day % 2
        return cls(troops=troops, worth=tuple(sorted(worth)))

    @cached_property
    def entry(self) -> Ask:
        names = tuple(plural("{n} point", "{n} points", each) for each in self.worth)
        by_points = self.in_proportion(self.worth)
        quick: dict[str, Move] = {phrase("Even split"): self.even}
        if by_points != self.even:
            quick[phrase("By points")] = by_points
        prompt = phrase(
            "Divide {troops} troops among {castles} castles, like `{plan}`.",
            troops=self.troops,
            castles=len(self.worth),
            plan=written(by_points),
        )
        plans = Lists(len(self.worth), self.troops, names)
        return Ask("pick", plans, None, quick, prompt, {"even": self.even})

    def entry_rule(self) -> str:
        meeting = phrase(
            "Your plan meets every other. **The larger force takes a castle's points**, and more "
            "points win the meeting. Beat the most plans to win."
        )
        return sentences(self._task(), meeting)

    def setting_text(self) -> str:
        castles = (f"{letter(at)}\u00a0**{each}**" for at, each in enumerate(self.worth))
        return phrase(
            "🏰 {troops} troops, for castles worth: {castles}",
            troops=self.troops,
            castles=" · ".join(castles),
        )

    def margins(self, ours: Sequence[Plan], theirs: Sequence[Plan]) -> Matrix:
        import numpy as np  # Only a round needs it, and a table's rules load without it.

        points = np.zeros((len(ours), len(theirs)), np.int16)
        columns = (np.array(plans, np.int8).T.copy() for plans in (ours, theirs))
        for worth, own, other in zip(self.worth, *columns, strict=True):
            lead = np.greater.outer(own, other).view(np.int8) - np.less.outer(own, other)
            points += worth * lead
        return points.astype(np.float32)

    def changes(self, move: Plan) -> Iterator[Plan]:
        """Each way to march some troops from one castle to another."""
        for troops in range(1, max(move) + 1):
            for source, target in permutations(range(len(move)), 2):
                if move[source] >= troops:
                    yield marched(move, troops, source, target)

    def change_text(self, move: Plan, changed: Plan) -> str:
        gains = [after - before for before, after in zip(move, changed, strict=True)]
        return plural(
            "Moving {n} troop from castle {source} to castle {target}",
            "Moving {n} troops from castle {source} to castle {target}",
            max(gains),
            source=letter(gains.index(min(gains))),
            target=letter(gains.index(max(gains))),
        )

    def _task(self) -> str:
        return phrase(
            "Divide **{troops} troops**, in secret, among castles worth {worth} points.",
            troops=self.troops,
            worth=listed(map(str, self.worth)),
        )


def marched(plan: Plan, troops: int, source: int, target: int) -> Plan:
    changed = list(plan)
    changed[source] -= troops
    changed[target] += troops
    return tuple(changed)


def sides(view: View, seat: int) -> tuple[Plan, list[Plan]]:
    """From a finished hand: a seat's plan, and its rivals'."""
    plans = [as_list(plan) for _, plan in view.actions]
    return plans.pop(seat), plans
