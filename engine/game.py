"""The one protocol that every game follows.

A hand is a series of steps, and a step asks one or more seats for a move. Whoever hosts the hand
keeps the answers until all are in, so a half-finished sealed step is never part of a state.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, is_dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from engine.chance import Chance
from engine.drama import HandLook, MoveLook, Story
from engine.moves import Move as Move
from engine.moves import Space, has_letters, space_of, written
from engine.phrases import joined, phrase, sentences
from engine.reading import LONGEST_TEXT, BadInput, number_between, slug, tidy, whole_number

ONE_TABLE = 12
"""At a night, up to this many stay together, if the game seats them."""
State = TypeVar("State")


@dataclass(frozen=True)
class Ask:
    """What one seat may do now: the only source of legality, of buttons and of prompts."""

    verb: str
    """The command that carries a typed answer: `bet` or `pick`."""
    moves: Sequence[Move]
    """A range of numbers, a few words or numbers, or `engine.moves.Lists`."""
    default: Move | None
    """Played when time runs out. None leaves it to `nash`, or to `random` if there is no solver."""
    quick: Mapping[str, Move]
    """The usual moves, by button label."""
    prompt: str
    """A sentence that tells a person what is legal."""
    words: Mapping[str, Move] = field(default_factory=dict)
    """Other things that people type for a move."""
    standing: bool = False
    """The default is the seat's own earlier order, so to give no answer is no lapse."""
    spent: Mapping[str, Move] = field(default_factory=dict)
    """The last step's quick moves, to keep in their place, disabled, and catch a double tap."""

    @cached_property
    def space(self) -> Space:
        return space_of(self.moves)

    def allows(self, move: Move) -> bool:
        return move in self.space

    def read(self, text: str) -> Move:
        """The legal move that a person means by `text`, which may be a button's label."""
        advice = ""
        if len(text) <= LONGEST_TEXT:
            for move in self._readings(text):
                if move is not None and self.allows(move):
                    return move
            advice = self.space.advice(text)
        raise BadInput(sentences(phrase("That is not a move here."), advice, self.prompt))

    def _readings(self, text: str) -> Iterator[Move | None]:
        """What `text` could mean, the plainest first."""
        yield from self._spelt(text)
        # Only a word can do without its punctuation: `-5` is not the label `5`.
        plain = slug if has_letters(text) else tidy
        yield from (move for label, move in self.quick.items() if plain(label) == plain(text))
        verb, _, rest = tidy(text).removeprefix("/").partition(" ")
        if verb == self.verb:
            yield from self._spelt(rest)

    def _spelt(self, text: str) -> Iterator[Move | None]:
        yield self.space.read(text)
        if (number := whole_number(text)) is not None:
            yield self._words.get(str(number))
        elif has_letters(text):
            yield self._words.get(slug(text))

    @cached_property
    def _words(self) -> dict[str, Move]:
        return {slug(word): move for word, move in self.words.items()}


class Step(NamedTuple):
    asks: Mapping[int, Ask]
    pace: float | None = None
    """Seconds. A paced step always runs this long, and hides who has answered."""
    out: frozenset[int] = frozenset()
    """Seats that will not be asked again in this hand, and only watch."""


class Result(NamedTuple):
    payoffs: tuple[int, ...]
    winners: tuple[int, ...]
    house: int = 0
    """With the payoffs, this sums to zero."""


class View(NamedTuple):
    """All that one seat, or the public, may know. It shows nothing that it does not name."""

    seat: int | None
    hands: tuple[int | None, ...]
    """One for each seat: None where it is hidden, or where there is none."""
    actions: tuple[tuple[int, Move], ...] = ()
    """The (seat, move) pairs made public so far."""
    stage: int = 0
    """How far the hand has gone, where the actions do not say."""
    facts: Any = None
    """Whatever else the game makes public, such as the cards turned: a `NamedTuple` of its own."""
    point: str | None = None
    """The key of this point in a policy, if the list of moves so far would be a poor one."""
    lapses: frozenset[tuple[int, int]] = frozenset()
    """The (step, seat) of each default move in a complete step. The host adds these, for words."""

    @property
    def hand(self) -> int | None:
        return None if self.seat is None else self.hands[self.seat]

    @property
    def line(self) -> str:
        """The key of this point in a policy."""
        if self.point is not None:
            return self.point
        return " ".join([written(move) for _, move in self.actions])


class Game(ABC, Generic[State]):
    """A game is a frozen dataclass whose fields are its options (see `engine.options`)."""

    key: ClassVar[str]
    title: ClassVar[str]
    pitch: ClassVar[str]
    """One line, for lists of games."""
    seat_range: ClassVar[range]
    default_seats: ClassVar[int]
    crowd_seats: ClassVar[int | None] = None
    """The largest table to make when seating a crowd, if that is below the game's maximum."""
    unit_name: ClassVar[str]
    round_hands: ClassVar[int] = 1
    """Hands that are staked together, with the seats rotated after each."""
    roles: ClassVar[tuple[str, ...]] = ()
    """What each seat is called, where they differ."""
    presets: ClassVar[Mapping[str, str]] = {}
    """Options worth trying, by name."""
    rules_version: ClassVar[int] = 1
    """Raise it with any change that would replay a stored hand differently."""
    family: ClassVar[str | None] = None
    """As `module:function`, what makes its `engine.family.Family` from the game."""
    asks_are_public: ClassVar[bool] = False
    """Whether a step's quick moves depend on no secret, so that a public table may show them."""
    kind: ClassVar[str] = "other"
    """What playing it feels like. Games of one kind are not offered side by side."""
    usual_hands: ClassVar[int] = 10
    """How many hands a table plays, unless its host says."""
    usual_seconds: ClassVar[int] = 15
    """How long people take over a hand, for planning a night."""
    night_hands: ClassVar[int] = 12
    """The most scored hands that stay fun in one round of a night."""

    @property
    @abstractmethod
    def unit(self) -> int:
        """The chips in which values and exploitability are counted."""

    @property
    def hand_values(self) -> int:
        """A private hand is an integer below this."""
        return 1

    @abstractmethod
    def most_at_stake(self) -> int:
        """The most that a seat can lose in one hand."""

    @abstractmethod
    def deal(self, seats: int, chance: Chance) -> State:
        """Makes every draw that the hand could need. A `Deck` keeps those that come out later."""

    @abstractmethod
    def next_step(self, state: State) -> Step | Result: ...

    @abstractmethod
    def advance(self, state: State, moves: Mapping[int, Move]) -> State:
        """`moves` holds a legal answer to each ask of the current step."""

    @abstractmethod
    def view(self, state: State, seat: int | None) -> View: ...

    @abstractmethod
    def rules(self) -> tuple[str, str, str]:
        """The rules in three lines, with this table's numbers."""

    @abstractmethod
    def example(self) -> str: ...

    @abstractmethod
    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        """Who won a finished hand, and why."""

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        """Where a hand in play stands: the pot, the action so far, the price."""
        return []

    def story(self, view: View, result: Result) -> Story | None:
        """What was remarkable in a finished hand, as far as the view shows. Most have nothing."""
        return None

    def kept_promises(self, view: View) -> Mapping[int, bool]:
        """For each seat that made a promise in a finished hand, whether it was kept."""
        return {}

    def odds(self, view: View) -> Mapping[int, float]:
        """Each contender's chance, if a finished hand was settled by a last draw worth a pause."""
        return {}

    def holds_a_hand(self, seat: int) -> bool:
        return self.hand_values > 1

    def hand_look(self, hand: int) -> HandLook:
        return HandLook("word", self.hand_text(hand), 0.5)

    def move_look(self, view: View, seat: int) -> MoveLook:
        moves = [move for who, move in view.actions if who == seat]
        if moves and isinstance(moves[-1], tuple):
            return MoveLook("list", written(moves[-1]))
        return MoveLook("words", self.move_text(moves[-1]) if moves else "")

    def hand_text(self, hand: int) -> str:
        return str(hand)

    def held_text(self, hand: int) -> str:
        """A hand as its holder is told it, after "Your hand:"."""
        return self.hand_text(hand)

    def hand_hint(self, hand: int) -> str:
        """How good a hand is, for its owner."""
        return ""

    def move_text(self, move: Move) -> str:
        """A move as it reads after a name: `bet 40`."""
        return written(move)

    def answer_text(self, view: View, move: Move) -> str:
        """A seat's answer to the open step, for a game whose steps give one move two meanings."""
        return self.move_text(move)

    def seat_text(self, view: View, seat: int) -> str:
        """All that a seat did in a finished hand, as it reads after its name."""
        return joined(", ", (self.move_text(move) for who, move in view.actions if who == seat))

    def is_by_default(self, view: View, seat: int) -> bool:
        """Whether to follow `seat_text` with "by default"."""
        return any(who == seat for _, who in view.lapses)

    def options_text(self) -> str:
        """Every option in one line, since to join a table is to accept them."""
        chosen = asdict(self) if is_dataclass(self) else dict[str, object]()
        return " · ".join(
            f"{n} {value}".lower() for n, value in chosen.items() if value is not None
        )

    def round_stake(self) -> int:
        return self.most_at_stake() * self.round_hands

    def check_table(self) -> None:
        """Raises `BadInput` for options that only an open round can take, as it needs no solver."""

    def check_seats(self, seats: int | str) -> int:
        return number_between("seats", seats, self.seat_range[0], self.seat_range[-1])


class TurnBased(Game[State]):
    """A game for two who move in turn, where a showdown turns only on whose hand is higher.

    These few methods let a solver walk the rules themselves.
    """

    family = "engine.families.turns:family"

    @abstractmethod
    def hand_chances(self, seat: int) -> Sequence[float]:
        """The chance of each of a seat's hands. A seat that holds none has one."""

    @abstractmethod
    def dealt(self, hands: tuple[int, int]) -> State:
        """The opening state, with hands that no redraw will change."""

    def just_redrew(self, state: State) -> bool:
        """Whether the last move gave the first seat a fresh hand, and left no secret behind."""
        return False


AnyGame = Game[Any]


def replay(
    game: Game[State], seats: int, seed: bytes, steps: Sequence[Mapping[int, Move]]
) -> State:
    """The state after the given complete steps."""
    state = game.deal(seats, Chance(seed))
    for moves in steps:
        state = game.advance(state, moves)
    return state
