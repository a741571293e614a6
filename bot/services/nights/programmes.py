"""Fits a night's rounds, and each round's hands, to the length that was asked for."""

from collections.abc import Sequence
from itertools import cycle, islice
from math import ceil

from bot.services.core.transaction import Refusal
from bot.services.play import clock
from engine.game import AnyGame
from engine.games import make_game
from engine.phrases import phrase
from engine.programme import night_programme

DEFAULT_MINUTES, DEFAULT_HANDS, MOST_HANDS, MOST_ROUNDS = 30, 8, 30, 12
ROUND_SECONDS = 300
BREAK_SECONDS = 12  # For the last round's result, and the next one's rules.
LONG_BREAK_SECONDS = 45  # Where nobody chose the games, so each may be new to them.


def plan(named: list[str], seconds: float | None, hands: int | None) -> list[str]:
    """Each round's game. Named games are played once, unless a length asks for more or fewer."""
    rounds = len(named)
    if seconds is not None:
        games = [make_game(name) for name in named or night_programme(MOST_ROUNDS)]
        a_hand = sum(map(_seconds_a_hand, games)) / len(games)
        a_round = (hands + 1) * a_hand + BREAK_SECONDS if hands else ROUND_SECONDS
        rounds = max(1, round(seconds / a_round))
        if hands and seconds <= MOST_ROUNDS * (30 * hands + 120):
            rounds = min(rounds, MOST_ROUNDS)  # It is near enough not to be refused.
    if rounds > MOST_ROUNDS:
        raise Refusal(
            phrase(
                "That makes {rounds:,} rounds, and the most is {most_rounds}. Ask for fewer.",
                rounds=rounds,
                most_rounds=MOST_ROUNDS,
            )
        )
    return list(islice(cycle(named), rounds)) if named else night_programme(rounds)


def share_of(games: Sequence[AnyGame], seconds: float) -> float:
    """The first game's part of the time left for them all. A game that lasts well gets more."""
    weights = [_longest_round(game) for game in games]
    return seconds * weights[0] / sum(weights)


def hands_for(game: AnyGame, seconds: float, warm_up: int) -> int:
    """How many scored hands fill a round of that length."""
    hands = round((seconds - BREAK_SECONDS) / _seconds_a_hand(game)) - warm_up
    return max(2, min(hands, MOST_HANDS))


def in_whole_rounds(game: AnyGame, hands: int) -> int:
    """Roles must come out even."""
    return ceil(hands / game.round_hands) * game.round_hands


def _longest_round(game: AnyGame) -> float:
    """In seconds, with its warm-up and the break, so that a short game keeps its few hands."""
    return (game.night_hands + game.round_hands) * _seconds_a_hand(game) + BREAK_SECONDS


def _seconds_a_hand(game: AnyGame) -> float:
    return game.usual_seconds + clock.READING_SECONDS
