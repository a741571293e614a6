"""Two thirds: the pick nearest to two thirds of the mean wins."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import mul
from typing import NamedTuple

from engine import amounts, options
from engine.chance import Chance
from engine.drama import Feat, MoveLook, Story
from engine.field import Counts, Ranked
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games import pots
from engine.moves import as_number
from engine.phrases import joined, listed, phrase, plural

PICKS = range(101)
_ASK = Ask(
    verb="pick",
    moves=PICKS,
    default=None,
    quick={str(number): number for number in (0, 15, 30, 50, 75)},
    prompt=phrase("Pick a whole number from 0 to 100."),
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
class TwoThirds(Game[Guesses], Ranked):
    stake: int = options.number(10, phrase("what each player puts in the pot"))

    key = "two-thirds"
    title = phrase("Two thirds")
    pitch = phrase("Guess two thirds of the average of everyone's guesses.")
    seat_range = range(3, 26)
    default_seats = 5
    night_hands = 3
    kind = "numbers"
    usual_hands = 4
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
        winning = self.winning(Counter(picks))
        nearest = [seat for seat in range(seats) if picks[seat] in winning]
        return pots.award([self.stake] * seats, nearest, luck)

    def advance(self, state: Guesses, moves: Mapping[int, Move]) -> Guesses:
        return state._replace(picks=tuple([as_number(moves[seat]) for seat in range(state.seats)]))

    def view(self, state: Guesses, seat: int | None) -> View:
        return View(seat, (None,) * state.seats, tuple(enumerate(state.picks)))

    def rules(self) -> tuple[str, str, str]:
        return (
            phrase("Everyone picks a whole number from 0 to 100, in secret."),
            phrase("The target is **two thirds of the average** of all the picks, yours included."),
            phrase(
                "The nearest takes {stake:,} from each other player. Those equally near share the "
                "pot.",
                stake=self.stake,
            ),
        )

    def example(self) -> str:
        return phrase(
            "Three players pick 0, 30 and 60. The average is 30, so the target is 20. The 30 is "
            "nearest, and wins {stake:,} from each.",
            stake=self.stake,
        )

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        picks = [as_number(pick) for _, pick in view.actions]
        winners = listed([names[seat] for seat in result.winners])
        if len(set(picks)) == 1:
            pick = picks[0]
            return phrase(
                "{winners} all picked {pick}, so no chips move.", winners=winners, pick=pick
            )
        mean = sum(picks) / len(picks)
        nearest = listed([*map(str, sorted({picks[seat] for seat in result.winners}))])
        return plural(
            "{winners} wins with {pick}: the average was {mean:g}, so the target was {target:g}.",
            "{winners} share the pot with {pick}: the average was {mean:g}, so the target was "
            "{target:g}.",
            len(result.winners),
            winners=winners,
            pick=nearest,
            mean=round(mean, 2),
            target=round(2 * mean / 3, 2),
        )

    def story(self, view: View, result: Result) -> Story | None:
        if len(result.winners) > 1:
            return None
        (winner,), target = result.winners, _target(view)
        (nearest, pick), (second, other) = sorted(
            (abs(as_number(pick) - target), pick) for _, pick in view.actions
        )[:2]
        if nearest < 0.5:
            return Story(
                Feat.BULLSEYE,
                winner,
                phrase("Bullseye"),
                phrase("{pick} on a target of {target:.1f}", pick=pick, target=target),
            )
        if second - nearest < 1:
            detail = phrase(
                "{pick} edged {other} on a target of {target:.1f}",
                pick=pick,
                other=other,
                target=target,
            )
            return Story(Feat.PHOTO_FINISH, winner, phrase("A photo finish"), detail)
        return None

    def move_look(self, view: View, seat: int) -> MoveLook:
        pick = as_number(view.actions[seat][1])
        target = _target(view)
        off = abs(pick - target)
        is_nearest = off == min(abs(as_number(each) - target) for _, each in view.actions)
        note = (
            phrase("target {target:g}", target=round(target, 2))
            if is_nearest
            else phrase("off by {off:g}", off=round(off, 2))
        )
        return MoveLook("pick", str(pick), off, note)

    def options_text(self) -> str:
        return phrase("A stake of {chips} a hand", chips=amounts.whole(self.stake))

    def move_text(self, move: Move) -> str:
        return phrase("picked {pick:,}", pick=move)

    @property
    def entry(self) -> Ask:
        return _ASK

    def entry_rule(self) -> str:
        return phrase(
            "Pick a whole number from 0 to 100. The nearest to **two thirds of the average** wins."
        )

    def merits(self, counts: Counts) -> dict[int, int]:
        entrants, total = sum(counts.values()), sum(map(mul, counts, counts.values()))
        return {pick: -miss(pick, total, entrants) for pick in counts}

    def target(self, counts: Counts) -> float:
        return 2 * sum(map(mul, counts, counts.values())) / (3 * sum(counts.values()))

    def field_verdict(self, counts: Counts, won: str) -> list[str]:
        target = self.target(counts)
        average = phrase(
            "The average of {entrants:,} picks was {mean}: a target of {target}.",
            entrants=sum(counts.values()),
            mean=amounts.chips(1.5 * target),
            target=amounts.chips(target),
        )
        return [joined("", [won, "."]), average]

    def how_close(self, counts: Counts, pick: int) -> list[str]:
        off = amounts.chips(pick - self.target(counts))
        return [phrase("You picked **{pick}**: {off} from the target.", pick=pick, off=off)]


def _target(view: View) -> float:
    return 2 * sum(as_number(pick) for _, pick in view.actions) / (3 * len(view.actions))
