"""The showdown: two-seat sealed poker in which every entry meets every other on all cards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, product
from typing import Any, Self

import numpy as np

from engine import options
from engine.chance import Chance
from engine.field import Matrix, RoundRobin
from engine.game import Ask
from engine.games import pots
from engine.games.sealed_poker import RANKS
from engine.moves import Move, Space
from engine.phrases import phrase, plural
from engine.reading import BadInput, echo, slug, tidy, whole_number

CARDS = RANKS[-8:]
MOST_BETS = 10

_ALWAYS = (10, 20, 40)
_STACKS = ((60, 100, 140, 180), (80, 120, 160, 200))  # For even days, and for odd ones.

Ladder = tuple[int, ...]
Bets = tuple[int, ...]
"""One for each card, from the lowest."""


@dataclass(frozen=True)
class Entries(Space, Sequence[Bets]):
    """Every way to give each card one of a ladder's bets."""

    ladder: Ladder

    def __contains__(self, move: object) -> bool:
        return isinstance(move, tuple) and len(move) == len(CARDS) and {*move} <= {*self.ladder}

    def __len__(self) -> int:
        return int(len(self.ladder) ** len(CARDS))

    def __getitem__(self, index: Any) -> Any:
        rungs = np.unravel_index(range(len(self))[index], [len(self.ladder)] * len(CARDS))
        return tuple(self.ladder[rung] for rung in rungs)

    def read(self, text: str) -> Bets:
        return read_bets(text, self.ladder)

    def restore(self, stored: str) -> Bets:
        return tuple(map(int, stored.split()))

    def sample(self, fraction: float) -> Move:
        move: Move = self[int(fraction * len(self))]
        return move


@dataclass(frozen=True)
class Showdown(RoundRobin):
    bets: Ladder = options.numbers(
        (*_ALWAYS, 100), "the ladder", lengths=range(2, MOST_BETS + 1), most=1_000
    )

    key = "showdown"
    title = phrase("The showdown")

    @classmethod
    def for_day(cls, club: int, day: int) -> Self:
        return cls(ladder_for(club, day))

    @cached_property
    def entry(self) -> Ask:
        example = "ante ante 20 20 40 all-in all-in all-in"
        prompt = phrase("Eight bets, like {bets}", bets=example)
        return Ask("bet", Entries(self.bets), None, {}, prompt)

    def entry_rule(self) -> str:
        return phrase(
            "Choose a bet for each of eight cards. Your entry meets a rival's on every pair of "
            "cards. **The higher bet wins the lower**, and the higher card only breaks a tie."
        )

    def entry_text(self, move: Any) -> str:
        """Neighbouring cards with the same bet go together, so that it fits a phone."""
        runs = []
        for bet, nths in groupby(range(len(CARDS)), move.__getitem__):
            cards = [CARDS[nth] for nth in nths]
            runs.append(f"`{'–'.join(dict.fromkeys([cards[0], cards[-1]]))}`\u00a0**{bet}**")
        return " · ".join(runs)

    def setting_text(self) -> str:
        return phrase("Bets on offer: {bets} (all-in)", bets=", ".join(map(str, self.bets)))

    def margins(self, ours: Sequence[Bets], theirs: Sequence[Bets]) -> Matrix:
        """Chips, over all pairs of cards. A float32 is exact for sums of this size."""
        return _one_hot(self.bets, ours) @ _payoffs(self.bets) @ _one_hot(self.bets, theirs).T

    def changes(self, move: Bets) -> Iterator[Bets]:
        every = product(range(len(CARDS)), self.bets)
        for card, bet in sorted(every, key=lambda each: abs(each[1] - move[each[0]])):
            yield (*move[:card], bet, *move[card + 1 :])

    def change_text(self, move: Bets, changed: Bets) -> str:
        (card,) = (nth for nth, bet in enumerate(move) if bet != changed[nth])
        return phrase(
            "A bet of **{bet}** with the `{card}`, in place of {own},",
            bet=changed[card],
            card=CARDS[card],
            own=move[card],
        )


def ladder_for(club: int, day: int) -> Ladder:
    """No two days in a row have the same stack, so yesterday's best answer is never today's."""
    chance, stacks = Chance(f"showdown {club} {day}".encode()), _STACKS[day % 2]
    stack = stacks[chance.below(len(stacks), "stack")]
    between = [bet for bet in range(_ALWAYS[0], stack, 5) if bet not in _ALWAYS]
    count = MOST_BETS - len(_ALWAYS) - 1 - chance.below(4, "count")
    drawn = sorted(between, key=lambda bet: chance.draw(f"bet {bet}"))[:count]
    return (*sorted([*_ALWAYS, *drawn]), stack)


def read_bets(text: str, ladder: Ladder) -> Bets:
    """Eight bets, with or without their cards (`7:10`)."""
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
