"""What a player can do about a game night: find it, join it and leave it."""

from sqlalchemy import Select, select

from bot.services.competitions import finals
from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import advancing, contests, nights, results
from bot.services.nights.nights import Night, Stage
from bot.services.people import standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.play import seating, tables
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.storage.schema.contests import night_players
from bot.storage.schema.contests import nights as night_rows
from engine.formats.base import Past
from engine.phrases import phrase

MOST_PLAYERS = 250


class WouldBeOut(Refusal):
    """To leave now would be for good."""


def join(tx: Tx, caller: Caller, night_id: int) -> None:
    """Signs up. From the reminder on, it also checks in, for the rest of the night."""
    with nights.locked(tx, night_id) as night:
        member = member_at(tx, caller, night)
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
        member = member_at(tx, caller, night)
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


def meant_night(tx: Tx, caller: Caller, channel_id: int | None, number: int | None) -> int:
    """The night that a command is about: by number, else the next or current one, here first."""
    query = unfinished(caller.guild_id).order_by(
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


def unfinished(guild_id: int | None) -> Select[int]:
    return (
        select(night_rows.c.id).filter_by(guild_id=guild_id).where(night_rows.c.due_at.is_not(None))
    )


def member_at(tx: Tx, caller: Caller, night: Night) -> Member:
    """The caller as a member of the night's server. Refuses a night that is over."""
    if night.phase == Stage.CANCELLED:
        raise Refusal(phrase("That night is over: it was cancelled. Host one with `/night start`."))
    if night.is_over or caller.guild_id not in (None, night.guild_id):
        raise Refusal(phrase("That night is over. Host a new one with `/night start`."))
    return member_of(tx, caller, night.guild_id)
