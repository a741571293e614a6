"""Plans a game night, from what its host asks for or from an earlier night."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, update

from bot.services.competitions.night_actions import join, unfinished
from bot.services.core import when
from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import contests, nights, programmes, series
from bot.services.people import moderator_log, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.people.servers import settings_of
from bot.services.seasons import calendar
from bot.storage.schema.contests import nights as night_rows
from engine.formats import FORMATS
from engine.formats.points import Points
from engine.games import FIRST_GAME, make_game, read_games
from engine.phrases import phrase
from engine.reading import number_between


@dataclass(frozen=True)
class Plan:
    """What a host asks for, as typed."""

    start: str | None = None
    length: str | None = None
    games: str | None = None
    hands: int | None = None
    format: str = Points.key
    ranked: bool = False
    repeat: str | None = None
    in_room: bool = False
    role_id: int | None = None


class Powers(NamedTuple):
    """What the host and the bot are both allowed on Discord."""

    threads: bool = False
    events: bool = False
    roles: bool = False
    named_role: bool = False
    """Whether the host could give out the role that they named."""


def host(
    tx: Tx, caller: Caller, channel_id: int, plan: Plan | None = None, may: Powers | None = None
) -> int:
    member, plan, may = member_of(tx, caller), plan or Plan(), may or Powers()
    standing.admit(tx, caller, member)
    if plan.ranked:
        standing.check_moderator(caller)
    planned = unfinished(member.guild_id).filter_by(finalists=None)
    if (
        sum(row.host_id == member.id for row in tx.run(planned.add_columns(night_rows.c.host_id)))
        >= 5
    ):
        raise Refusal(phrase("You are hosting five nights already. Finish or cancel one first."))
    named = read_games(plan.games or "")
    seconds = when.read_duration(plan.length) if plan.length else None
    if not (plan.length or named):
        seconds = 60 * programmes.DEFAULT_MINUTES
    if plan.hands is not None:
        number_between("hands", plan.hands, 1, programmes.MOST_HANDS)
    is_for_all = FORMATS[plan.format].is_for_all
    night_id = nights.create(
        tx,
        _programme(plan, named, seconds),
        guild_id=member.guild_id,
        channel_id=channel_id,
        host_id=member.id,
        format=plan.format,
        hands=plan.hands or 0,
        has_arc=is_for_all,
        picks_games=is_for_all and not named,
        seconds=None if plan.hands else seconds,
        in_room=plan.in_room,
        ranked=plan.ranked,
        threads="" if may.threads else None,
        starts_at=read_start(tx, member, plan.start),
        role_id=plan.role_id,
        offers_role=may.named_role,
        notifies=bool(plan.repeat or plan.role_id) and may.roles,
        has_event=bool(plan.repeat) and may.events,
        repeat_days=series.REPEATS[plan.repeat] if plan.repeat else None,
    )
    with nights.locked(tx, night_id) as night:
        home = settings_of(tx, member.guild_id).timezone
        series.anchor(night, when.zone_named(plan.start or "", tx.now, home))
        nights.schedule(tx, night)
    if plan.ranked:
        deed = phrase("planned ranked game night {number}", number=night_id)
        moderator_log.record(tx, member, Deed.NIGHT, "", deed)
    if not (
        plan.ranked and calendar.is_struck(tx, calendar.running(tx, member.guild_id), member.id)
    ):
        join(tx, caller, night_id)
    return night_id


def host_again(
    tx: Tx, caller: Caller, night_id: int, next_week: bool, may: Powers | None = None
) -> int:
    """Hosts a night like one that is over, or joins it if someone has planned it already."""
    # Locks the old night, so that of two presses at once the second finds the first's.
    tx.run(update(night_rows).filter_by(id=night_id).values(round=night_rows.c.round))
    old, start = nights.load(tx, night_id), None
    if caller.guild_id != old.guild_id:
        raise Refusal(phrase("That night is gone. Host a new one with `/night start`."))
    is_wanted = night_rows.c.starts_at <= tx.now + nights.REMINDER_SECONDS
    if next_week:
        local = nights.weeks_on(old, max(tx.now, old.starts_at) + 1)
        start = f"{local:%Y-%m-%d %H:%M} {old.zone or 'UTC'}"
        is_wanted = func.abs(night_rows.c.starts_at - local.timestamp()) < 60
    here = unfinished(old.guild_id).filter_by(channel_id=old.channel_id, finalists=None)
    if planned := tx.run(here.where(is_wanted).order_by(night_rows.c.id.desc())).scalar():
        join(tx, caller, planned)
        return int(planned)
    plan = Plan(
        start,
        length=f"{old.seconds / 60:.0f} minutes" if old.seconds else None,
        games=None if old.picks_games and old.seconds else ", ".join(old.planned),
        hands=None if old.seconds else old.hands or None,
        format=old.format,
        ranked=old.ranked and caller.moderates(old.guild_id),
        in_room=old.in_room,
    )
    return host(tx, caller, old.channel_id, plan, may)


def read_start(tx: Tx, member: Member, text: str | None) -> float:
    if not text or text.strip().lower() == "now":
        return tx.now + nights.REMINDER_SECONDS
    return when.read_moment(text, tx.now, settings_of(tx, member.guild_id).timezone)


def _programme(plan: Plan, named: list[str], seconds: float | None) -> list[str]:
    rules = FORMATS[plan.format]
    if rules.is_for_all:
        programme = programmes.plan(named, seconds, plan.hands)
    elif plan.ranked:
        raise Refusal(phrase("A knockout gives no points to a season, so leave out `ranked`."))
    else:
        programme = programmes.plan(named or [FIRST_GAME], None, None)
    for name in programme:
        rules.check(name, make_game(name))
        if plan.ranked:
            contests.check_rankable(make_game(name))
    return programme
