"""Names the clearest way in which a player's own moves differ from the equilibrium's."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.coach.decisions import Decision
from engine.family import Coaching, in_its_setting
from engine.game import AnyGame, Move
from engine.phrases import phrase, phrase_as
from engine.policy import Floats

Flags = NDArray[np.bool_]

CLEAR = 6.5
"""Evidence. The equilibrium reaches it in any one count less than once in e to this power."""
SLIP = 0.02
"""No move is taken to be rarer than this, so that one slip proves nothing."""
FEWEST_CHANCES = 5
# To name some hands, or one point of the hand, a count must be this much clearer than without.
NARROWER = 1.15
_TILTS = np.geomspace(0.05, 16, 40)


class Count(NamedTuple):
    """One kind of move, over some of the decisions at which it was open."""

    deed: str
    hands: str
    place: str
    did: Flags
    chances: Floats
    """The equilibrium's, with the same hands at the same points."""
    in_every_hand: bool

    @property
    def evidence(self) -> float:
        return max(_surprise(self.did, self.chances), _surprise(~self.did, 1 - self.chances))


def clearest_pattern(
    game: AnyGame, coaching: Coaching, hands: Sequence[Sequence[Decision]]
) -> str | None:
    """A sentence with no capital, from their decisions in one role. None if chance could do it."""
    decisions = [each for hand in hands for each in hand]
    clear = [each for each in _counts(game, coaching, hands) if each.evidence >= CLEAR]
    if not clear:
        return None
    count = max(clear, key=_plainness)
    played = [(each.view.hand, each.made) for each in decisions if each.view.hand is not None]
    return coaching.tell(played) or _sentence(count, holds_hands=bool(played))


def _plainness(count: Count) -> tuple[bool, float]:
    """What is done without exception comes first. Rounded, so that a tie goes to the exact name."""
    limits = bool(count.hands) + bool(count.place)
    return bool(count.did.all()) and not limits, round(count.evidence / NARROWER**limits, 3)


def _surprise(did: Flags, chances: Floats) -> float:
    """Minus the log of Chernoff's bound on the chance of doing it at least so often."""
    growth = np.log1p(np.maximum(chances, SLIP)[:, None] * np.expm1(_TILTS)).sum(axis=0)
    return float((_TILTS * did.sum() - growth).max())


def _counts(
    game: AnyGame, coaching: Coaching, hands: Sequence[Sequence[Decision]]
) -> Iterator[Count]:
    decisions = [each for hand in hands for each in hand]
    if not decisions:
        return
    numbers = np.repeat(np.arange(len(hands)), [len(hand) for hand in hands])
    everywhere = np.ones(len(decisions), bool)
    by_hand, by_place = {"": everywhere}, {"": everywhere}
    if decisions[0].view.hand is not None:
        held = np.array([each.view.hand for each in decisions])
        bands = held * len(coaching.hands) // game.hand_values
        by_hand |= {words: bands == band for band, words in enumerate(coaching.hands)}
    places = [coaching.place(each.view.line) for each in decisions]
    by_place |= {place: np.array(places) == place for place in dict.fromkeys(places) if place}
    for deed, moves in coaching.deeds([each.made for each in decisions]).items():
        is_open, did, chances = _tallied(decisions, moves)
        for place, here in by_place.items():
            for words, holding in by_hand.items():
                if (these := is_open & here & holding).sum() >= FEWEST_CHANCES:
                    in_every_hand = len(set(numbers[these].tolist())) == len(hands)
                    yield Count(deed, words, place, did[these], chances[these], in_every_hand)


def _tallied(decisions: Sequence[Decision], deed: Container[Move]) -> tuple[Flags, Flags, Floats]:
    """For each decision: whether the deed was open, whether it was done, and the mix's chance."""

    @cache
    def among(moves: tuple[Move, ...]) -> Flags:
        return np.array([move in deed for move in moves])

    # A decision need not list a far number that was not picked, so the point itself is asked.
    points = {(each.view.line, each.view.stage) for each in decisions if among(each.moves).any()}
    return (
        np.array([(each.view.line, each.view.stage) in points for each in decisions]),
        np.array([each.made in deed for each in decisions]),
        np.array([each.mix @ among(each.moves) for each in decisions]),
    )


def _sentence(count: Count, holds_hands: bool) -> str:
    times, chances, usual = int(count.did.sum()), len(count.did), round(count.chances.sum())
    tally = phrase("{times:,} of {chances:,} chances", times=times, chances=chances)
    theirs = {0: phrase_as("chances", "none"), chances: phrase_as("chances", "all")}.get(
        usual, phrase_as("chances", "about {usual:,}", usual=usual)
    )
    play = in_its_setting(count.deed, count.hands, count.place)
    if 0 < times < chances and times > count.chances.sum():
        return phrase(
            "you {play} too often: {tally}, where perfect play would take {theirs}.",
            play=play,
            tally=tally,
            theirs=theirs,
        )
    if 0 < times < chances:
        return phrase(
            "you {play} too seldom: {tally}, where perfect play would take {theirs}.",
            play=play,
            tally=tally,
            theirs=theirs,
        )
    if times and count.in_every_hand and not count.hands:
        play = in_its_setting(
            count.deed,
            phrase("with every hand") if holds_hands else phrase("every time"),
            count.place,
        )
        return phrase(
            "you {play}: {tally}, where perfect play would take {theirs}.",
            play=play,
            tally=tally,
            theirs=theirs,
        )
    if times:
        return phrase(
            "you always {play}: {tally}, where perfect play would take {theirs}.",
            play=play,
            tally=tally,
            theirs=theirs,
        )
    return phrase(
        "you never {play}: {tally}, where perfect play would take {theirs}.",
        play=play,
        tally=tally,
        theirs=theirs,
    )
