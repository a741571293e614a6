"""Whether people are still in a server, as Discord says. `standing` decides what follows."""

from collections.abc import Iterable

from bot.services.core.roster import Sighting
from bot.services.core.transaction import Refusal, Tx, moment
from engine.phrases import phrase

MEMORY_SECONDS = 60
PATIENCE_SECONDS = 5
"""How long a request waits for Discord's answer."""
CANNOT_TELL = phrase(
    "I cannot check with Discord just now whether you may do that. Do this in the server."
)


def sighting_of(tx: Tx, guild_id: int, user: str) -> Sighting | None:
    """None if Discord cannot say just now."""
    return tx.roster.recall(guild_id, [user], tx.asked_at - MEMORY_SECONDS, PATIENCE_SECONDS)[user]


def check_present(tx: Tx, guild_id: int, user: str, has_left: bool) -> None:
    """Refuses someone who has left, or is banned or timed out. `has_left` is what is stored."""
    seen = sighting_of(tx, guild_id, user)
    if not seen.is_member if seen else has_left:
        raise Refusal(
            phrase("You are no longer in that server. Use this in a server that you are in.")
        )
    if seen is None and tx.roster.look_up:  # The terminal has no Discord to ask.
        raise Refusal(CANNOT_TELL)
    if seen and seen.timed_out_until > tx.now:
        raise Refusal(
            phrase(
                "You are timed out in that server until {time}.",
                time=moment(seen.timed_out_until, "f"),
            )
        )


def review(tx: Tx, guild_id: int, users: Iterable[str | None]) -> None:
    """Looks up those on a board, so that any who have gone are off it. It waits only a moment."""
    tx.roster.recall(guild_id, filter(None, users), tx.asked_at - MEMORY_SECONDS, patience=1)


def confirm(tx: Tx, guild_id: int, users: Iterable[str | None]) -> None:
    """Looks up those about to get a prize, however lately they were seen."""
    tx.roster.recall(guild_id, filter(None, users), tx.asked_at, PATIENCE_SECONDS)
