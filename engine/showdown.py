"""The showdown: two-seat sealed poker in which every entry meets every other on all cards."""

import re
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.chance import Chance
from engine.games import pots
from engine.games.sealed_poker import RANKS
from engine.phrases import phrase, plural
from engine.reading import LONGEST_TEXT, BadInput, echo, slug, tidy, whole_number

CARDS = RANKS[-8:]
FEWEST_ENTRANTS = 3
MOST_BETS = 10

_ALWAYS = (10, 20, 40)
_STACKS = ((60, 100, 140, 180), (80, 120, 160, 200))  # For even days, and for odd ones.
STYLES = {
    "steady": (0, 0.1, 0.2, 0.3, 0.45, 0.6, 1, 1),
    "bold": (0, 0, 0, 0, 1, 1, 1, 1),
    "sly": (0.7, 0, 0.1, 0.1, 0.1, 1, 1, 1),
}
"""Each card's bet, as a share of the way from the ante to all-in."""

Ladder = tuple[int, ...]
Bets = tuple[int, ...]
"""One for each card, from the lowest."""
Matrix = NDArray[np.float32]  # Exact for sums of this size.


class Change(NamedTuple):
    card: int
    bet: int
    score: float


def ladder_for(club: int, day: int) -> Ladder:
    """No two days in a row have the same stack, so yesterday's best answer is never today's."""
    chance, stacks = Chance(f"showdown {club} {day}".encode()), _STACKS[day % 2]
    stack = stacks[chance.below(len(stacks), "stack")]
    between = [bet for bet in range(_ALWAYS[0], stack, 5) if bet not in _ALWAYS]
    count = MOST_BETS - len(_ALWAYS) - 1 - chance.below(4, "count")
    drawn = sorted(between, key=lambda bet: chance.draw(f"bet {bet}"))[:count]
    return (*sorted([*_ALWAYS, *drawn]), stack)


def best_days(days: int) -> int:
    """How many of a league's days count for each member."""
    return ceil(2 * days / 3)


def in_style(name: str, ladder: Ladder) -> Bets:
    return tuple(_nearest(share, ladder) for share in STYLES[name])


def carried_over(bets: Bets, old: Ladder, new: Ladder) -> Bets:
    """An earlier day's entry, scaled to another ladder."""
    return tuple(_nearest((bet - old[0]) / (old[-1] - old[0]), new) for bet in bets)


def _nearest(share: float, ladder: Ladder) -> int:
    """Only the ends give the ante and all-in, since a bet just inside them plays differently."""
    wanted = ladder[0] + share * (ladder[-1] - ladder[0])
    return min(ladder[1:-1] if 0 < share < 1 else ladder, key=lambda bet: abs(bet - wanted))


def read_bets(text: str, ladder: Ladder) -> Bets:
    """Eight bets, with or without their cards (`7:10`), or the name of a style."""
    if len(text) > LONGEST_TEXT:
        raise BadInput(
            phrase(
                "An entry can be at most {longest_text} characters: give eight bets.",
                longest_text=LONGEST_TEXT,
            )
        )
    if slug(text) in STYLES:
        return in_style(slug(text), ladder)
    plain = re.sub(r" ?[:=] ?", ":", re.sub(r"all[ _–-]?in", "allin", tidy(text)))
    parts = [part for part in re.split(r"[\s,;/|·、`\[\]()]+|(?<=\w)[-–](?=\w)", plain) if part]
    if len(parts) != len(CARDS):
        raise BadInput(
            plural(
                "That has {n} bet, and it takes 8: one for each card from the 7 to the ace, like "
                "`ante ante 20 20 40 all-in all-in all-in`.",
                "That has {n} bets, and it takes 8: one for each card from the 7 to the ace, like "
                "`ante ante 20 20 40 all-in all-in all-in`.",
                len(parts),
            )
        )
    return tuple(_read_bet(card, part, ladder) for card, part in zip(CARDS, parts, strict=True))


def _read_bet(card: str, text: str, ladder: Ladder) -> int:
    label, _, typed = text.rpartition(":")
    if label not in ("", card.lower()):
        raise BadInput(phrase("Give the cards in order: {cards}.", cards=" ".join(CARDS)))
    words = {slug(word): bet for word, bet in pots.end_words(ladder).items()} | {"ante": ladder[0]}
    bet = words.get(slug(typed)) or whole_number(typed.removesuffix("."))
    if bet not in ladder:
        raise BadInput(
            phrase(
                "{typed}, for the {card}, is not one of today's bets: {bets} (all-in).",
                typed=echo(typed),
                card=card,
                bets=", ".join(map(str, ladder)),
            )
        )
    return bet


def nets(ladder: Ladder, ours: Sequence[Bets], theirs: Sequence[Bets]) -> Matrix:
    """The chips that each of `ours` wins from each of `theirs`, over all pairs of cards."""
    return _one_hot(ladder, ours) @ _payoffs(ladder) @ _one_hot(ladder, theirs).T


def scores(ladder: Ladder, entries: Sequence[Bets], block: slice = slice(None)) -> list[float]:
    """Of a block of the entries: the percentage of rivals beaten, with a draw as half."""
    lead = np.sign(nets(ladder, entries[block], entries)).sum(axis=1)  # Each draws with itself.
    return [_score(int(each), len(entries) - 1) for each in lead]


def best_change(ladder: Ladder, bets: Bets, rivals: Sequence[Bets]) -> Change | None:
    """The one bet that would have raised the score most. Of equals, the smallest change."""
    changes = [(card, bet) for card in range(len(CARDS)) for bet in ladder]
    changes.sort(key=lambda change: abs(change[1] - bets[change[0]]))
    tried = [(*bets[:card], bet, *bets[card + 1 :]) for card, bet in changes]
    leads = np.sign(nets(ladder, tried, rivals)).sum(axis=1)
    best = int(leads.argmax())
    score = _score(int(leads[best]), len(rivals))
    return None if tried[best] == bets else Change(*changes[best], score)


def _score(wins_less_losses: int, rivals: int) -> float:
    return 50 * (rivals + wins_less_losses) / rivals


def _one_hot(ladder: Ladder, entries: Sequence[Bets]) -> Matrix:
    is_bet = np.array(entries).reshape(len(entries), len(CARDS), 1) == np.array(ladder)
    hot: Matrix = is_bet.reshape(len(entries), len(CARDS) * len(ladder)).astype(np.float32)
    return hot


def _payoffs(ladder: Ladder) -> Matrix:
    """By card and bet, for each side. The higher bet wins the lower, and cards break a tie."""
    bet = np.tile(ladder, len(CARDS))
    rank = bet * len(CARDS) + np.repeat(range(len(CARDS)), len(ladder))
    won = np.sign(np.subtract.outer(rank, rank)) * np.minimum.outer(bet, bet)
    return np.asarray(won, dtype=np.float32)
