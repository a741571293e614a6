"""Two thirds: its equilibrium of all zeros, and the crowd that takes a while to get there."""

from collections.abc import Container, Sequence
from functools import cache

import numpy as np

from engine.families import NO_LONE_GAIN
from engine.families.replies import favourite
from engine.family import Chart, Coaching, Family, MoveValues, Replies, Seen, Valuer
from engine.game import Move, View
from engine.games.two_thirds import PICKS, TwoThirds, miss
from engine.moves import as_number
from engine.opponents import TEXTBOOK, house_bot
from engine.opponents.scripted import Turn, scripted
from engine.phrases import phrase
from engine.policy import Floats, Measure, Node, Policy, Solver

STEPS = [round(50 * (2 / 3) ** step) for step in range(7)]
"""The pick after thinking so many steps past the 50 that random picks average."""
SPREAD = 3

_THINKING = {
    "title": phrase("Why the equilibrium picks 0"),
    "notes": [
        phrase("Random picks average 50. Each step of thinking takes two thirds of the last.")
    ],
    "across": phrase("Steps of thinking"),
    "bars": {**{str(step): pick for step, pick in enumerate(STEPS)}, "∞": 0},
}
_ADVICE = (
    phrase("Always pick 0: the target is below the average, so any other number can be undercut."),
    NO_LONE_GAIN,
    phrase("People do not: against those who pick near 50, 33 or 22, a pick of 0 usually loses."),
)


def family(game: TwoThirds) -> Family:
    crowd = scripted(
        "crowd", phrase("guesses as people do, lower each hand"), game, _crowd, memory=1
    )
    return Family(
        solver=Solver(lambda game, seats: {"": Node((0,), np.ones((1, 1)))}, _measure),
        bots=[house_bot(TEXTBOOK), crowd],
        move_values=_move_values,
        coaching=Coaching(_name, _deeds, _replies),
        earned=_earned,
        advice=lambda seats, policy: _ADVICE,
        charts={"steps": Chart(phrase("Steps of thinking"), "bars", _THINKING)},
    )


def _crowd(turn: Turn) -> dict[Move, float]:
    centres = STEPS[:3]
    if turn.past:
        picks = [as_number(pick) for _, pick in turn.past[-1].actions]
        centres = [2 * sum(picks) // (3 * len(picks))]
    spread = min(SPREAD, centres[0] // 3)  # Less noise near 0, so that it does get there.
    gaps = {pick: min(abs(pick - centre) for centre in centres) for pick in PICKS}
    return {pick: spread + 1 - gap for pick, gap in gaps.items() if gap <= spread}


def payoffs(seats: int, chances: Floats) -> Floats:
    """Each pick's payoff in stakes, against rivals who all pick with `chances`.

    Given the rivals' total, I share the pot if each is further than me or just as near. Mark a
    rival's pick x with z^x, and one just as near with t. My share, 1 / (1 + ties), is the integral
    of t^ties on [0, 1], so the answer is one term of a power of a polynomial.
    """
    rivals, used = seats - 1, np.flatnonzero(chances)
    size = rivals * int(used[-1]) + 1
    roots, weights = np.polynomial.legendre.leggauss(rivals // 2 + 1)
    spectra = np.exp(-2j * np.pi * np.outer(used, np.arange(size // 2 + 1)) / size)

    @cache
    def share_by_total(further: tuple[bool, ...], tied: tuple[bool, ...]) -> Floats:
        marked = (further + (roots[:, None] + 1) / 2 * tied) * chances[used]
        return np.fft.irfft(weights / 2 @ (marked @ spectra) ** rivals, size)

    def share(pick: int, theirs: int) -> float:
        misses = np.array([miss(each, pick + theirs, seats) for each in used.tolist()])
        mine = miss(pick, pick + theirs, seats)
        return float(share_by_total(tuple(misses > mine), tuple(misses == mine))[theirs])

    return np.array(
        [seats * sum(share(pick, total) for total in range(size)) - 1 for pick in PICKS]
    )


def _chances(policy: Policy) -> Floats:
    chances = np.zeros(len(PICKS))
    chances[list(map(as_number, policy[""].actions))] = policy[""].rows[0]
    return chances


def _measure(game: TwoThirds, seats: int, policy: Policy) -> Measure:
    worth = payoffs(seats, chances := _chances(policy))
    return Measure(float(chances @ worth), float(worth.max() - chances @ worth))


def _move_values(seats: int, policy: Policy) -> Valuer:
    values = MoveValues(tuple(PICKS), _chances(policy), payoffs(seats, _chances(policy)))
    return lambda view, made: values


def _share(mine: int, others: Sequence[int]) -> float:
    """One pick's payoff in stakes, with a shared pot split exactly."""
    picks = [mine, *others]
    total = sum(picks)
    misses = [miss(pick, total, len(picks)) for pick in picks]
    return len(picks) * (misses[0] == min(misses)) / misses.count(min(misses)) - 1


def _earned(end: View) -> float:
    picks = [as_number(pick) for _, pick in end.actions]
    return _share(picks.pop(end.seat or 0), picks)


def _name(pick: Move) -> str:
    return phrase("pick {pick:,}", pick=pick)


def _deeds(made: Sequence[Move]) -> dict[str, Container[Move]]:
    usual, low, high = favourite(made), max(1, as_number(min(made))), as_number(max(made))
    spread = (
        {phrase("pick {low} to {high}", low=low, high=high): range(low, high + 1)}
        if low < high
        else {}
    )
    return {_name(usual): {usual}, **spread}


@cache
def _beside_zeros(seats: int, theirs: int) -> Floats:
    """Each pick's payoff when one rival picks `theirs` and the rest pick 0."""
    return np.array([_share(pick, [theirs, *[0] * (seats - 2)]) for pick in PICKS])


def _replies(seats: int, equilibrium: Policy, role: int, seen: Seen) -> Replies:
    player = seen["", 0]
    worth = player.rows @ np.array(
        [_beside_zeros(seats, as_number(pick)) for pick in player.actions]
    )
    plans = [*map(_name, PICKS)]
    return Replies(plans, np.hstack([worth, worth[:, :1]]), np.zeros(len(plans) + 1))
