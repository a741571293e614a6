"""What hosts and players can do about a game night."""

from collections.abc import Callable

from sqlalchemy import Select, select, update

from bot.services.core import outbox, when
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Refusal, Tx, lengthy, moment
from bot.services.events import contests, finals, nights, programmes, series
from bot.services.events.nights import Night, Stage
from bot.services.people import moderator_log, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.people.servers import settings_of
from bot.services.play import seating, tables
from bot.services.seasons import matches
from bot.storage.schema.contests import night_players
from bot.storage.schema.contests import nights as night_rows
from engine.games import DEFAULT_GAME, make_game, read_games
from engine.phrases import phrase, sentences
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


def host(
    tx: Tx,
    caller: Caller,
    channel_id: int,
    *,
    start: str | None = None,
    length: str | None = None,
    games: str | None = None,
    hands: int | None = None,
    ranked: bool = False,
    threads: bool = False,
    in_room: bool = False,
    repeat: str | None = None,
    knockout: bool = False,
    finalists: int | None = None,
    role_id: int | None = None,
    offers_role: bool = False,
    may_give_roles: bool = False,
    may_make_event: bool = False,
) -> int:
    member = member_of(tx, caller)
    standing.admit(tx, caller, member)
    if ranked or finalists is not None:
        standing.check_moderator(caller)
    if len(tx.run(_unfinished(member.guild_id).filter_by(host_id=member.id)).all()) >= 5:
        raise Refusal(phrase("You are hosting five nights already. Finish or cancel one first."))
    settings, named = settings_of(tx, member.guild_id), read_games(games or "")
    seconds = when.read_duration(length) if length else None
    if not (length or named):
        seconds = 60 * programmes.DEFAULT_MINUTES
    if hands is not None:
        number_between("hands", hands, 1, programmes.MOST_HANDS)
    starts_at = _read_start(tx, member, start)
    knockout, league_id = knockout or finalists is not None, None
    programme = (
        _for_a_knockout(named, ranked) if knockout else programmes.plan(named, seconds, hands)
    )
    if ranked:
        _check_season(tx, member.guild_id, starts_at)
        for name in programme:
            contests.check_rankable(make_game(name))
    if finalists is not None:
        number_between("finalists", finalists, 2, finals.MOST_FINALISTS)
        if repeat:
            raise Refusal(phrase("A league has one final, so leave out `repeat`."))
        league_id = finals.league_before(tx, member.guild_id, starts_at).id
    night_id = nights.create(
        tx,
        programme,
        guild_id=member.guild_id,
        channel_id=channel_id,
        host_id=member.id,
        hands=hands or programmes.DEFAULT_HANDS,
        seconds=None if hands else seconds,
        in_room=in_room,
        ranked=ranked,
        threads="" if threads else None,
        starts_at=starts_at,
        is_knockout=knockout,
        finalists=finalists,
        league_id=league_id,
        role_id=role_id,
        offers_role=offers_role,
        notifies=bool(repeat or role_id) and may_give_roles,
        has_event=bool(repeat) and may_make_event,
        repeat_days=series.REPEATS[repeat] if repeat else None,
    )
    with nights.locked(tx, night_id) as night:
        series.anchor(night, when.zone_named(start or "", tx.now, settings.timezone))
        nights.schedule(tx, night)
    if ranked or league_id:
        deed = (
            phrase("planned ranked game night {number}", number=night_id)
            if ranked
            else phrase("planned a league's final, game night {number}", number=night_id)
        )
        moderator_log.record(tx, member, Deed.NIGHT, "", deed)
    if not league_id:
        join(tx, caller, night_id)
    return night_id


def _read_start(tx: Tx, member: Member, text: str | None) -> float:
    if not text or text.strip().lower() == "now":
        return tx.now + nights.REMINDER_SECONDS
    return when.read_moment(text, tx.now, settings_of(tx, member.guild_id).timezone)


def _for_a_knockout(named: list[str], ranked: bool) -> list[str]:
    if ranked:
        raise Refusal(phrase("A knockout gives no points to a season, so leave out `ranked`."))
    for name in named:
        if 2 not in make_game(name).seat_range:
            raise Refusal(
                phrase("A knockout is played in pairs, and `{name}` needs more players.", name=name)
            )
    return programmes.plan(named or [DEFAULT_GAME], None, None)


def join(tx: Tx, caller: Caller, night_id: int) -> None:
    """Signs up. From the reminder on, it also checks in, for the rest of the night."""
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        standing.admit(tx, caller, member)
        _check_qualified(tx, night, member)
        joined = nights.players(tx, night.id)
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
        tx.put(night_players, state, night_id=night.id, member_id=member.id, position=len(joined))
        if night.stalled and len(nights.checked_in(tx, night)) > 1:
            night.paused = night.stalled = False
            nights.open_check_in(tx, night)
        nights.hurry_if_all_ready(tx, night)


def _check_qualified(tx: Tx, night: Night, member: Member) -> None:
    if bracket := nights.bracket_of(tx, night):
        if member.id not in bracket.still_in:
            raise Refusal(
                phrase("This knockout goes on with those still in its bracket. You can watch.")
            )
    elif night.league_id:
        top = finals.finalists(tx, night.league_id, night.finalists or 0)
        if all(each.member_id != member.id for each in top):
            raise Refusal(
                phrase(
                    "This final is for the league's top {finalists}. You can watch.",
                    finalists=night.finalists,
                )
            )


def drop_out(tx: Tx, caller: Caller, night_id: int) -> None:
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        if not nights.sign_off(tx, night, member.id):
            raise Refusal(phrase("You are not signed up for this night."))
        # Before the start, a host may step back from playing and still run the night.
        # A night that recurs, or a final, stays theirs throughout.
        passes_on = night.phase != Stage.SIGN_UP and not (night.repeat_days or night.league_id)
        if night.host_id == member.id and passes_on:
            nights.replace_host(tx, night)
        if table_id := table_in(tx, caller, night_id):
            seating.leave(tx, caller, table_id)
        nights.hurry_if_all_ready(tx, night)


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
        if night.ranked:
            _check_ranked_order(tx, night, member, order, contest_id)
        if night.is_knockout and order == "skip":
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
                nights.keep_checked_in(tx, night, contest_id)
                contests.call_off(tx, contest_id)
            nights.next_round(tx, night)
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
                tx.now + nights.REFRESH_SECONDS,
            )
            if contest_id:
                contests.suspend(tx, contest_id, False)
            else:
                nights.open_check_in(tx, night)


def move(tx: Tx, caller: Caller, night_id: int, start: str, from_now_on: bool = False) -> Night:
    """Changes the time of a night, or of those that follow it too, and tells who signed up."""
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        _check_power(tx, caller, member, night, "move")
        if night.phase != Stage.SIGN_UP:
            raise Refusal(
                phrase("This night has already started. To take a break, use `/night pause`.")
            )
        night.starts_at = _read_start(tx, member, start)
        if night.ranked:
            _check_season(tx, night.guild_id, night.starts_at)
        if from_now_on:
            home = settings_of(tx, night.guild_id).timezone
            series.anchor(night, when.zone_named(start, tx.now, home))
        if not night.is_soon(tx.now):
            tx.run(update(night_players).filter_by(night_id=night.id).values(ready=False))
        outbox.reconsider_calls(tx, night.id)
        nights.schedule(tx, night)
        nights.tell_players(tx, night, Topic.NIGHT_MOVED, member.id)
    return night


def keep_repeating(tx: Tx, caller: Caller, night_id: int) -> None:
    """After a night that recurs has been cancelled: has the next one planned after all."""
    with nights.locked(tx, night_id) as night:
        member = member_of(tx, caller, night.guild_id)
        _check_power(tx, caller, member, night, "repeat")
        if not night.repeat_days:
            raise Refusal(phrase("The next night is planned already."))
        night.plans_next = True


def _check_power(tx: Tx, caller: Caller, member: Member, night: Night, deed: str) -> None:
    """Refuses all but the host and moderators, and logs a use of a moderator's power."""
    is_official = night.ranked or night.league_id
    if not caller.moderates(night.guild_id):
        standing.check_not_barred(tx, member)
        if member.id != night.host_id or is_official:
            raise Refusal(
                phrase("Only a moderator can do that.")
                if is_official
                else phrase("Only a moderator can do that, or the host.")
            )
    if is_official or member.id != night.host_id:
        moderator_log.record(tx, member, Deed.NIGHT, "", _LOGGED[deed](night.id))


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


def _check_season(tx: Tx, guild_id: int, at: float) -> None:
    if not matches.is_running(tx, guild_id, at):
        raise Refusal(
            phrase(
                "A ranked night needs a season, and none is running at {time}. Choose another "
                "time, or begin one with `/season start`.",
                time=moment(at, "f"),
            )
        )


def _check_ranked_order(
    tx: Tx, night: Night, by: Member, order: str, contest_id: int | None
) -> None:
    if order == "start" and night.phase == Stage.SIGN_UP:
        _check_season(tx, night.guild_id, tx.now)
    seated = contests.seatings(tx, contest_id).values() if contest_id else ()
    if order in ("skip", "cancel") and any(by.id in table for table in seated):
        raise Refusal(sentences(seating.OWN_MATCH, phrase("Or wait until the round is over.")))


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
