"""Turns at Discord's limits on requests, logins and first DMs, shared by all processes."""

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


def claim_first_dm(tx: Tx, a_minute: int, *, is_needed: bool) -> bool:
    """Whether a DM channel may be opened now. One opened ahead of need leaves half the burst."""
    rate = Rate(a_minute / 60, burst=max(1, a_minute // 3))
    last_turn = min(float(notes.locked(tx, "last first DM") or 0), tx.now)
    turn, kept = rate.turn_after(last_turn, tx.now), 0 if is_needed else rate.burst // 2
    if turn + kept / rate.per_second > tx.now or first_dms_are_paused(tx):
        return False
    notes.put(tx, "last first DM", str(turn))
    return True


def pause_first_dms(tx: Tx, seconds: float) -> bool:
    """Returns whether they were not paused already."""
    until = float(notes.locked(tx, "first DMs paused") or 0)
    notes.put(tx, "first DMs paused", str(max(until, tx.now + seconds)))
    return until <= tx.now


def first_dms_are_paused(tx: Tx) -> bool:
    return tx.now < float(notes.get(tx, "first DMs paused") or 0)
