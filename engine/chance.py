"""Turns a table's secret into every draw of every hand. docs/fairness.md gives the recipe."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Generic, Self, TypeVar

Card = TypeVar("Card", bound=int | str)

_from_bytes = int.from_bytes  # Bound once, since a simulation makes millions of draws.


def commitment(secret: bytes) -> str:
    return sha256(secret).hexdigest()


def hand_seed(secret: bytes, public_values: Sequence[str], hand_number: int) -> bytes:
    return hmac.digest(secret, f"{','.join(public_values)}:{hand_number}".encode(), "sha256")


@dataclass(frozen=True)
class Deck(Generic[Card]):
    """Chance that comes out as a hand goes on. The order of the cards not yet turned is secret."""

    name: str
    cards: tuple[Card, ...] = field(repr=False)
    turned: int = 0

    @property
    def shown(self) -> tuple[Card, ...]:
        """The cards turned so far, the latest last."""
        return self.cards[: self.turned]

    def turn(self) -> Self:
        return replace(self, turned=self.turned + 1)

    def label(self, place: int) -> str:
        """Names the draw that put a card in its place, counted from the top."""
        return f"{self.name} {place}"


@dataclass(frozen=True, slots=True)
class Chance:
    """Draws are named, not counted, so that making one never shifts another."""

    seed: bytes = field(repr=False)

    def draw(self, label: str) -> int:
        """A uniform 256-bit integer."""
        return _from_bytes(sha256(self.seed + label.encode()).digest())

    def below(self, bound: int, label: str) -> int:
        return self.draw(label) % bound

    def fraction(self, label: str) -> float:
        """Uniform on [0, 1)."""
        return (self.draw(label) >> 203) / (1 << 53)

    def shuffled(self, cards: Sequence[Card], name: str) -> Deck[Card]:
        """Each place, from the top, draws one of the cards that are left."""
        deck, left = Deck(name, tuple(cards)), list(cards)
        drawn = [left.pop(self.below(len(left), deck.label(place))) for place in range(len(cards))]
        return Deck(name, tuple(drawn))
