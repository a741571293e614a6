"""A server's settings: what its moderators chose, over the operator's defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, func, insert, select

from bot.services.core import zones
from bot.services.core.transaction import Tx
from bot.storage.prepared import Prepared
from bot.storage.schema import guilds, members
from bot.storage.schema.servers import past_zones, settings

UTC = ZoneInfo("UTC")

USUAL_REBUYS = 3
_CHOSEN = Prepared(select(settings).where(settings.c.guild_id == bindparam("guild")))
LANGUAGE = func.coalesce(settings.c.language, guilds.c.locale).label("language")
_LANGUAGE = Prepared(
    select(LANGUAGE)
    .select_from(guilds.outerjoin(settings))
    .where(guilds.c.id == bindparam("guild"))
)
MOST_IN_SMALL = 50
_BEYOND_SMALL = Prepared(
    select(members.c.id).filter_by(guild_id=bindparam("guild")).offset(MOST_IN_SMALL).limit(1)
)


@dataclass(frozen=True)
class Settings:
    starting: int
    daily: int
    stake_limit: int
    timezone: ZoneInfo = UTC
    channels: tuple[int, ...] = ()
    """Where games may be entered. Empty means anywhere."""
    role_id: int | None = None
    account_days: int = 0
    member_days: int = 0
    rebuys: int = USUAL_REBUYS
    """How many a member may take in a day."""
    in_room: bool = False
    """Whether tables and nights are played in the channel, unless their host says otherwise."""
    pictures: bool = True
    daily_channel: int | None = None
    puzzle: str | None = None
    """None lets the daily puzzles take turns."""
    language: str | None = None
    """None leaves it to the server's own locale."""
    lost_role: bool = False
    """The gate's role was deleted, so nobody may play until a moderator sets the gate."""
    lost_channels: bool = False
    """The last allowed channel was deleted, so nobody may play until a moderator sets the list."""
    notify_role_id: int | None = None


def settings_of(tx: Tx, guild_id: int) -> Settings:
    usual, row = tx.chips, next(iter(tx.rows(_CHOSEN, {"guild": guild_id})), None)
    if row is None:
        return Settings(usual.starting, usual.daily, usual.stake_limit)
    return Settings(
        starting=usual.starting if row.starting is None else row.starting,
        daily=usual.daily if row.daily is None else row.daily,
        stake_limit=row.stake_limit or usual.stake_limit,
        timezone=zones.load(row.timezone) if row.timezone else UTC,
        channels=tuple(map(int, (row.channels or "").split())),
        role_id=row.role_id,
        account_days=row.account_days or 0,
        member_days=row.member_days or 0,
        rebuys=USUAL_REBUYS if row.rebuys is None else row.rebuys,
        in_room=bool(row.in_room),
        pictures=row.pictures is not False,
        daily_channel=row.daily_channel,
        puzzle=row.puzzle,
        language=row.language,
        lost_role=row.lost_role,
        lost_channels=row.lost_channels,
        notify_role_id=row.notify_role_id,
    )


def language_of(tx: Tx, guild_id: int) -> str | None:
    """The locale of what the channel sees."""
    return next((code for (code,) in tx.rows(_LANGUAGE, {"guild": guild_id})), None)


def save(tx: Tx, guild_id: int, columns: Mapping[str, object]) -> None:
    if "timezone" in columns:
        old = settings_of(tx, guild_id).timezone.key
        tx.run(insert(past_zones).values(guild_id=guild_id, timezone=old, until=tx.now))
    tx.put(settings, columns, guild_id=guild_id)


def zone_at(tx: Tx, guild_id: int, at: float) -> ZoneInfo:
    """The time zone that the server had at that moment."""
    query = select(past_zones.c.timezone).filter_by(guild_id=guild_id)
    name = tx.run(query.where(past_zones.c.until > at).order_by(past_zones.c.id)).scalar()
    return zones.load(name) if name else settings_of(tx, guild_id).timezone


def is_large(tx: Tx, guild_id: int) -> bool:
    """Whether work on all of its members would hold up the event loop."""
    return bool(tx.rows(_BEYOND_SMALL, {"guild": guild_id}))
