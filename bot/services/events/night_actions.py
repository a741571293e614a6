"""What hosts and players can do about a game night."""

from contextlib import suppress

from sqlalchemy import Select, insert, select

from bot.services.core import outbox, when
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Refusal, Tx, lengthy, moment
from bot.services.events import contests, nights, programmes
from bot.services.events.nights import Night, Stage
from bot.services.people import moderator_log, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.people.servers import settings_of
from bot.services.play import seating, tables
from bot.services.seasons import matches
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import night_players, night_rounds
from bot.storage.schema.contests import nights as night_rows
from engine.games import make_game, read_games
from engine.reading import number_between

MOST_PLAYERS = 250
_LOGGED = {
    "start": "started",
    "pause": "paused",
    "resume": "resumed",
    "skip": "skipped a round of",
    "cancel": "cancelled",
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
) -> int:
    member = member_of(tx, caller)
    if ranked:
        standing.check_moderator(caller)
    if len(tx.run(_unfinished(member.guild_id).filter_by(host_id=member.id)).all()) >= 5:
        raise Refusal("You are hosting five nights already. Finish or cancel one first.")
    settings, named = settings_of(tx, member.guild_id), read_games(games or "")
    seconds = when.read_duration(length) if length else None
    if not (length or named):
        seconds = 60 * programmes.DEFAULT_MINUTES
    if hands is not None:
        number_between("hands", hands, 1, programmes.MOST_HANDS)
    if not start or start.strip().lower() == "now":
        starts_at = tx.now + nights.REMINDER_SECONDS
    else:
        starts_at = when.read_moment(start, tx.now, settings.timezone)
    if ranked:
        _check_season(tx, member.guild_id, starts_at)
    remind_at = starts_at - nights.REMINDER_SECONDS
    add = insert(night_rows).values(
        guild_id=member.guild_id,
        channel_id=channel_id,
        host_id=member.id,
        hands=hands or programmes.DEFAULT_HANDS,
        seconds_left=None if hands else seconds,
        in_room=in_room,
        ranked=ranked,
        threads="" if threads else None,
        phase=Stage.SIGN_UP,
        paused=False,
        stalled=False,
        round=0,
        starts_at=starts_at,
        due_at=remind_at if remind_at > tx.now + 1 else starts_at,
    )
    night_id: int = tx.run(add.returning(night_rows.c.id)).scalar_one()
    programme = programmes.plan(named, seconds, hands)
    for name in programme if ranked else ():
        contests.check_rankable(make_game(name))
    rounds = enumerate(programme, 1)
    tx.run(
        insert(night_rounds), [{"night_id": night_id, "number": n, "game": g} for n, g in rounds]
    )
    if ranked:
        moderator_log.record(tx, member, Deed.NIGHT, "", f"planned ranked game night {night_id}")
    join(tx, caller, night_id)
    return night_id


def join(tx: Tx, caller: Caller, night_id: int) -> None:
    """Signs up. From the reminder on, it also checks in, for the rest of the night."""
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        standing.admit(tx, caller, member)
        joined = nights.players(tx, night.id)
        if night.is_in_last_round and all(each.member_id != member.id for each in joined):
            raise Refusal("The last round is under way, so it is too late to join this night.")
        if sum(each.present and each.member_id != member.id for each in joined) >= MOST_PLAYERS:
            raise Refusal(f"This night is full: it takes {MOST_PLAYERS} players.")
        soon = (
            night.phase != Stage.SIGN_UP or tx.now + 1 >= night.starts_at - nights.REMINDER_SECONDS
        )
        state = {"present": True, "ready": soon}
        tx.put(night_players, state, night_id=night.id, member_id=member.id, position=len(joined))
        if night.stalled and len(nights.checked_in(tx, night)) > 1:
            night.paused = night.stalled = False
            nights.open_check_in(tx, night)
        nights.hurry_if_all_ready(tx, night)


def drop_out(tx: Tx, caller: Caller, night_id: int) -> None:
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        if not nights.sign_off(tx, night, member.id):
            raise Refusal("You are not signed up for this night.")
        # Before the start, a host may step back from playing and still run the night.
        if night.host_id == member.id and night.phase != Stage.SIGN_UP:
            nights.replace_host(tx, night)
        if table_id := table_in(tx, caller, night_id):
            seating.leave(tx, caller, table_id)
        nights.hurry_if_all_ready(tx, night)


def table_in(tx: Tx, caller: Caller, night_id: int) -> int | None:
    """Where the caller sits, if that is at this night."""
    table_id = tables.table_of(tx, caller.user)
    contest_id = table_id and tables.load(tx, table_id).contest_id
    return table_id if _night_of(tx, contest_id) == night_id else None


@lengthy
def give_order(tx: Tx, caller: Caller, night_id: int, order: str) -> None:
    """For the host or a moderator: start, pause, resume, skip or cancel."""
    with nights.locked(tx, night_id) as night:
        member = _member(tx, caller, night)
        if not caller.moderates(night.guild_id):
            standing.check_not_barred(tx, member)
            if member.id != night.host_id or night.ranked:
                raise Refusal(
                    "Only a moderator can do that" + ("." if night.ranked else ", or the host.")
                )
        contest_id = nights.contest_in_play(tx, night)
        if night.ranked:
            _check_ranked_order(tx, night, member, order, contest_id)
        if night.ranked or member.id != night.host_id:
            done = f"{_LOGGED[order]} game night {night.id}"
            moderator_log.record(tx, member, Deed.NIGHT, "", done)
        if order == "cancel":
            nights.cancel(tx, night, member.id)
        elif (order == "start") != (night.phase == Stage.SIGN_UP):
            raise Refusal(f"This night has {'already' if order == 'start' else 'not'} started.")
        elif order in ("start", "skip"):
            if contest_id:
                nights.keep_checked_in(tx, night, contest_id)
                contests.call_off(tx, contest_id)
            nights.next_round(tx, night)
        elif night.paused == (order == "pause"):
            raise Refusal(f"This night is {'already' if night.paused else 'not'} paused.")
        else:
            night.paused, night.stalled = order == "pause", False
            night.due_at = tx.now + (
                nights.LONGEST_PAUSE if night.paused else nights.REFRESH_SECONDS
            )
            if contest_id:
                contests.suspend(tx, contest_id, night.paused)
            elif not night.paused:
                nights.open_check_in(tx, night)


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
        raise Refusal("No such night is planned in this server. Host one with `/night start`.")
    return found


def repost_scoreboard(tx: Tx, night_id: int) -> int:
    """Has the scoreboard posted anew. Returns its channel."""
    with nights.locked(tx, night_id) as night:
        outbox.retire(tx, Topic.SCOREBOARD, night_id)
        return night.channel_id


def thread_plan(tx: Tx, contest_id: int) -> tuple[Night, list[int]]:
    return nights.load(tx, _night_of(tx, contest_id) or 0), sorted(
        contests.seatings(tx, contest_id)
    )


def move_into_thread(tx: Tx, night_id: int, table_id: int, thread_id: int) -> None:
    """Shows a table in a thread. The night keeps that for later rounds, to make few of them."""
    with nights.locked(tx, night_id) as night, suppress(Refusal):
        night.threads = " ".join(dict.fromkeys([*(night.threads or "").split(), str(thread_id)]))
        with tables.locked(tx, table_id) as table:
            table.channel_id, table.is_public = thread_id, True


def leave_thread(tx: Tx, table: tables.Table) -> int:
    """Makes a contest's table private, its thread being gone. Returns the table's revision."""
    night_id = _night_of(tx, table.contest_id)
    if night_id is None or not table.is_public:
        return table.revision
    with nights.locked(tx, night_id) as night, tables.locked(tx, table.id) as table:
        kept = [each for each in (night.threads or "").split() if int(each) != table.channel_id]
        night.threads = " ".join(kept)
        table.channel_id, table.is_public = night.channel_id, False
    return table.revision


def _check_season(tx: Tx, guild_id: int, at: float) -> None:
    if not matches.is_running(tx, guild_id, at):
        raise Refusal(
            f"A ranked night needs a season, and none is running at {moment(at, 'f')}. "
            "Choose another time, or begin one with `/season start`."
        )


def _check_ranked_order(
    tx: Tx, night: Night, by: Member, order: str, contest_id: int | None
) -> None:
    if order == "start" and night.phase == Stage.SIGN_UP:
        _check_season(tx, night.guild_id, tx.now)
    seated = contests.seatings(tx, contest_id).values() if contest_id else ()
    if order in ("skip", "cancel") and any(by.id in table for table in seated):
        raise Refusal(f"{seating.OWN_MATCH} Or wait until the round is over.")


def _night_of(tx: Tx, contest_id: int | None) -> int | None:
    night_id: int | None = tx.run(select(contest_rows.c.night_id).filter_by(id=contest_id)).scalar()
    return night_id


def _unfinished(guild_id: int | None) -> Select[int]:
    return (
        select(night_rows.c.id).filter_by(guild_id=guild_id).where(night_rows.c.due_at.is_not(None))
    )


def _member(tx: Tx, caller: Caller, night: Night) -> Member:
    if night.phase == Stage.CANCELLED:
        raise Refusal("That night is over: it was cancelled. Host one with `/night start`.")
    if night.is_over or caller.guild_id not in (None, night.guild_id):
        raise Refusal("That night is over. Host a new one with `/night start`.")
    return member_of(tx, caller, night.guild_id)
