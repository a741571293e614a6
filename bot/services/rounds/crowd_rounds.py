"""`/round`: one sealed round of a number game, for everyone in a channel."""

from typing import NamedTuple

from sqlalchemy import Select, insert, select, update

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Refusal, Tx, moment
from bot.services.people import moderator_log, standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.people.moderator_log import Deed
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import Kind, OpenRound, Status
from bot.services.seasons import calendar
from bot.storage.schema import members
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows
from engine import crowd
from engine.phrases import phrase
from engine.reading import number_between

USUAL_MINUTES, MOST_MINUTES = 3, 1_440
COUNT_SECONDS = 3  # How often the number of entrants is brought up to date.
MOST_NAMED = 10
CLOSED = phrase("That round has closed, so nothing changed. Open another with `/round`.")


class Board(NamedTuple):
    """What the channel may see."""

    round: OpenRound
    host_name: str
    entrants: int
    outcome: crowd.Outcome | None = None
    """Once it has closed."""
    winners: tuple[str, ...] = ()
    """The first few."""


def host(tx: Tx, caller: Caller, channel_id: int, game: str, minutes: int) -> OpenRound:
    member = member_of(tx, caller)
    standing.admit(tx, caller, member)
    key, seconds = crowd.read_game(game), 60 * number_between("minutes", minutes, 1, MOST_MINUTES)
    calendar.lock(tx, member.guild_id)
    if other := open_in(tx, member.guild_id, channel_id):
        raise Refusal(
            phrase(
                "A round is open here until {time}. Its host or a moderator can press **Reveal "
                "now**.",
                time=moment(other.closes_at, "t"),
            )
        )
    add = insert(rows).values(
        guild_id=member.guild_id,
        kind=Kind.CROWD,
        host_id=member.id,
        channel_id=channel_id,
        terms=key,
        status=Status.OPEN,
        closes_at=tx.now + seconds,
        due_at=tx.now + seconds,
        scored_to=0,
    )
    opened = open_rounds.of_row(tx.run(add.returning(rows)).one())
    show(tx, opened)
    return opened


def open_in(tx: Tx, guild_id: int | None, channel_id: int) -> OpenRound | None:
    query = select(rows).filter_by(guild_id=guild_id, kind=Kind.CROWD, channel_id=channel_id)
    query = query.where(rows.c.status == Status.OPEN, rows.c.closes_at > tx.now)
    return next(map(open_rounds.of_row, tx.run(query)), None)


def still_open(tx: Tx, caller: Caller, round_id: int) -> OpenRound:
    found = open_rounds.find(tx, caller.guild_id or 0, round_id, Kind.CROWD)
    if found is None or found.status != Status.OPEN or tx.now >= found.closes_at:
        raise Refusal(CLOSED)
    return found


def enter(tx: Tx, caller: Caller, round_id: int, text: str) -> tuple[OpenRound, int]:
    """Returns the round, and the pick as it was understood."""
    member = member_of(tx, caller)
    standing.admit(tx, caller, member)
    locked = _locked(tx, caller, round_id)
    pick = int(crowd.ask(locked.terms).read(text))
    open_rounds.enter(tx, locked, member, locked.channel_id or 0, str(pick), caller.sent_at)
    soon = tx.now + COUNT_SECONDS
    tx.run(update(rows).filter_by(id=round_id).where(rows.c.due_at > soon).values(due_at=soon))
    return locked, pick


def reveal_now(tx: Tx, caller: Caller, round_id: int) -> None:
    member, locked = member_of(tx, caller), _locked(tx, caller, round_id)
    _check_host(caller, member, locked)
    open_rounds.change(tx, locked, closes_at=tx.now, due_at=tx.now)
    if member.id != locked.host_id:
        moderator_log.record(
            tx,
            member,
            Deed.ROUND,
            "",
            phrase("revealed a round in <#{channel}>", channel=locked.channel_id),
        )


def show(tx: Tx, found: OpenRound) -> None:
    outbox.post(tx, Topic.CROWD_ROUND, found.id, found.guild_id, found.channel_id or 0)


def score(tx: Tx, sealed: OpenRound) -> None:
    """The reveal replaces the round's message, so that it lands at the foot of the chat."""
    open_rounds.count_picks(tx, sealed)
    outbox.retire(tx, Topic.CROWD_ROUND, sealed.id)
    show(tx, sealed)


def board(tx: Tx, guild_id: int, round_id: int) -> Board:
    found = open_rounds.find(tx, guild_id, round_id, Kind.CROWD)
    if found is None:
        raise Refusal(phrase("There is no such round in this server."))
    host_name = tx.run(select(members.c.name).filter_by(id=found.host_id)).scalar_one()
    if found.status != Status.CLOSED:
        return Board(found, host_name, open_rounds.entrants(tx, found))
    winners = tuple(tx.run(_winners(found).limit(MOST_NAMED)).scalars())
    outcome = crowd.outcome(found.terms, found.picks)
    return Board(found, host_name, sum(found.picks.values()), outcome, winners)


def my_result(tx: Tx, member: Member, round_id: int) -> tuple[Board, int | None]:
    shown = _revealed(tx, member, round_id)
    mine = open_rounds.move_of(tx, shown.round, member)
    return shown, None if mine is None else int(mine)


def data(
    tx: Tx, caller: Caller, member: Member, round_id: int
) -> tuple[Board, list[tuple[str, int]]]:
    """For the host: each entrant's name and pick, the smallest first."""
    shown = _revealed(tx, member, round_id)
    _check_host(caller, member, shown.round)
    query = select(members.c.name, entries.c.move).join_from(entries, members)
    picks = [
        (name, int(move)) for name, move in tx.run(query.where(entries.c.round_id == round_id))
    ]
    return shown, sorted(picks, key=lambda each: each[::-1])


def _revealed(tx: Tx, member: Member, round_id: int) -> Board:
    shown = board(tx, member.guild_id, round_id)
    if shown.outcome is None:
        raise Refusal(phrase("That round is still open, so its picks are secret."))
    return shown


def _winners(counted: OpenRound) -> Select[str]:
    winning = map(str, crowd.outcome(counted.terms, counted.picks).winning)
    query = select(members.c.name).join_from(entries, members).order_by(members.c.id)
    return query.where(entries.c.round_id == counted.id, entries.c.move.in_([*winning]))


def _locked(tx: Tx, caller: Caller, round_id: int) -> OpenRound:
    tx.run(select(rows.c.id).filter_by(id=round_id).with_for_update(key_share=True)).all()
    return still_open(tx, caller, round_id)


def _check_host(caller: Caller, member: Member, found: OpenRound) -> None:
    if member.id != found.host_id and not caller.moderates(found.guild_id):
        raise Refusal(phrase("Only the round's host or a moderator can do that."))
