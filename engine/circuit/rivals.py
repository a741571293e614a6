"""How a stage's rivals play, and what each move is worth against them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

from engine.chance import Chance
from engine.coach.decisions import Side
from engine.families.cave.styles import Style
from engine.family import Bot
from engine.game import AnyGame, Ask, Move, Step, TurnBased, View
from engine.games.cave_trail import MOVES, Point
from engine.games.sealed_bets import Deal, SealedBets
from engine.moves import Lists
from engine.opponents import opponents_for
from engine.opponents.scripted import Turn, scripted
from engine.solvers.cave.best_response import Response, best_response
from engine.solvers.cave.equilibrium import equilibrium
from engine.solvers.cave.layers import cavern_of
from engine.solvers.cave.policies import Chances

MOST_HANDS_TRIED = 40
"""Where there are more, a hand from the middle of each equal range stands for it."""

Last = tuple[Move, ...]
"""Every move of the hand before, in order. The player's is the first of a sealed step."""
Habit = Callable[[View, Last], Move | Mapping[Move, float]]
"""A rival's move, or weights for moves."""
Worth = dict[Move, float]
"""The chips that each move expects, with the best play afterwards."""


class Choice(NamedTuple):
    view: View
    made: Move
    made_worth: float
    buttons: Worth

    @property
    def best(self) -> Move:
        return max(self.buttons, key=self.buttons.__getitem__)

    @property
    def loss(self) -> float:
        """A typed move that beats every button loses nothing, and makes up for no other."""
        return max(0, self.buttons[self.best] - self.made_worth)


Worlds = list[tuple[Any, float]]
"""States that a hand might be in, each with its chance."""


def moves_in(end: View) -> Last:
    return tuple(move for _, move in end.actions)


def by_buttons(ask: Ask) -> Sequence[Move]:
    """The moves that need no typing. A plan's editor reaches every plan."""
    return ask.moves if isinstance(ask.moves, Lists) else tuple(ask.quick.values())


class Rivals(ABC):
    @abstractmethod
    def bot(self, game: AnyGame, name: str) -> Bot: ...

    @abstractmethod
    def gain(self, game: AnyGame, seats: int, seat: int, last: Last) -> float:
        """The chips that the best response expects from a hand, before it is dealt."""

    @abstractmethod
    def weigh(self, game: AnyGame, side: Side, last: Last) -> Iterator[Choice]:
        """Each decision of a finished hand, by what the player could know when they made it."""


@dataclass(frozen=True)
class Habitual(Rivals):
    """Rivals who follow a habit. Every deal and move is tried, by the game's own rules."""

    habit: Habit

    def bot(self, game: AnyGame, name: str) -> Bot:
        def choose(turn: Turn) -> Move | Mapping[Move, float]:
            return self.habit(turn.view, moves_in(turn.past[-1]) if turn.past else ())

        return scripted("rival", "", game, choose, memory=1)

    def gain(self, game: AnyGame, seats: int, seat: int, last: Last) -> float:
        return _searched(game, seats, self.habit, seat, last).value

    def weigh(self, game: AnyGame, side: Side, last: Last) -> Iterator[Choice]:
        seats, seat = len(side.end.hands), side.end.seat or 0
        for view, made in side.turns:
            search = _searched(game, seats, self.habit, seat, last, view.hand)
            worlds, worth = search.choices[view]
            made_worth = worth[made] if made in worth else search.expected(worlds, made)
            yield Choice(view, made, made_worth, worth)


class _Search:
    """The best response to a habit. `choices` has each view at which the seat decides."""

    def __init__(self, game: AnyGame, habit: Habit, seat: int, last: Last, deals: Worlds) -> None:
        self._game, self._habit, self._seat, self._last = game, habit, seat, last
        self.choices: dict[View, tuple[Worlds, Worth]] = {}
        self.value = self._best(deals)

    def expected(self, worlds: Worlds, move: Move | None) -> float:
        """What the seat expects from a move, or from a step that does not ask it."""
        return self._best([after for world in worlds for after in self._stepped(*world, move)])

    def _best(self, worlds: Worlds) -> float:
        game, total = self._game, 0.0
        alike: defaultdict[View, Worlds] = defaultdict(list)
        for state, chance in worlds:
            if isinstance(step := game.next_step(state), Step):
                alike[game.view(state, self._seat)].append((state, chance))
            else:
                total += chance * step.payoffs[self._seat]
        for view, group in alike.items():
            total += _chance_of(group) * self._best_at(view, group)
        return total / _chance_of(worlds)

    def _best_at(self, view: View, worlds: Worlds) -> float:
        step = self._game.next_step(worlds[0][0])
        assert isinstance(step, Step)
        if self._seat not in step.asks:
            return self.expected(worlds, None)
        worth = {move: self.expected(worlds, move) for move in by_buttons(step.asks[self._seat])}
        self.choices[view] = worlds, worth
        return max(worth.values())

    def _stepped(self, state: Any, chance: float, move: Move | None) -> Iterator[tuple[Any, float]]:
        step = self._game.next_step(state)
        assert isinstance(step, Step)
        mixes = [self._mix(state, seat, move) for seat in step.asks]
        for answers in product(*mixes):
            moves = {seat: made for seat, (made, _) in zip(step.asks, answers, strict=True)}
            yield self._game.advance(state, moves), chance * prod(share for _, share in answers)

    def _mix(self, state: Any, seat: int, own: Move | None) -> list[tuple[Move, float]]:
        mix = own if seat == self._seat else self._habit(self._game.view(state, seat), self._last)
        assert mix is not None
        if not isinstance(mix, Mapping):
            return [(mix, 1)]
        return [(move, weight / sum(mix.values())) for move, weight in mix.items()]


def _chance_of(worlds: Worlds) -> float:
    return sum(chance for _, chance in worlds)


@lru_cache(maxsize=256)
def _searched(
    game: AnyGame, seats: int, habit: Habit, seat: int, last: Last, held: int | None = None
) -> _Search:
    """`held` is the seat's own hand, once it is known."""
    possible = [_hands(game, each) for each in range(seats)]
    if held is not None:
        possible[seat] = [(held, 1)]
    deals = [
        (_dealt(game, tuple(hand for hand, _ in deal)), prod(chance for _, chance in deal))
        for deal in product(*possible)
    ]
    return _Search(game, habit, seat, last, deals)


def _hands(game: AnyGame, seat: int) -> list[tuple[int, float]]:
    if game.hand_values > MOST_HANDS_TRIED:
        width = game.hand_values // MOST_HANDS_TRIED
        return [(hand, 1) for hand in range(width // 2, game.hand_values, width)]
    if isinstance(game, TurnBased):
        return list(enumerate(game.hand_chances(seat)))
    return [(hand, 1) for hand in range(game.hand_values)]


def _dealt(game: AnyGame, hands: tuple[int, ...]) -> Any:
    if isinstance(game, TurnBased):
        return game.dealt((hands[0], hands[1]))
    return Deal(hands, 0) if isinstance(game, SealedBets) else game.deal(len(hands), Chance(b""))


@dataclass(frozen=True)
class Cavers(Rivals):
    """The cave's own bots. It has too many decks to try, so its solver weighs the moves."""

    style: Style | None
    """None for the shark, which is weighed as the equilibrium that it starts from."""

    def bot(self, game: AnyGame, name: str) -> Bot:
        return opponents_for(game)[name]

    def gain(self, game: AnyGame, seats: int, seat: int, last: Last) -> float:
        return game.unit * _answered(self.style, seats)[1].gain

    def weigh(self, game: AnyGame, side: Side, last: Last) -> Iterator[Choice]:
        policy, response = _answered(self.style, len(side.end.hands))
        for view, made in side.turns:
            chips = game.unit * response.worth[policy.row(Point.of(view.line))]
            worth: Worth = dict(zip(MOVES, chips.tolist(), strict=True))
            yield Choice(view, made, worth[made], worth)


@lru_cache(maxsize=8)
def _answered(style: Style | None, seats: int) -> tuple[Chances, Response]:
    cavern = cavern_of(seats)
    home = style.chances(cavern) if style else equilibrium(cavern)[0]
    return Chances(cavern, home), best_response(cavern, home)
