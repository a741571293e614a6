"""Two thirds: the pick nearest to two thirds of the mean wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine import options
from engine.chance import Chance
from engine.drama import Feat, MoveLook, Story
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games import pots

PICKS = range(101)
_ASK = Ask(
    verb="pick",
    moves=PICKS,
    default=None,
    quick={str(number): number for number in (0, 15, 30, 50, 75)},
    prompt=f"Pick a whole number from 0 to {PICKS[-1]}.",
    words={"zero": 0, "min": 0, "max": PICKS[-1]},
)


class Guesses(NamedTuple):
    seats: int
    luck: int
    picks: tuple[int, ...] = ()


def miss(pick: int, total: int, seats: int) -> int:
    """How far a pick is from the target, times three times the seats, which keeps it whole."""
    return abs(3 * seats * pick - 2 * total)


@dataclass(frozen=True)
class TwoThirds(Game[Guesses]):
    stake: int = options.number(10, "what each player puts in the pot")

    key = "two-thirds"
    title = "Two thirds"
    pitch = "Guess two thirds of the average of everyone's guesses."
    seat_range = range(3, 26)
    default_seats = 5
    unit_name = "stake"
    family = "engine.families.two_thirds:family"
    asks_are_public = True

    @property
    def unit(self) -> int:
        return self.stake

    def most_at_stake(self) -> int:
        return self.stake

    def deal(self, seats: int, chance: Chance) -> Guesses:
        return Guesses(seats, chance.draw("luck"))

    def next_step(self, state: Guesses) -> Step | Result:
        seats, luck, picks = state
        if not picks:
            return Step(dict.fromkeys(range(seats), _ASK))
        misses = [miss(pick, sum(picks), seats) for pick in picks]
        nearest = [seat for seat in range(seats) if misses[seat] == min(misses)]
        return pots.award([self.stake] * seats, nearest, luck)

    def advance(self, state: Guesses, moves: Mapping[int, Move]) -> Guesses:
        return state._replace(picks=tuple([int(moves[seat]) for seat in range(state.seats)]))

    def view(self, state: Guesses, seat: int | None) -> View:
        return View(seat, (None,) * state.seats, tuple(enumerate(state.picks)))

    def rules(self) -> tuple[str, str, str]:
        return (
            f"Everyone picks a whole number from 0 to {PICKS[-1]}, in secret.",
            "The target is **two thirds of the average** of all the picks, yours included.",
            f"The nearest takes {self.stake:,} from each other player. "
            "Those equally near share the pot.",
        )

    def example(self) -> str:
        return (
            "Three players pick 0, 30 and 60. The average is 30, so the target is 20. "
            f"The 30 is nearest, and wins {self.stake:,} from each."
        )

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        picks = [int(pick) for _, pick in view.actions]
        winners = pots.listed([names[seat] for seat in result.winners])
        if len(set(picks)) == 1:
            return f"{winners} all picked {picks[0]}, so no chips move."
        mean = sum(picks) / len(picks)
        nearest = pots.listed([*map(str, sorted({picks[seat] for seat in result.winners}))])
        return (
            f"{winners} {'share the pot' if result.winners[1:] else 'wins'} with {nearest}: the "
            f"average was {round(mean, 2):g}, so the target was {round(2 * mean / 3, 2):g}."
        )

    def story(self, view: View, result: Result) -> Story | None:
        if len(result.winners) > 1:
            return None
        (winner,), target = result.winners, _target(view)
        (nearest, pick), (second, other) = sorted(
            (abs(int(pick) - target), pick) for _, pick in view.actions
        )[:2]
        if nearest < 0.5:
            return Story(Feat.BULLSEYE, winner, "Bullseye", f"{pick} on a target of {target:.1f}")
        if second - nearest < 1:
            detail = f"{pick} edged {other} on a target of {target:.1f}"
            return Story(Feat.PHOTO_FINISH, winner, "A photo finish", detail)
        return None

    def move_look(self, view: View, seat: int) -> MoveLook:
        pick = int(view.actions[seat][1])
        target = _target(view)
        off = abs(pick - target)
        is_nearest = off == min(abs(int(each) - target) for _, each in view.actions)
        note = f"target {round(target, 2):g}" if is_nearest else f"off by {round(off, 2):g}"
        return MoveLook("pick", str(pick), off, note)

    def options_text(self) -> str:
        return f"A stake of {pots.chips(self.stake)} a hand"

    def move_text(self, move: Move) -> str:
        return f"picked {move}"


def _target(view: View) -> float:
    return 2 * sum(int(pick) for _, pick in view.actions) / (3 * len(view.actions))
