"""The cave's cards, and where a hand stands after some are turned and some players have left."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

Card = int | str
"""A treasure's gems, or a danger's kind."""

TREASURES = (5, 11, 17)
DANGERS = ("snake", "ghost", "fire")
COPIES = 3
CARDS: tuple[Card, ...] = tuple(card for card in (*TREASURES, *DANGERS) for _ in range(COPIES))
ALL_TREASURES = COPIES * len(TREASURES)
ALL_GEMS = COPIES * sum(TREASURES)
DEEPER, HOME = MOVES = ("deeper", "home")


class Point(NamedTuple):
    """All that matters to a choice."""

    inside: int
    carried: int
    floor: int
    fives: int
    elevens: int
    seventeens: int
    dangers: int

    @property
    def line(self) -> str:
        return " ".join(map(str, self))

    @staticmethod
    def of(line: str) -> "Point":
        return Point._make(map(int, line.split(" ")))

    @property
    def turned(self) -> int:
        return self.fives + self.elevens + self.seventeens + self.dangers

    @property
    def risk(self) -> float:
        """The chance that the next card ends the hand in disaster."""
        return self.dangers * (COPIES - 1) / (len(CARDS) - self.turned)


class Exit(NamedTuple):
    seat: int
    turned: int
    """How many cards had been turned."""
    gems: int


class Trail(NamedTuple):
    """A hand so far. All of it is public."""

    cards: tuple[Card, ...]
    inside: tuple[int, ...]
    """After a disaster, those whom it caught."""
    carried: int
    floor: int
    exits: tuple[Exit, ...]
    points: tuple[Point, ...]
    """One for each step, with any that is open."""
    is_disaster: bool

    @property
    def is_over(self) -> bool:
        return self.is_disaster or not self.inside

    def exit_of(self, seat: int) -> Exit | None:
        return next((each for each in self.exits if each.seat == seat), None)

    def choices(self, seat: int) -> list[tuple[Point, bool]]:
        """Each point that a seat faced in a finished hand, and whether it went home there."""
        left = self.exit_of(seat)
        last = left.turned if left else len(self.cards)
        return [(point, point.turned == last) for point in self.points if point.turned <= last]


@lru_cache(maxsize=1_024)  # Each seat's view of a step asks for the same one.
def trail_of(seats: int, cards: tuple[Card, ...], leavers: tuple[tuple[int, ...], ...]) -> Trail:
    """`leavers` has the seats that went home in each complete step."""
    inside, carried, floor = tuple(range(seats)), 0, 0
    exits: list[Exit] = []
    points: list[Point] = []
    for turned, card in enumerate(cards, 1):
        if isinstance(card, int):
            carried, floor = carried + card // len(inside), floor + card % len(inside)
        elif card in cards[: turned - 1]:
            return Trail(cards, inside, carried, floor, tuple(exits), tuple(points), True)
        fives, elevens, seventeens = map(cards[:turned].count, TREASURES)
        found = fives + elevens + seventeens
        leaving: Sequence[int] = ()
        if found == ALL_TREASURES:
            leaving = inside
        elif found:
            leaving = leavers[len(points)] if len(points) < len(leavers) else ()
            dangers = turned - found
            points.append(Point(len(inside), carried, floor, fives, elevens, seventeens, dangers))
        if leaving:
            share, floor = divmod(floor, len(leaving))
            exits += [Exit(seat, turned, carried + share) for seat in leaving]
            inside = tuple(seat for seat in inside if seat not in leaving)
    return Trail(cards, inside, carried, floor, tuple(exits), tuple(points), False)
