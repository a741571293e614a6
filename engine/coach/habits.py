"""A player's habits, how a rival could punish them, and what that would win."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.coach.counters import best_counter, play_seen
from engine.coach.decisions import Decision, Judge, Side
from engine.coach.patterns import clearest_pattern
from engine.family import Learner, Read, Replies, Seen, family_of
from engine.game import AnyGame
from engine.phrases import joined, opening, phrase
from engine.policy import Policy

FEWEST_HANDS = 10
FEWEST_SIGHTINGS = 2
LEAST_GAIN = 0.05  # In units.
FOLDS = 8
STANDARD_ERRORS = 2.36  # Student's t for 95%, with so many folds.


class Leak(NamedTuple):
    habit: str
    counter: str | None = None
    """None if no plain counter clearly gains from the habit, and then the figures are 0."""
    gain: float = 0
    """What that very counter wins a hand from the play seen, in the game's unit."""
    low: float = 0
    high: float = 0
    """With `low`, how far the gain might be out."""
    par: float = 0
    """What the rival's seat wins from the equilibrium."""


def find_leak(game: AnyGame, seats: int, equilibrium: Policy, sides: Sequence[Side]) -> Leak | None:
    """From one player's own sides of finished hands. None if no habit can be told from chance."""
    family = family_of(game)
    if len(sides) < FEWEST_HANDS:
        return None
    if family.learner:
        return _as_the_shark_sees(family.learner, seats, equilibrium, sides)
    if not (coaching := family.coaching):
        return None
    judge, leaks = Judge(game, seats, equilibrium), []
    values = family.seat_values(seats, equilibrium) if family.seat_values else [0] * seats
    for role in range(len(game.roles) or 1):
        own = [side for side in sides if not game.roles or side.end.seat == role]
        hands = [list(judge.decisions(side)) for side in own]
        if habit := clearest_pattern(game, coaching, hands):
            replies = partial(coaching.replies, seats, equilibrium, role)
            leak = _countered(game, habit, hands, replies, values[1 - role])
            leaks.append(_in_role(leak, game.roles, role))
    if not leaks:
        return None
    leaks.sort(key=lambda leak: leak.gain - leak.par)  # The counter answers the last habit named.
    return leaks[-1]._replace(habit=joined("\n", (leak.habit for leak in leaks)))


def _as_the_shark_sees(
    learner: Learner, seats: int, equilibrium: Policy, sides: Sequence[Side]
) -> Leak | None:
    read: Read = {}
    for side in sides:
        read = learner.observe(seats, equilibrium, read, side.end, side.end.seat or 0)
    habit = learner.noticed(seats, equilibrium, read)
    return Leak(habit) if habit else None


def _countered(
    game: AnyGame,
    habit: str,
    hands: Sequence[Sequence[Decision]],
    replies_to: Callable[[Seen], Replies],
    par: float,
) -> Leak:
    """The error is a jackknife's: how far the gain moves as each part of the hands is left out."""
    replies = replies_to(play_seen(game, chain(*hands), FEWEST_SIGHTINGS))
    counter = best_counter(replies, par)
    if counter is None:
        return Leak(habit)
    gain, folds, without = counter.wins(replies), min(FOLDS, len(hands)), []
    for fold in range(folds):
        kept = (hand for number, hand in enumerate(hands) if number % folds != fold)
        without.append(counter.wins(replies_to(play_seen(game, chain(*kept), 1))))
    # Even a habit without an exception is known only to within one hand.
    error = max(float(np.std(without) * np.sqrt(folds - 1)), (gain - par) / len(hands) / 2)
    low, high = gain - STANDARD_ERRORS * error, gain + STANDARD_ERRORS * error
    if low <= par + LEAST_GAIN:
        return Leak(habit)
    words = phrase("a rival who notices can {plan}.", plan=counter.words(game, replies))
    return Leak(habit, words, gain, low, high, par)


def _in_role(leak: Leak, roles: Sequence[str], role: int) -> Leak:
    """Its sentences come without their capitals, since a role may go before them."""

    def playing(seat: int, sentence: str) -> str:
        if not roles:
            return opening(sentence)
        return phrase("As the {role}, {sentence}", role=roles[seat], sentence=sentence)

    counter = leak.counter and playing(1 - role, leak.counter)
    return leak._replace(habit=playing(role, leak.habit), counter=counter)
