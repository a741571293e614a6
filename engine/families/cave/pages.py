"""The cave's equilibrium as rules of thumb, and a review of each choice in a hand."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine import amounts
from engine.families.cave.styles import Solution
from engine.family import MoveValues
from engine.game import Move, View
from engine.games.cave import Cave, gems_text, path
from engine.games.cave_trail import ALL_GEMS, DANGERS, DEEPER, MOVES, Point, Trail
from engine.phrases import opening, phrase, plural, sentences
from engine.policy import Floats, Indexes, Policy
from engine.solvers.cave.layers import Columns, cavern_of, is_asked, reach

CLOSE = 0.02
"""In gems. Two moves this near are as good as each other."""
STRAY = 0.05
"""People stray from the equilibrium, so the rules of thumb also weigh points beside its path."""
WORTH_A_THOUGHT = 0.1
"""With company, a smaller chance of going home is rounded down to none."""


class Thumb(NamedTuple):
    gems: int | None
    """In hand and on the floor, from which to think of home. None if that is never."""
    tenths: int
    """How often to go home from there on."""


def strategy(seats: int, policy: Policy) -> Mapping[str, Sequence[str]]:
    together, alone = (
        [_advice(dangers, thumb) for dangers, thumb in enumerate(each)]
        for each in thumbs(seats, policy)
    )
    return {
        phrase("With others inside"): together,
        phrase("Alone inside"): alone,
        phrase("How to follow it"): [
            phrase("Count the gems in your hand and on the floor together."),
            phrase("These are rules of thumb. **Review** weighs each of your choices exactly."),
        ],
    }


def thumbs(seats: int, policy: Policy) -> tuple[list[Thumb], list[Thumb]]:
    """By the dangers seen: with others inside, and alone."""
    assert isinstance(policy, Solution)
    forks, weights = _usual_forks(seats, policy)

    def by_dangers(is_alone: bool, least: float) -> list[Thumb]:
        places = [
            ((forks.inside == 1) == is_alone) & (forks.dangers == dangers)
            for dangers in range(len(DANGERS) + 1)
        ]
        gems = forks.carried + forks.floor
        return [_thumb(gems[at], weights[at], policy.home[at], least) for at in places]

    return by_dangers(False, WORTH_A_THOUGHT), by_dangers(True, 0.5)


def homeward(seats: int, policy: Policy) -> dict[str, int]:
    """By the dangers seen: how many of a hundred choices are to go home."""
    assert isinstance(policy, Solution)
    forks, weights = _usual_forks(seats, policy)
    choices = weights * forks.inside
    shares = np.bincount(forks.dangers, choices * policy.home) / np.bincount(forks.dangers, choices)
    return {str(dangers): round(100 * share) for dangers, share in enumerate(shares)}


def _usual_forks(seats: int, policy: Solution) -> tuple[Columns, Floats]:
    cavern = cavern_of(seats)
    forks = cavern.forks
    asked = is_asked(forks)
    return forks, asked * reach(cavern, asked * policy.home.clip(STRAY, 1 - STRAY))


def _thumb(gems: Indexes, weights: Floats, home: Floats, least: float) -> Thumb:
    """The cut that best parts the forks where `home` is above `least` from those below."""
    from_here_up = np.bincount(gems, weights * (home - least), ALL_GEMS + 1)[::-1].cumsum()[::-1]
    cut = int(from_here_up.argmax())
    if from_here_up[cut] <= 0:
        return Thumb(None, 0)
    above = gems >= cut
    return Thumb(cut, round(10 * np.average(home[above], weights=weights[above])))


def _advice(dangers: int, thumb: Thumb) -> str:
    seen = opening(_dangers_text(dangers))
    if thumb.gems is None:
        return phrase("**{seen}:** go deeper.", seen=seen)
    if thumb.tenths >= 9:
        then = phrase("go home")
    else:
        then = plural(
            "it is close, so go home {n} time in 10",
            "it is close, so go home {n} times in 10",
            thumb.tenths,
        )
    if not thumb.gems:
        return phrase("**{seen}:** {then}.", seen=seen, then=then)
    return phrase(
        "**{seen}:** go deeper with under {gems}. From there, {then}.",
        seen=seen,
        gems=gems_text(thumb.gems),
        then=then,
    )


def review(
    game: Cave, decisions: Sequence[tuple[View, Move, MoveValues]], end: View
) -> Sequence[str]:
    """Each choice that was close or costly, and the last. The plain ones share a line."""
    trail: Trail = end.facts
    lines, plain = [], 0
    for number, (view, made, values) in enumerate(decisions, 1):
        own = MOVES.index(str(made))
        lead = float(values.worth[own] - values.worth[1 - own])
        if lead > CLOSE and made == DEEPER and number < len(decisions):
            plain += 1
            continue
        if abs(lead) <= CLOSE:
            verdict = phrase(
                "✅ It is close: perfect play goes home {chance:.0%} of the time.",
                chance=float(values.mix[1]),
            )
        elif lead > 0:
            verdict = phrase("✅ That was right, whatever came next.")
        else:
            verdict = phrase(
                "Against perfect play, the other move averages **{cost}** more.",
                cost=amounts.chips(-lead * game.gem),
            )
        lines.append(sentences(_choice_text(game, Point.of(view.line), made), verdict))
    if plain:
        right = plural(
            "✅ You were right to go deeper {n} other time.",
            "✅ You were right to go deeper {n} other times.",
            plain,
        )
        lines.append(right)
    return [path(trail.cards), *lines]


def _choice_text(game: Cave, point: Point, made: Move) -> str:
    return phrase(
        "**Card {card}: you {move}**, with {gems} in hand, {floor} on the floor and {seen}.",
        card=point.turned,
        move=game.move_text(made),
        gems=gems_text(point.carried),
        floor=point.floor,
        seen=_dangers_text(point.dangers),
    )


def _dangers_text(dangers: int) -> str:
    if not dangers:
        return phrase("no danger seen")
    return plural("{n} danger seen", "{n} dangers seen", dangers)
