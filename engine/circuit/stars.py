"""A stage of the circuit, and the one rule that gives its stars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.circuit.rivals import Choice, Rivals, moves_in
from engine.coach.decisions import TIE, Side
from engine.game import AnyGame
from engine.phrases import joined, phrase, sentences

MARKS = (70, 80, 90)
"""The percentage that earns each star."""
MOST_STARS = len(MARKS)
LEAST_AT_STAKE = 3
"""In units, for a whole stage. After easy deals, a tiny slip should not cost every star."""


@dataclass(frozen=True)
class Stage:
    game: AnyGame
    bots: tuple[str, ...]
    """One for each other seat. The stage goes by the first one's name."""
    rivals: Rivals
    hands: int
    clue: str
    leak: str

    @property
    def seats(self) -> int:
        return len(self.bots) + 1

    @property
    def warm_up(self) -> int:
        """The first hands show the rules and the rival, and are not judged."""
        return self.game.round_hands


class Grade(NamedTuple):
    percent: int
    has_gain: bool
    """False if even the best response only breaks even."""
    worst: Choice

    @property
    def stars(self) -> int:
        return sum(self.percent >= mark for mark in MARKS)


def grade(stage: Stage, hands: Sequence[Side]) -> Grade:
    """The share of the best response's gain that the moves took, whatever the cards then did.

    Where there is no gain, it is the share that they saved of what careless play gives away.
    """
    game, gain, choices = stage.game, 0.0, list[Choice]()
    for before, hand in zip(hands[stage.warm_up - 1 :], hands[stage.warm_up :], strict=False):
        last = moves_in(before.end) if game.round_hands == 1 else ()
        gain += stage.rivals.gain(game, stage.seats, hand.end.seat or 0, last)
        choices += stage.rivals.weigh(game, hand, last)
    has_gain = gain > TIE * game.unit
    at_stake = gain if has_gain else _given_away_carelessly(choices)
    lost = sum(each.loss for each in choices)
    share = max(0, 1 - lost / max(at_stake, LEAST_AT_STAKE * game.unit))
    return Grade(round(100 * share), has_gain, max(choices, key=lambda each: each.loss))


def _given_away_carelessly(choices: Sequence[Choice]) -> float:
    """By the best single button, pressed throughout. Pressing at random does no better."""
    by_place = zip(*(each.buttons.values() for each in choices), strict=False)
    return sum(each.buttons[each.best] for each in choices) - max(map(sum, by_place))


def stars_text(stars: int) -> str:
    return "★" * stars + "☆" * (MOST_STARS - stars)


def debrief(stage: Stage, result: Grade) -> str:
    share = result.percent / 100
    if result.has_gain:
        took = phrase("Your choices took {share:.0%} of what there was to win.", share=share)
    else:
        took = phrase(
            "Nobody can do better than break even here. You saved {share:.0%} of what careless "
            "play gives away.",
            share=share,
        )
    lines = [sentences(f"**{stars_text(result.stars)}**", took)]
    if result.stars < MOST_STARS:
        wanted = phrase("The next star takes {share:.0%}.", share=MARKS[result.stars] / 100)
        lines = [sentences(*lines, wanted), _slip(stage.game, result.worst)]
    return joined("\n", [*lines, phrase("🔍 **The leak:** {leak}", leak=stage.leak)])


def _slip(game: AnyGame, choice: Choice) -> str:
    hand, move = choice.view.hand, game.answer_text(choice.view, choice.made)
    return sentences(
        phrase("Your dearest slip: you {move}.", move=move)
        if hand is None
        else phrase(
            "Your dearest slip: you {move} with {hand}.", move=move, hand=game.hand_look(hand).name
        ),
        phrase(
            "Had you {move}, you would expect {chips:.1f} chips more.",
            move=game.answer_text(choice.view, choice.best),
            chips=choice.loss,
        ),
    )
