"""The terms in which a game says how a hand looks, and what was remarkable in it."""

from enum import Enum, auto
from typing import Literal, NamedTuple

WEAK = 0.35
"""Below this strength, to bet big is to bluff."""


class HandLook(NamedTuple):
    kind: Literal["card", "bullets", "meter", "word"]
    name: str
    """As it reads in a sentence: `a queen`."""
    strength: float
    """From 0 for the worst hand to 1 for the best."""


class MoveLook(NamedTuple):
    """What one seat did in a finished hand."""

    kind: Literal["bet", "pick", "words", "list"]
    text: str
    size: float = 0
    """A bet's share of the largest possible. Picks are listed from the smallest size up."""
    note: str = ""
    is_cancelled: bool = False


class Feat(Enum):
    """The rarest and most talked about come first."""

    BLUFF = auto()
    BETRAYAL = auto()
    UPSET = auto()
    ESCAPE = auto()
    SWEEP = auto()
    CAUGHT_A_BLUFF = auto()
    PHOTO_FINISH = auto()
    BULLSEYE = auto()
    NERVE = auto()
    HAUL = auto()
    KEPT_FAITH = auto()
    COLLISION = auto()
    DISASTER = auto()
    NEW_LEADER = auto()


class Story(NamedTuple):
    """It names nobody, and says nothing against anyone."""

    feat: Feat
    hero: int | None
    """The seat that deserves the credit, if one does."""
    headline: str
    detail: str
