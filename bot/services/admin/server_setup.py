"""Changing a server's settings. Each change is logged, and a call with none only shows them."""

from bot.services.core import zones
from bot.services.core.transaction import Refusal, Tx
from bot.services.people import moderator_log, servers
from bot.services.people.members import Caller, Member
from bot.services.people.moderator_log import Deed
from bot.services.people.servers import Settings, settings_of
from bot.services.play import tables
from bot.services.seasons import calendar
from engine.options import MOST_CHIPS
from engine.phrases import figure, phrase
from engine.puzzles import ROTATE
from engine.reading import number_between, slug

MOST_CHANNELS = 25
MOST_DAYS = 3_650
MOST_REBUYS = 1_000


def set_basics(
    tx: Tx,
    caller: Caller,
    *,
    starting: str | None = None,
    daily: str | None = None,
    stake_limit: str | None = None,
    timezone: str | None = None,
    rebuys: int | None = None,
    in_room: bool | None = None,
    pictures: bool | None = None,
    daily_channel: int | None = None,
    puzzle: str | None = None,
    language: str | None = None,
    reason: str = "",
) -> Settings:
    """A `daily_channel` of 0 is none. An empty `language` is the default."""
    by = moderator_log.moderator(tx, caller)
    amounts = (("starting", starting, 0), ("daily", daily, 0), ("stake_limit", stake_limit, 1))
    for name, text, least in amounts:
        if text is not None and slug(text) == "default":
            _set(tx, by, name, None, phrase("the default"), reason)
        elif text is not None:
            chips = number_between(name, text, least, MOST_CHIPS)
            _set(tx, by, name, chips, figure(chips), reason)
    if rebuys is not None:
        count = number_between("rebuys", rebuys, 0, MOST_REBUYS)
        _set(tx, by, "rebuys", count, phrase("{count:,} a day", count=count), reason)
    if in_room is not None:
        _set(tx, by, "in_room", in_room, phrase("here") if in_room else phrase("dm"), reason)
    if pictures is not None:
        _set(tx, by, "pictures", pictures, phrase("on") if pictures else phrase("off"), reason)
    if daily_channel is not None:
        shown = f"<#{daily_channel}>" if daily_channel else phrase("none")
        _set(tx, by, "daily_channel", daily_channel or None, shown, reason)
    if puzzle is not None:
        _set(tx, by, "puzzle", None if puzzle == ROTATE else puzzle, f"`{puzzle}`", reason)
    if language is not None:
        shown = f"`{language}`" if language else phrase("the default")
        _set(tx, by, "language", language or None, shown, reason)
        tables.touch_open(tx, by.guild_id)
    if timezone is not None:
        zone = zones.read_zone(timezone, tx.now)
        _set(tx, by, "timezone", zone, f"`{zones.name_of(zone)}`", reason)
        calendar.follow_zone(tx, by.guild_id)
    return settings_of(tx, by.guild_id)


def set_gates(
    tx: Tx,
    caller: Caller,
    *,
    role_id: int | None = None,
    account_days: int | None = None,
    member_days: int | None = None,
    reason: str = "",
) -> Settings:
    by = moderator_log.moderator(tx, caller)
    if role_id is not None:
        servers.save(tx, by.guild_id, {"lost_role": False})
    if role_id == by.guild_id:  # The id of @everyone.
        _set(tx, by, "role_id", None, phrase("none"), reason)
    elif role_id is not None:
        _set(tx, by, "role_id", role_id, f"<@&{role_id}>", reason)
    for name, days in (("account_days", account_days), ("member_days", member_days)):
        if days is not None:
            _set(tx, by, name, number_between(name, days, 0, MOST_DAYS), figure(days), reason)
    return settings_of(tx, by.guild_id)


def set_channels(
    tx: Tx,
    caller: Caller,
    *,
    allow: int | None = None,
    remove: int | None = None,
    anywhere: bool = False,
    reason: str = "",
) -> Settings:
    by = moderator_log.moderator(tx, caller)
    settings = settings_of(tx, by.guild_id)
    before = settings.channels
    if remove is not None and remove not in before:
        raise Refusal(
            phrase(
                "<#{remove}> is not on the list. Use `allow` to name where games belong.",
                remove=remove,
            )
        )
    kept = [] if anywhere else [each for each in before if each != remove]
    after = tuple(dict.fromkeys([*kept, allow] if allow else kept))
    if len(after) > MOST_CHANNELS:
        raise Refusal(
            phrase(
                "The list takes {most_channels} channels. Remove one, or use `anywhere`.",
                most_channels=MOST_CHANNELS,
            )
        )
    if after != before or (anywhere and settings.lost_channels):
        servers.save(tx, by.guild_id, {"lost_channels": False})
        shown = " ".join(f"<#{each}>" for each in after[-3:]) or phrase("anywhere")
        if after[3:]:
            shown = phrase("{names} and {count} more", names=shown, count=len(after) - 3)
        _set(tx, by, "channels", " ".join(map(str, after)), shown, reason)
    return settings_of(tx, by.guild_id)


def _set(tx: Tx, by: Member, column: str, value: object, shown: str, reason: str) -> None:
    servers.save(tx, by.guild_id, {column: value})
    option = {"role_id": "role", "in_room": "where"}.get(column, column)
    detail = phrase("`{option}` to {value}", option=option, value=shown)
    moderator_log.record(tx, by, Deed.SET, reason, detail)
