"""What players agree to when they sit down, read from what the host typed."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.services.core.when import read_duration
from engine.game import AnyGame, Game
from engine.games import make_game
from engine.opponents import NASH, read_bots, usual_bot
from engine.reading import LONGEST_TEXT, BadInput, number_between

DEFAULT_HANDS, MOST_HANDS = Game.usual_hands, 100
DEFAULT_TIMER, SHORTEST_TIMER, LONGEST_TIMER = 45, 10, 86_400


@dataclass(frozen=True)
class Terms:
    game: AnyGame
    seats: int | None = None
    """None: people up to the game's maximum, and bots at most up to its default."""
    hands: int = DEFAULT_HANDS
    timer: int | None = DEFAULT_TIMER
    """None: no deadlines, as in the terminal."""
    bots: tuple[str, ...] = ()
    """They fill the empty seats in turn. Empty means the game's usual bot."""
    lesson: str | None = None
    in_room: bool = False
    """Whether it is played in its channel, with no DM."""
    without_bots: bool = False
    """Whether bots fill only the seats that the game cannot do without."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "bots", self.bots or (usual_bot(self.game),))

    @property
    def for_practice(self) -> bool:
        """Whether it moves no chips: a lesson, or any bot but `nash`, which could be milked."""
        return set(self.bots) != {NASH} or self.lesson is not None

    @property
    def most_people(self) -> int:
        return self.seats or self.game.seat_range[-1]

    def seats_for(self, people: int) -> int:
        if self.without_bots:
            return max(people, self.game.seat_range[0])
        return self.seats or max(people, self.game.default_seats)

    def begun_by(self, people: int) -> "Terms":
        """Friends get only the bots that the game needs, unless the host chose seats or bots."""
        has_chosen = self.seats is not None or self.bots != (usual_bot(self.game),)
        return replace(self, without_bots=people > 1 and not has_chosen)


def read_terms(
    game: str,
    seats: int | str | None = None,
    hands: int | str | None = None,
    timer: int | str | None = None,
    bots: str | None = None,
    options: str | None = None,
) -> Terms:
    """Reads what a host typed. Whatever is None or blank takes its default."""
    rules = make_game(game, options or "")
    wanted = number_between("hands", _given(hands, rules.usual_hands), 1, MOST_HANDS)
    return Terms(
        game=rules,
        seats=None if _given(seats, "") == "" else rules.check_seats(_given(seats, "")),
        hands=wanted + -wanted % rules.round_hands,
        timer=_read_timer(_given(timer, DEFAULT_TIMER)),
        bots=read_bots(rules, bots or "")[: rules.seat_range[-1]],
    )


def _given(value: int | str | None, default: int | str) -> int | str:
    return default if value is None or not str(value).strip() else value


def _read_timer(value: int | str) -> int:
    if any(letter.isalpha() for letter in str(value)[:LONGEST_TEXT]):  # A bare number is seconds.
        with suppress(BadInput):
            value = read_duration(str(value))
    return number_between("timer", value, SHORTEST_TIMER, LONGEST_TIMER)
