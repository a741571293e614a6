"""Turns a table's secret into every draw of every hand. docs/fairness.md gives the recipe."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

_from_bytes = int.from_bytes  # Bound once, since a simulation makes millions of draws.


def commitment(secret: bytes) -> str:
    return sha256(secret).hexdigest()


def hand_seed(secret: bytes, public_values: Sequence[str], hand_number: int) -> bytes:
    return hmac.digest(secret, f"{','.join(public_values)}:{hand_number}".encode(), "sha256")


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
