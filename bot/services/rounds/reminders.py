"""An evening DM to a member who asked for one, on a day that they have not played."""

from datetime import date, datetime, time
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from bot.services.core import when
from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.people import standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.servers import settings_of
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.rounds import open_rounds, streaks
from bot.storage.prepared import Prepared
from bot.storage.schema import guilds, members, people
from bot.storage.schema.rounds import entries, reminders
from bot.storage.schema.rounds import open_rounds as rows

HOUR = 18
MOST_MISSED = 7
"""After so many days without an entry, the reminder turns itself off."""

DUE = (
    select(reminders.c.member_id, members.c.guild_id)
    .join_from(reminders, members)
    .where(reminders.c.due_at <= bindparam("now"))
)
_IS_ON = Prepared(select(reminders).where(reminders.c.member_id == bindparam("member")))


class Reminder(NamedTuple):
    guild_name: str
    streak: int


def is_on(tx: Tx, member_id: int) -> bool:
    return bool(tx.rows(_IS_ON, {"member": member_id}))


def preference(tx: Tx, caller: Caller, wanted: bool | None = None) -> bool:
    """Reads or changes it, for one server. By DM, off is for all, and on for their latest."""
    if wanted:
        member = member_of(tx, caller)
        tx.put(reminders, {"due_at": _next(tx, member.guild_id), "missed": 0}, member_id=member.id)
        return True
    theirs = select(members.c.id).join(people).where(people.c.user == caller.user)
    if caller.guild_id:
        theirs = theirs.where(members.c.guild_id == caller.guild_id)
    if wanted is not None:
        tx.run(delete(reminders).where(reminders.c.member_id.in_(theirs)))
    return tx.run(select(reminders).where(reminders.c.member_id.in_(theirs))).first() is not None


def send(tx: Tx, member_id: int) -> None:
    this = DUE.add_columns(reminders.c.due_at, reminders.c.missed).where(members.c.id == member_id)
    row = tx.run(this.with_for_update(of=reminders), {"now": tx.now}).first()
    if row is None:
        return
    chosen = settings_of(tx, row.guild_id)
    latest = select(entries.c.channel_id, rows.c.closes_at).join_from(entries, rows)
    latest = latest.where(entries.c.member_id == member_id, rows.c.day.is_not(None))
    last = tx.run(latest.order_by(entries.c.round_id.desc()).limit(1)).first()
    missed = 0 if last and last.closes_at > tx.now - when.DAY else row.missed + 1
    if missed >= MOST_MISSED:
        tx.run(delete(reminders).filter_by(member_id=member_id))
        return
    again = {"due_at": _next(tx, row.guild_id), "missed": missed}
    tx.run(update(reminders).filter_by(member_id=member_id).values(again))
    channel_id = chosen.daily_channel or (last.channel_id if last else 0)
    day = when.day_of(row.due_at, chosen.timezone)
    outbox.post(tx, Topic.DAILY_REMINDER, day, row.guild_id, channel_id, member_id)


def wanted_now(tx: Tx, guild_id: int, member_id: int, day: int) -> Reminder | None:
    """None if that day is over, or they have played, may not play, or no longer want it."""
    today, zone = open_rounds.today(tx, guild_id), settings_of(tx, guild_id).timezone
    has_played = today is not None and open_rounds.move_of(tx, today, member_id) is not None
    if has_played or day != when.day_of(tx.now, zone) or not is_on(tx, member_id):
        return None
    query = select(members, guilds.c.name.label("guild_name")).join(guilds)
    may_play = members.c.id.not_in(standing.cannot_win(guild_id))
    if not (row := tx.run(query.where(members.c.id == member_id, may_play)).first()):
        return None
    return Reminder(row.guild_name, streaks.of_member(tx, from_row(Member, row)).days)


def _next(tx: Tx, guild_id: int) -> float:
    zone = settings_of(tx, guild_id).timezone
    today = when.day_of(tx.now, zone)
    evenings = (datetime.combine(date.fromordinal(today + n), time(HOUR), zone) for n in (0, 1))
    return next(at for each in evenings if (at := each.timestamp()) > tx.now)
