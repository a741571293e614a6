"""Turns at Discord's limits on requests and logins, which all of a bot's processes share."""

from typing import NamedTuple

from bot.services.core import notes
from bot.services.core.transaction import Tx

LONGEST_QUEUE_SECONDS = 300
LOGIN_SECONDS = 5.5  # Discord takes one in five.


class Rate(NamedTuple):
    per_second: float
    burst: int

    def turn_after(self, last_turn: float, now: float) -> float:
        """When the next request may go. A time in the past means at once, which allows a burst."""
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


def claim_login(tx: Tx) -> float:
    """0 if the caller may log in now, or else how long to wait before asking again."""
    since = tx.now - float(notes.locked(tx, "last login") or 0)
    if abs(since) < LOGIN_SECONDS:  # Another host's clock may be ahead of ours.
        return LOGIN_SECONDS - since
    notes.put(tx, "last login", str(tx.now))
    return 0
