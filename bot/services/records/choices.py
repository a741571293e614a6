"""Short lists to choose from while typing a command. Each is newest first, and holds no secret."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, select

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.people.members import Caller
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Phase
from bot.services.rounds import open_rounds
from bot.services.rounds.open_rounds import OpenRound, Status
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.storage.schema import hand_seats, hands, members, people, sitters, tables
from bot.storage.schema.contests import contests, night_players, nights
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as round_rows

MOST = 200
_MOST_OF_A_KIND, _MOST_OPEN_ROUNDS = 12, 6

Worded = list[tuple[str, str]]
"""Each as it is typed, with its game's key."""

Numbered = list[tuple[int, str]]
"""Each number, with its game's key or some other word for it."""

_TABLES = select(tables.c.id, tables.c.game).order_by(tables.c.id.desc())
_FINISHED = (tables.c.phase == Phase.CLOSED) & (tables.c.hand_number > 0)
_VOIDABLE = _FINISHED & tables.c.book.is_not(None) & tables.c.contest_id.is_(None)
_SETTLED = select(hands.c.number).where(hands.c.status == HandStatus.SETTLED)


class OwnHand(NamedTuple):
    number: int
    payoff: int


def own_tables(tx: Tx, guild_id: int | None, user: str) -> Numbered:
    """The tables that a user has played at. In a DM, those of every server."""
    person = select(people.c.id).filter_by(user=user).scalar_subquery()
    theirs = sitters.c.member_id == _member(guild_id, user)
    query = select(tables.c.id, tables.c.game).join(sitters).where(tables.c.hand_number > 0)
    query = query.where(theirs if guild_id else sitters.c.person_id == person)
    return _first(tx, query.order_by(sitters.c.table_id.desc()))


def own_hands(tx: Tx, guild_id: int | None, user: str, table_id: int | None) -> list[OwnHand]:
    """A user's finished hands at a table: by default, the one where they last finished one."""
    seated = hands.join(hand_seats).join(members).join(people)
    theirs = _SETTLED.select_from(seated).where(people.c.user == user)
    if table_id is None:
        here = theirs.where(members.c.guild_id == guild_id) if guild_id else theirs
        latest = here.with_only_columns(hands.c.table_id).order_by(hand_seats.c.hand_id.desc())
        table_id = tx.run(latest.limit(1)).scalar()
    query = theirs.add_columns(hand_seats.c.payoff).where(hands.c.table_id == table_id)
    return [
        from_row(OwnHand, row) for row in tx.run(query.order_by(hands.c.number.desc()).limit(MOST))
    ]


def voidable(tx: Tx, caller: Caller, number: int | None) -> Worded:
    """The latest rounds and hands, or those of the night or table with that number."""
    rounds = select(contests.c.night_id, contests.c.round, contests.c.game).distinct()
    night_ids = [number] if number else nights_of(tx, caller.guild_id or 0, None)[:_MOST_OF_A_KIND]
    rounds = rounds.filter_by(guild_id=caller.guild_id, status="scored", is_void=False)
    rounds = rounds.where(contests.c.night_id.in_(night_ids))
    rounds = rounds.order_by(contests.c.night_id.desc(), contests.c.round).limit(_MOST_OF_A_KIND)
    closed = _TABLES.where(tables.c.guild_id == caller.guild_id, _VOIDABLE)
    latest = (closed.where(tables.c.id == number) if number else closed).limit(MOST).subquery()
    played = _SETTLED.with_only_columns(latest.c.id, hands.c.number, latest.c.game)
    played = played.join_from(latest, hands, hands.c.table_id == latest.c.id)
    played = played.order_by(latest.c.id.desc(), hands.c.number.desc()).limit(MOST)
    return [(f"night {night} round {nth}", game) for night, nth, game in tx.run(rounds)] + [
        (f"table {table} hand {nth}", game) for table, nth, game in tx.run(played)
    ]


def planned_nights(tx: Tx, caller: Caller) -> Numbered:
    """The nights that the caller can see and that have not ended, each with its host's name."""
    query = select(nights.c.id, members.c.name, nights.c.channel_id).join(members)
    query = query.where(nights.c.guild_id == caller.guild_id, nights.c.due_at.is_not(None))
    rows = tx.run(query.order_by(nights.c.id.desc()).limit(MOST))
    return [(night_id, host) for night_id, host, channel_id in rows if caller.can_see(channel_id)]


def all_seasons(tx: Tx, guild_id: int) -> list[Season]:
    """The running one first, even if nobody has scored in it yet."""
    past = calendar.listed(tx, calendar.closed(guild_id).limit(MOST))
    return [calendar.running(tx, guild_id), *past]


def nights_of(tx: Tx, guild_id: int, user: str | None) -> list[int]:
    """The latest that have begun: those that a user joined, if one is named."""
    query = select(nights.c.id).where(nights.c.round > 0).limit(MOST)
    if user:
        query = query.join(night_players).where(
            night_players.c.member_id == _member(guild_id, user)
        )
        return list(tx.run(query.order_by(night_players.c.night_id.desc())).scalars())
    return list(tx.run(query.filter_by(guild_id=guild_id).order_by(nights.c.id.desc())).scalars())


def closed_rounds(
    tx: Tx, caller: Caller, user: str | None = None, number: int | None = None
) -> list[OpenRound]:
    """The latest open rounds that stand: those that a user entered, or the one with that number."""
    query = select(round_rows).filter_by(status=Status.CLOSED, is_void=False)
    if number:
        query = query.filter_by(id=number)
    if user:
        query = query.join(entries).where(entries.c.member_id == _member(caller.guild_id, user))
        query = query.order_by(entries.c.round_id.desc())
    else:
        query = query.filter_by(guild_id=caller.guild_id).order_by(round_rows.c.closes_at.desc())
    return list(map(open_rounds.of_row, tx.run(query.limit(_MOST_OPEN_ROUNDS))))


def _member(guild_id: int | None, user: str) -> ColumnElement[int]:
    found = select(members.c.id).filter_by(guild_id=guild_id).join(people).filter_by(user=user)
    return found.scalar_subquery()


def _first(tx: Tx, query: Select[*tuple[Any, ...]]) -> Numbered:
    return [(number, word) for number, word in tx.run(query.limit(MOST))]
