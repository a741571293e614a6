"""Nights that recur. Each plans the next as it ends, for the same hour on the clock."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import select, update

from bot.services.core import zones
from bot.services.core.transaction import Tx, lengthy
from bot.services.nights import nights
from bot.services.nights.nights import Night, Stage
from bot.services.people import standing
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.storage.schema.contests import contests
from bot.storage.schema.contests import nights as night_rows
from engine.programme import night_programme

REPEATS = {"weekly": 7, "fortnightly": 14}
MOST_EMPTY = 3

DUE = select(night_rows.c.id, night_rows.c.guild_id).where(
    night_rows.c.plans_next, night_rows.c.due_at.is_(None)
)
_KEPT = "guild_id channel_id host_id hands in_room format role_id offers_role has_event"
_KEPT += " ranked notifies repeat_days zone seconds picks_games"


def anchor(night: Night, zone: ZoneInfo) -> None:
    """Makes a night's start the usual time, on the clock of that zone."""
    local = datetime.fromtimestamp(night.starts_at, zone)
    night.wall_time, night.zone = local.replace(tzinfo=None).isoformat(), zone.key


@lengthy
def plan_next(tx: Tx, night_id: int) -> None:
    this = update(night_rows).filter_by(id=night_id, plans_next=True, due_at=None)
    if not tx.run(this.values(plans_next=False)).rowcount:
        return
    last = nights.load(tx, night_id)
    tx.run(update(night_rows).filter_by(id=night_id).values(repeat_days=None))
    was_played = tx.run(select(contests.c.id).filter_by(night_id=night_id)).first()
    empty = 0 if was_played else (last.empty_nights or 0) + (last.phase == Stage.OVER)
    if empty >= MOST_EMPTY:
        outbox.post(tx, Topic.NIGHTS_STOPPED, last.id, last.guild_id, last.channel_id)
    elif last.host_id not in set(tx.run(standing.barred(last.guild_id)).scalars()):
        _follow(tx, last, empty)


def _follow(tx: Tx, last: Night, empty: int) -> None:
    assert last.wall_time and last.repeat_days and last.zone
    zone, gap = zones.load(last.zone), timedelta(last.repeat_days)
    local = datetime.fromisoformat(last.wall_time).replace(tzinfo=zone) + gap
    while local.timestamp() <= tx.now:
        local += gap
    night_id = nights.create(
        tx,
        night_programme(len(last.planned)) if last.picks_games else last.planned,
        has_arc=last.rules.is_for_all,
        **{name: getattr(last, name) for name in _KEPT.split()},
        starts_at=local.timestamp(),
        wall_time=local.replace(tzinfo=None).isoformat(),
        empty_nights=empty,
        threads=None if last.threads is None else "",
    )
    with nights.locked(tx, night_id) as night:
        nights.schedule(tx, night)
