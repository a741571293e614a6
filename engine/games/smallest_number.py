"""Smallest number: the lowest number that only one seat picked wins."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine import amounts, options
from engine.chance import Chance
from engine.drama import Feat, MoveLook, Story
from engine.field import Counts, Ranked
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games import pots
from engine.moves import as_number
from engine.phrases import figure, listed, phrase, plural, sentences

LARGEST_PICK = 1_000_000
_PROMPT = phrase("Pick a whole number from 1 to {largest_pick:,}.", largest_pick=LARGEST_PICK)


class Picks(NamedTuple):
    seats: int
    numbers: tuple[int, ...] = ()


def smallest_unique(counts: Counts) -> int | None:
    return min((number for number, times in counts.items() if times == 1), default=None)


def nearest_win(counts: Counts, pick: int) -> int | None:
    """The closest pick that would have won, had everyone else picked as they did."""
    others = Counter(counts) - Counter([pick])
    to_beat = smallest_unique(others) or LARGEST_PICK + 1
    # Each rival blocks one number, so a free one, if any, is within this reach.
    start, reach = min(pick, to_beat), len(others) + 1
    near = range(max(1, start - reach), min(to_beat, start + reach + 1))
    free = (number for number in near if number not in others)
    return min(free, key=lambda number: abs(number - pick), default=None)


def winning_pick(view: View, result: Result, names: Sequence[str]) -> tuple[str, int, str]:
    """The winner's name and number, and a list of the shared numbers below it."""
    (winner,), numbers = result.winners, [as_number(number) for _, number in view.actions]
    shared = listed(figure(each) for each in sorted(set(numbers)) if each < numbers[winner])
    return names[winner], numbers[winner], shared


@dataclass(frozen=True)
class SmallestNumber(Game[Picks], Ranked):
    stake: int = options.number(10, phrase("what each loser pays the winner"))

    key = "smallest-number"
    title = phrase("Smallest number")
    pitch = phrase("The smallest number that nobody else picks wins.")
    seat_range = range(3, 26)
    default_seats = 3
    night_hands = 10
    kind = "numbers"
    unit_name = "stake"
    family = "engine.families.unique_numbers:smallest_number"
    asks_are_public = True
    winner_pays_pick = False

    def largest_pick(self, seats: int) -> int:
        return LARGEST_PICK

    def ask(self, seats: int) -> Ask:
        return self.ask_up_to(LARGEST_PICK, _PROMPT)

    @staticmethod
    @lru_cache(maxsize=64)
    def ask_up_to(largest: int, prompt: str) -> Ask:
        return Ask(
            verb="pick",
            moves=range(1, largest + 1),
            default=None,
            quick={str(number): number for number in range(1, 6)},
            prompt=prompt,
            words={"min": 1, "max": largest},
        )

    @property
    def unit(self) -> int:
        return self.stake

    def most_at_stake(self) -> int:
        return self.stake

    def deal(self, seats: int, chance: Chance) -> Picks:
        return Picks(seats)

    def next_step(self, state: Picks) -> Step | Result:
        if not state.numbers:
            return Step(dict.fromkeys(range(state.seats), self.ask(state.seats)))
        winning = smallest_unique(Counter(state.numbers))
        if winning is None:
            return Result((0,) * state.seats, ())
        return pots.award([self.stake] * state.seats, [state.numbers.index(winning)], luck=0)

    def advance(self, state: Picks, moves: Mapping[int, Move]) -> Picks:
        return Picks(state.seats, tuple([as_number(moves[seat]) for seat in range(state.seats)]))

    def view(self, state: Picks, seat: int | None) -> View:
        return View(seat, (None,) * state.seats, tuple(enumerate(state.numbers)))

    def rules(self) -> tuple[str, str, str]:
        return (
            phrase("Everyone picks a whole number, 1 or more, in secret."),
            phrase("The smallest number that **only one** player picked wins."),
            phrase(
                "The winner takes {stake:,} from each other player. If every number is shared, "
                "nobody pays.",
                stake=self.stake,
            ),
        )

    def example(self) -> str:
        return phrase(
            "Three players pick 1, 1 and 4. The two 1s cancel out, so the 4 wins {stake:,} from "
            "each.",
            stake=self.stake,
        )

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        if not result.winners:
            return phrase("Nobody wins: every number was picked more than once, so no chips move.")
        name, pick, shared = winning_pick(view, result, names)
        won = phrase(
            "{name} wins with {pick:,}: the smallest number that just one player picked.",
            name=name,
            pick=pick,
        )
        lower = phrase("More than one player picked {shared}.", shared=shared) if shared else ""
        return sentences(won, lower)

    def story(self, view: View, result: Result) -> Story | None:
        numbers = [as_number(number) for _, number in view.actions]
        if not result.winners:
            return Story(
                Feat.COLLISION,
                None,
                phrase("Everyone collides"),
                phrase("Not one number stood alone"),
            )
        (winner,) = result.winners
        crashed = sum(number < numbers[winner] for number in numbers)
        is_long_shot = 0 < crashed < numbers[winner] - 1
        if not is_long_shot and crashed < max(3, len(numbers) / 2):
            return None
        pick = numbers[winner]
        detail = phrase("{pick:,} slipped past {crashed} lower picks", pick=pick, crashed=crashed)
        return Story(
            Feat.COLLISION,
            winner,
            phrase("{crashed} collide, and {pick:,} wins", crashed=crashed, pick=pick),
            detail,
        )

    def move_look(self, view: View, seat: int) -> MoveLook:
        numbers = [as_number(number) for _, number in view.actions]
        times = numbers.count(numbers[seat])
        note = phrase("shared by {times}", times=times) if times > 1 else ""
        return MoveLook("pick", figure(numbers[seat]), numbers[seat], note, times > 1)

    def options_text(self) -> str:
        return phrase("A stake of {chips} a hand", chips=amounts.whole(self.stake))

    def move_text(self, move: Move) -> str:
        return phrase("picked {pick:,}", pick=move)

    @property
    def entry(self) -> Ask:
        return self.ask_up_to(LARGEST_PICK, _PROMPT)

    def entry_rule(self) -> str:
        return phrase(
            "Pick a whole number, 1 or more. The smallest that **nobody else** picks wins."
        )

    def merits(self, counts: Counts) -> dict[int, int]:
        """A unique pick beats a shared one, and a smaller unique pick beats a larger."""
        return {pick: -pick if times == 1 else -LARGEST_PICK - 1 for pick, times in counts.items()}

    def winning(self, counts: Counts) -> tuple[int, ...]:
        pick = smallest_unique(counts)
        return () if pick is None else (pick,)

    def field_verdict(self, counts: Counts, won: str) -> list[str]:
        entrants = sum(counts.values())
        if not self.winning(counts):
            return [
                phrase("Nobody won: none of the {entrants:,} picks was unique.", entrants=entrants)
            ]
        return [
            phrase(
                "{won}: of {entrants:,} picks, the smallest made just once.",
                won=won,
                entrants=entrants,
            )
        ]

    def how_close(self, counts: Counts, pick: int) -> list[str]:
        if shared_with := counts.get(pick, 1) - 1:
            why = plural(
                "You picked **{pick:,}**, and so did {n:,} other.",
                "You picked **{pick:,}**, and so did {n:,} others.",
                shared_with,
                pick=pick,
            )
        else:
            why = plural(
                "You picked **{pick:,}** alone, behind {n:,} smaller unique number.",
                "You picked **{pick:,}** alone, behind {n:,} smaller unique numbers.",
                sum(other < pick and times == 1 for other, times in counts.items()),
                pick=pick,
            )
        if (better := nearest_win(counts, pick)) is None:
            return [why, phrase("No other pick would have won for you.")]
        instead = phrase(
            "**{nearest_win:,}** would have won for you: {away:,} away.",
            nearest_win=better,
            away=abs(better - pick),
        )
        return [why, instead]
