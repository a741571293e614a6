"""Days in a row on which a member has entered the daily. Each entry holds the count so far."""

from typing import NamedTuple

from sqlalchemy import bindparam, select

from bot.services.core import when
from bot.services.core.transaction import Tx
from bot.services.people.members import Member
from bot.services.people.servers import settings_of
from bot.storage.prepared import Prepared
from bot.storage.schema.rounds import entries, open_rounds

_LATEST = Prepared(
    select(open_rounds.c.day, open_rounds.c.closes_at, entries.c.streak, entries.c.best_streak)
    .join_from(entries, open_rounds)
    .where(entries.c.member_id == bindparam("member"), open_rounds.c.day.is_not(None))
    .order_by(entries.c.round_id.desc())
    .limit(1)
)


class Streak(NamedTuple):
    days: int = 0
    best: int = 0


def of_member(tx: Tx, member: Member) -> Streak:
    for day, closes_at, days, best in tx.rows(_LATEST, {"member": member.id}):
        return Streak(days if is_alive(tx, member.guild_id, day, closes_at) else 0, best)
    return Streak()


def with_entry(tx: Tx, member: Member, day: int) -> Streak:
    """What it is once they have entered that day's round."""
    before, latest = of_member(tx, member), tx.rows(_LATEST, {"member": member.id})
    days = before.days if latest and latest[0].day >= day else before.days + 1
    return Streak(days, max(days, before.best))


def is_alive(tx: Tx, guild_id: int, day: int, closes_at: float) -> bool:
    """Whether a streak that reached `day` goes on. A new zone may skip a date, but breaks none."""
    zone = settings_of(tx, guild_id).timezone
    if day >= when.day_of(tx.now, zone) - 1:
        return True
    return tx.now < closes_at + when.DAY and closes_at != when.end_of(day, zone)
