"""Sealing an entry in an open round."""

from sqlalchemy import func, true

from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Caller, Member
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import OpenRound
from bot.services.rounds.streaks import Streak
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries
from engine.field import RoundRobin
from engine.moves import Move, written
from engine.phrases import phrase

MOST_ENTRIES = 10_000
"""Where every entry meets every other."""

_PUT_IF_LATER = Prepared.upsert(
    entries,
    lambda add: add.on_conflict_do_update(
        index_elements=["round_id", "member_id"],
        set_={name: add.excluded[name] for name in ("move", "channel_id", "sent_at", "tries")},
        where=func.coalesce(entries.c.sent_at <= add.excluded.sent_at, true()),
    ).returning(entries.c.member_id),
)


def seal(
    tx: Tx,
    locked: OpenRound,
    caller: Caller,
    member: Member,
    channel_id: int,
    move: Move,
    streak: Streak | None = None,
    tries: str | None = None,
) -> None:
    """Stores an entry, in place of any that was sent before it."""
    if (
        isinstance(locked.game, RoundRobin)
        and open_rounds.move_of(tx, locked, member.id) is None
        and open_rounds.entrants(tx, locked) >= MOST_ENTRIES
    ):
        raise Refusal(phrase("That round is full: it takes {most:,} entries.", most=MOST_ENTRIES))
    days, best = streak or Streak()
    entry = {"round_id": locked.id, "member_id": member.id, "move": written(move), "tries": tries}
    about = {"channel_id": channel_id, "sent_at": caller.sent_at}
    if not tx.rows(_PUT_IF_LATER, {**entry, **about, "streak": days, "best_streak": best}):
        raise Refusal(phrase("That reached me after a later move of yours, which stands."))
