"""Split or steal: promise in public, talk, and then choose in secret."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine import amounts, options
from engine.chance import Chance
from engine.drama import Feat, Story
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games import pots
from engine.phrases import joined, listed, phrase, plural

SPLIT, STEAL = MOVES = ("split", "steal")
PROMISE, CHOICE = POINTS = ("promise", "choice")
"""The two steps, as a policy's keys."""

_PROMISING = Ask(
    verb="pick",
    moves=MOVES,
    default=SPLIT,
    quick={phrase("Promise to split"): SPLIT, phrase("Promise to steal"): STEAL},
    prompt=phrase("Promise to `split` or to `steal`. You may lie."),
    words={f"promise{to} {move}": move for move in MOVES for to in ("", " to")},
)
_CHOOSING = Ask(
    verb="pick",
    moves=MOVES,
    default=SPLIT,
    quick={phrase("🤝 Split"): SPLIT, phrase("💰 Steal"): STEAL},
    prompt=phrase("Choose `split` or `steal`. Stealing wins only if nobody else steals."),
    spent=_PROMISING.quick,
)


class Bargain(NamedTuple):
    seats: int
    luck: int
    promises: tuple[Move, ...] = ()
    choices: tuple[Move, ...] = ()


class Conduct(NamedTuple):
    """What one seat said and did."""

    promise: Move | None
    """None if its time ran out."""
    choice: Move
    has_chosen: bool
    """False if its time ran out."""

    @property
    def has_lied(self) -> bool:
        return self.has_chosen and self.promise not in (None, self.choice)

    @property
    def has_kept_word(self) -> bool:
        return self.has_chosen and self.promise == self.choice


def promises(view: View) -> list[Move | None]:
    """By seat. One whose time ran out has promised nothing, whatever was played for it."""
    made = view.actions[: len(view.hands)]
    return [None if (0, seat) in view.lapses else move for seat, move in made]


def conduct(end: View) -> list[Conduct]:
    """By seat, in a finished hand."""
    said = promises(end)
    return [
        Conduct(said[seat], choice, (1, seat) not in end.lapses)
        for seat, choice in end.actions[len(said) :]
    ]


@dataclass(frozen=True)
class SplitOrSteal(Game[Bargain]):
    stake: int = options.number(10, phrase("what each player puts in the pot"))

    key = "split-or-steal"
    title = phrase("Split or steal")
    pitch = phrase("Promise in public, talk it over, and then choose in secret.")
    seat_range = range(3, 13)
    default_seats = 4
    night_hands = 12
    kind = "trust"
    usual_hands = 5
    crowd_seats = 6
    unit_name = "stake"
    family = "engine.families.split_or_steal:family"
    asks_are_public = True
    usual_seconds = 30

    @property
    def unit(self) -> int:
        return self.stake

    def most_at_stake(self) -> int:
        return self.stake

    def deal(self, seats: int, chance: Chance) -> Bargain:
        return Bargain(seats, chance.draw("luck"))

    def next_step(self, state: Bargain) -> Step | Result:
        seats = range(state.seats)
        if not state.choices:
            return Step(dict.fromkeys(seats, _CHOOSING if state.promises else _PROMISING))
        thieves = state.choices.count(STEAL)
        if thieves in (0, state.seats):
            return Result((0,) * state.seats, ())
        winning = STEAL if thieves == 1 else SPLIT
        winners = [seat for seat in seats if state.choices[seat] == winning]
        return pots.award([self.stake] * state.seats, winners, state.luck)

    def advance(self, state: Bargain, moves: Mapping[int, Move]) -> Bargain:
        made = tuple([moves[seat] for seat in range(state.seats)])
        return state._replace(choices=made) if state.promises else state._replace(promises=made)

    def view(self, state: Bargain, seat: int | None) -> View:
        actions = (*enumerate(state.promises), *enumerate(state.choices))
        point = CHOICE if state.promises else PROMISE
        return View(seat, (None,) * state.seats, actions, point=point)

    def rules(self) -> tuple[str, str, str]:
        return (
            phrase(
                "All put in {stake:,}, and **promise** to split or steal. Promises are shown, and "
                "may be lies.",
                stake=self.stake,
            ),
            phrase("Talk, and then **choose** in secret. A lone thief takes the whole pot."),
            phrase(
                "Two or more thieves lose it to those who split. If all choose alike, no chips "
                "move."
            ),
        )

    def example(self) -> str:
        return phrase(
            "Four players all promise to split. You steal, and win {prize:,}. Had one more stolen, "
            "you would both have lost {stake:,} to the other two.",
            prize=3 * self.stake,
            stake=self.stake,
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        if view.line == PROMISE:
            return [phrase("💬 **First, promise.** Everyone will see it.")]
        said = promises(view)

        def who(promise: Move | None) -> str:
            return joined(", ", (names[seat] for seat, each in enumerate(said) if each == promise))

        lines = {
            SPLIT: phrase("🤝 Promised to **split**: {names}", names=who(SPLIT)),
            STEAL: phrase("💰 Promised to **steal**: {names}", names=who(STEAL)),
            None: phrase("🤐 No promise: {names}", names=who(None)),
        }
        return [
            *(line for promise, line in lines.items() if promise in said),
            phrase(
                "🔒 **Now talk, and choose for real.** The pot is {pot:,}.",
                pot=self.stake * len(said),
            ),
        ]

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        seats = conduct(view)
        liars = [names[seat] for seat, each in enumerate(seats) if each.has_lied]
        if len(liars) == len(seats):
            honesty = phrase("🤥 Everyone lied.")
        elif liars:
            honesty = plural(
                "🤥 {names} lied.", "🤥 {names} lied.", len(liars), names=listed(liars)
            )
        else:
            honesty = phrase("Nobody lied.")
        winners = [names[seat] for seat in result.winners]
        return joined("\n", [_outcome(_thieves(seats), winners), honesty])

    def story(self, view: View, result: Result) -> Story | None:
        seats = conduct(view)
        thieves, said = _thieves(seats), [each.promise for each in seats]
        if thieves == len(seats):
            return Story(
                Feat.DISASTER, None, phrase("A den of thieves"), phrase("Every last one stole")
            )
        if not thieves and all(each.has_kept_word for each in seats):
            detail = phrase("All promised to split, and all did")
            return Story(Feat.KEPT_FAITH, None, phrase("Honour all round"), detail)
        if len(result.winners) != 1:
            return None
        (hero,) = result.winners
        winner, prize = seats[hero], result.payoffs[hero]
        if winner.choice == STEAL and winner.has_lied:
            detail = phrase("Promised to split, and stole {prize:,}", prize=prize)
            return Story(Feat.BETRAYAL, hero, phrase("Betrayal"), detail)
        if winner.choice == STEAL and winner.has_kept_word and said.count(STEAL) == 1:
            detail = phrase("Warned them all, and stole {prize:,}", prize=prize)
            return Story(Feat.NERVE, hero, phrase("Daylight robbery"), detail)
        if winner.choice == SPLIT and winner.has_kept_word:
            detail = phrase("Split as promised, and won {prize:,}", prize=prize)
            return Story(Feat.KEPT_FAITH, hero, phrase("Honesty pays"), detail)
        return None

    def kept_promises(self, view: View) -> Mapping[int, bool]:
        return {
            seat: each.has_kept_word
            for seat, each in enumerate(conduct(view))
            if each.has_kept_word or each.has_lied
        }

    def options_text(self) -> str:
        return phrase("A stake of {chips} a hand", chips=amounts.whole(self.stake))

    def move_text(self, move: Move) -> str:
        return phrase("chose to split") if move == SPLIT else phrase("chose to steal")

    def answer_text(self, view: View, move: Move) -> str:
        return _promise_text(move) if view.line == PROMISE else self.move_text(move)

    def seat_text(self, view: View, seat: int) -> str:
        own = conduct(view)[seat]
        if own.has_kept_word:
            is_split = own.choice == SPLIT
            return phrase("split as promised") if is_split else phrase("stole as promised")
        if own.has_lied:
            is_split = own.choice == SPLIT
            return phrase("said steal, but split") if is_split else phrase("said split, but stole")
        return joined(", ", [_promise_text(own.promise), self.move_text(own.choice)])

    def is_by_default(self, view: View, seat: int) -> bool:
        return not conduct(view)[seat].has_chosen


def _thieves(seats: Iterable[Conduct]) -> int:
    return sum(each.choice == STEAL for each in seats)


def _promise_text(promise: Move | None) -> str:
    if promise is None:
        return phrase("made no promise")
    return phrase("promised to split") if promise == SPLIT else phrase("promised to steal")


def _outcome(thieves: int, winners: Sequence[str]) -> str:
    if not thieves:
        return phrase("Everyone split, so no chips move.")
    if not winners:
        return phrase("Everyone stole, so no chips move.")
    if thieves == 1:
        return phrase("{name} stole alone, and takes the pot.", name=winners[0])
    return plural(
        "{thieves} stole, so {names} takes the pot.",
        "{thieves} stole, so {names} share the pot.",
        len(winners),
        thieves=thieves,
        names=listed(winners),
    )
