"""The number games for a crowd of any size: one sealed pick each, and no stake."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.chance import Chance
from engine.game import Ask, Step
from engine.games import GAMES
from engine.games.smallest_number import LARGEST_PICK, SmallestNumber
from engine.games.two_thirds import TwoThirds, miss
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


def ask(key: str) -> Ask:
    if key == UniqueBid.key:  # With no stakes there is no prize to limit a bid.
        return UniqueBid.ask_up_to(
            LARGEST_PICK,
            phrase("Bid a whole number from 1 to {largest_pick:,}.", largest_pick=LARGEST_PICK),
        )
    game = GAMES[key]()
    step = game.next_step(game.deal(game.default_seats, Chance(b"")))
    assert isinstance(step, Step)
    return step.asks[0]


def outcome(key: str, counts: Mapping[int, int]) -> Outcome:
    """`counts` has how many entrants picked each number."""
    entrants = sum(counts.values())
    if entrants < 2:
        return Outcome(())
    if key != TwoThirds.key:
        return Outcome(tuple(sorted(pick for pick, times in counts.items() if times == 1)[:1]))
    total = sum(pick * times for pick, times in counts.items())
    misses = {pick: miss(pick, total, entrants) for pick in sorted(counts)}
    nearest = tuple(pick for pick in misses if misses[pick] == min(misses.values()))
    return Outcome(nearest, 2 * total / (3 * entrants))
