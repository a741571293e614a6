"""What hosts and players can do about a game night."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Select, func, select, update

from bot.services.competitions import finals
from bot.services.core import outbox, when
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.nights import advancing, contests, nights, programmes, results, series
from bot.services.nights.nights import Night, Stage
from bot.services.people import moderator_log, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.people.servers import settings_of
from bot.services.play import seating, tables
from bot.services.seasons import calendar
from bot.storage.schema.contests import night_players
from bot.storage.schema.contests import nights as night_rows
from engine.formats import FORMATS
from engine.formats.base import Past
from engine.formats.points import Points
from engine.games import DEFAULT_GAME, make_game, read_games
from engine.phrases import phrase
from engine.reading import number_between

MOST_PLAYERS = 250
_LOGGED: dict[str, Callable[[int], str]] = {
    "start": lambda number: phrase("started game night {number}", number=number),
    "pause": lambda number: phrase("paused game night {number}", number=number),
    "resume": lambda number: phrase("resumed game night {number}", number=number),
    "skip": lambda number: phrase("skipped a round of game night {number}", number=number),
    "cancel": lambda number: phrase("cancelled game night {number}", number=number),
    "move": lambda number: phrase("moved game night {number}", number=number),
    "repeat": lambda number: phrase("kept up the nights after game night {number}", number=number),
}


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


class WouldBeOut(Refusal):
    """To leave now would be for good."""


def host(
    tx: Tx, caller: Caller, channel_id: int, plan: Plan | None = None, may: Powers | None = None
) -> int:
    member, plan, may = member_of(tx, caller), plan or Plan(), may or Powers()
    standing.admit(tx, caller, member)
    if plan.ranked:
        standing.check_moderator(caller)
    hosted = _unfinished(member.guild_id).filter_by(host_id=member.id, finalists=None)
    if len(tx.run(hosted).all()) >= 5:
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
        starts_at=_read_start(tx, member, plan.start),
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
    here = _unfinished(old.guild_id).filter_by(channel_id=old.channel_id, finalists=None)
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


def _read_start(tx: Tx, member: Member, text: str | None) -> float:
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
        programme = programmes.plan(named or [DEFAULT_GAME], None, None)
    for name in programme:
        rules.check(name, make_game(name))
        if plan.ranked:
            contests.check_rankable(make_game(name))
    return programme


def join(tx: Tx, caller: Caller, night_id: int) -> None:
    """Signs up. From the reminder on, it also checks in, for the rest of the night."""
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        standing.admit(tx, caller, member, also_in=night.channel_id if night.finalists else None)
        _check_qualified(tx, night, member)
        joined = nights.players(tx, night.id)
        position = finals.place_of(tx, night, member.id) if night.finalists else len(joined)
        if night.is_in_last_round and all(each.member_id != member.id for each in joined):
            raise Refusal(
                phrase("The last round is under way, so it is too late to join this night.")
            )
        if sum(each.present and each.member_id != member.id for each in joined) >= MOST_PLAYERS:
            raise Refusal(
                phrase(
                    "This night is full: it takes {most_players} players.",
                    most_players=MOST_PLAYERS,
                )
            )
        soon = night.phase != Stage.SIGN_UP or night.is_soon(tx.now)
        state = {"present": True, "ready": soon, "is_invited": False}
        tx.put(night_players, state, night_id=night.id, member_id=member.id, position=position)
        if night.stalled and len(nights.checked_in(tx, night)) > 1:
            night.paused = night.stalled = False
            advancing.open_check_in(tx, night)
        advancing.hurry_if_all_ready(tx, night)


def _check_qualified(tx: Tx, night: Night, member: Member) -> None:
    past = results.past_of(tx, night) if night.bracket_rounds else Past()
    if (still_in := night.rules.still_in(past)) is not None and member.id not in still_in:
        raise Refusal(
            phrase("This knockout goes on with those still in its bracket. You can watch.")
        )
    if night.ranked:
        calendar.check_not_struck(tx, calendar.running(tx, night.guild_id), member.id)
    if member.id in results.struck(tx, night):
        raise Refusal(phrase("A moderator has disqualified you from this night. You can watch."))


def drop_out(tx: Tx, caller: Caller, night_id: int, is_sure: bool = False) -> None:
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        if not nights.sign_off(tx, night, member.id):
            raise Refusal(phrase("You are not signed up for this night."))
        if night.bracket_rounds and not is_sure:
            raise WouldBeOut(phrase("If you leave a knockout, you lose your match and are out."))
        finals.invite(tx, night)
        # Before the start, a host may step back from playing and still run the night.
        # A night that recurs, or a final, stays theirs throughout.
        passes_on = night.phase != Stage.SIGN_UP and not (night.repeat_days or night.finalists)
        if night.host_id == member.id and passes_on:
            nights.replace_host(tx, night)
        if table_id := table_in(tx, caller, night_id):
            seating.leave(tx, caller, table_id)
        advancing.hurry_if_all_ready(tx, night)


def table_in(tx: Tx, caller: Caller, night_id: int) -> int | None:
    """Where the caller sits, if that is at this night."""
    table_id = tables.table_of(tx, caller.user)
    contest_id = table_id and tables.load(tx, table_id).contest_id
    return table_id if contests.night_of(tx, contest_id) == night_id else None


@lengthy
def give_order(tx: Tx, caller: Caller, night_id: int, order: str) -> None:
    """For the host or a moderator: start, pause, resume, skip or cancel."""
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        _check_power(tx, caller, member, night, order)
        contest_id = nights.contest_in_play(tx, night)
        if order == "start" and advancing.awaits_its_season(tx, night):
            raise Refusal(phrase("I invite the finalists once the season's last day is scored."))
        if order == "skip" and not night.rules.is_for_all:
            raise Refusal(phrase("A knockout needs every round. You can pause it, or cancel it."))
        if order == "cancel":
            nights.cancel(tx, night, member.id)
        elif (order == "start") != (night.phase == Stage.SIGN_UP):
            raise Refusal(
                phrase("This night has already started.")
                if order == "start"
                else phrase("This night has not started.")
            )
        elif order in ("start", "skip"):
            if contest_id:
                advancing.keep_checked_in(tx, night, contest_id)
                contests.call_off(tx, contest_id)
            advancing.next_round(tx, night)
        elif night.paused == (order == "pause"):
            raise Refusal(
                phrase("This night is already paused.")
                if night.paused
                else phrase("This night is not paused.")
            )
        elif order == "pause":
            nights.pause(tx, night)
        else:
            night.paused, night.stalled, night.due_at = (
                False,
                False,
                tx.now + advancing.REFRESH_SECONDS,
            )
            if contest_id:
                contests.suspend(tx, contest_id, False)
            else:
                advancing.open_check_in(tx, night)


def move(tx: Tx, caller: Caller, night_id: int, start: str, from_now_on: bool = False) -> Night:
    """Changes the time of a night, or of those that follow it too, and tells who signed up."""
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        _check_power(tx, caller, member, night, "move")
        if night.phase != Stage.SIGN_UP:
            raise Refusal(
                phrase("This night has already started. To take a break, press **Host**.")
            )
        nights.reschedule(tx, night, _read_start(tx, member, start), member.id)
        if from_now_on:
            home = settings_of(tx, night.guild_id).timezone
            series.anchor(night, when.zone_named(start, tx.now, home))
    return night


def keep_repeating(tx: Tx, caller: Caller, night_id: int) -> None:
    """After a night that recurs has been cancelled: has the next one planned after all."""
    with nights.locked(tx, night_id) as night:
        member = member_of(tx, caller, night.guild_id)
        _check_power(tx, caller, member, night, "repeat")
        if not night.repeat_days:
            raise Refusal(phrase("The next night is planned already."))
        night.plans_next = True


def open_to(tx: Tx, caller: Caller, night_id: int) -> tuple[Night, list[str]]:
    """A night, and what the caller may do to it now. Refuses someone who may do nothing."""
    night = nights.load(tx, night_id)
    member, deeds = _member(tx, caller, night), ["move"]
    if night.phase != Stage.SIGN_UP:
        deeds = ["resume" if night.paused else "pause"]
        deeds += ["skip"] if night.rules.is_for_all else []
    try:
        _check_allowed(tx, caller, member, night, "cancel")
    except Refusal:
        if "resume" not in deeds:
            raise
        _check_allowed(tx, caller, member, night, "resume")
        return night, ["resume"]
    return night, [*deeds, "cancel"]


def _check_power(tx: Tx, caller: Caller, member: Member, night: Night, deed: str) -> None:
    """Refuses whoever may not do the deed, and logs a use of a moderator's power."""
    _check_allowed(tx, caller, member, night, deed)
    if member.id != night.host_id or night.is_official:
        moderator_log.record(tx, member, Deed.NIGHT, "", _LOGGED[deed](night.id))


def _check_allowed(tx: Tx, caller: Caller, member: Member, night: Night, deed: str) -> None:
    """Refuses all but the host, and moderators who have no stake."""
    if member.id == night.host_id and not night.is_official:
        standing.check_not_barred(tx, member)
        return
    if not caller.moderates(night.guild_id):
        raise Refusal(
            phrase("Only a moderator can do that.")
            if night.is_official
            else phrase("Only a moderator can do that, or the host.")
        )
    is_contested = night.finalists or nights.has_begun(tx, night)
    if is_contested and deed not in ("resume", "repeat"):
        seating.check_impartial(tx, caller, night.id)


def meant_night(tx: Tx, caller: Caller, channel_id: int | None, number: int | None) -> int:
    """The night that a command is about: by number, else the next or current one, here first."""
    query = _unfinished(caller.guild_id).order_by(
        night_rows.c.channel_id != channel_id,
        night_rows.c.phase == Stage.SIGN_UP,
        night_rows.c.starts_at,
    )
    query = query.add_columns(night_rows.c.channel_id)
    rows = tx.run(query if number is None else query.filter_by(id=number))
    found: int | None = next((row.id for row in rows if caller.can_see(row.channel_id)), None)
    if found is None:
        raise Refusal(
            phrase("No such night is planned in this server. Host one with `/night start`.")
        )
    return found


def repost_scoreboard(tx: Tx, night_id: int) -> int:
    """Has the scoreboard posted anew. Returns its channel."""
    with nights.locked(tx, night_id) as night:
        outbox.retire(tx, Topic.SCOREBOARD, night_id)
        return night.channel_id


def _unfinished(guild_id: int | None) -> Select[int]:
    return (
        select(night_rows.c.id).filter_by(guild_id=guild_id).where(night_rows.c.due_at.is_not(None))
    )


def _member(tx: Tx, caller: Caller, night: Night) -> Member:
    if night.phase == Stage.CANCELLED:
        raise Refusal(phrase("That night is over: it was cancelled. Host one with `/night start`."))
    if night.is_over or caller.guild_id not in (None, night.guild_id):
        raise Refusal(phrase("That night is over. Host a new one with `/night start`."))
    return member_of(tx, caller, night.guild_id)
