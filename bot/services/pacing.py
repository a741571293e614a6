"""Turns at Discord's global rate limit, which all of a bot's processes share."""

from typing import NamedTuple

from bot.services import notes
from bot.services.transaction import Tx

LONGEST_QUEUE_SECONDS = 300


class Rate(NamedTuple):
    per_second: float
    burst: int

    def turn_after(self, last_turn: float, now: float) -> float:
        """A turn in the past means at once: a quiet spell saves up a burst."""
        return max(last_turn + 1 / self.per_second, now - (self.burst - 1) / self.per_second)


# At most 48 in any second, of the 50 allowed. The rest is for requests that bunch on the way.
GLOBAL = Rate(per_second=42, burst=6)


def take_turn(tx: Tx) -> float:
    """When the caller may send one request."""
    last_turn = float(notes.locked(tx, "last request") or 0)
    # The limit is for a clock that was set back, which would otherwise stop every request.
    turn = GLOBAL.turn_after(min(last_turn, tx.now + LONGEST_QUEUE_SECONDS), tx.now)
    notes.put(tx, "last request", str(turn))
    return turn
