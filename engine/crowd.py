"""The number games for a crowd of any size: one sealed pick each, and no stake."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.games import GAMES
from engine.games.smallest_number import SmallestNumber
from engine.games.two_thirds import TwoThirds
from engine.games.unique_bid import UniqueBid
from engine.phrases import phrase
from engine.reading import BadInput, one_of

RULES = {
    SmallestNumber.key: phrase(
        "Pick a whole number, 1 or more. The smallest that **nobody else** picks wins."
    ),
    TwoThirds.key: phrase(
        "Pick a whole number from 0 to 100. The nearest to **two thirds of the average** wins."
    ),
    UniqueBid.key: phrase(
        "Bid a whole number, 1 or more. The lowest bid that **nobody else** makes wins."
    ),
}


class Outcome(NamedTuple):
    winning: tuple[int, ...]
    """The picks that win. There are none without a rival."""
    target: float | None = None


def read_game(text: str) -> str:
    key = one_of(phrase("game"), text, GAMES)
    if key not in RULES:
        raise BadInput(
            phrase(
                "`{key}` needs a table: use `/play`. A round takes {names}.",
                key=key,
                names=", ".join(RULES),
            )
        )
    return key


def ask(key: str) -> Any:
    game: Any = GAMES[key]()
    return game.entry


def outcome(key: str, counts: Mapping[int, int]) -> Outcome:
    """`counts` has how many entrants picked each number."""
    game: Any = GAMES[key]()
    if sum(counts.values()) < 2:
        return Outcome(())
    return Outcome(game.winning(counts), game.target(counts))
