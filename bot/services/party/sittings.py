"""A sitting: tables that follow one another, their running score, and the game to play next."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, union_all

from bot.services.core.transaction import Tx
from bot.services.party import challenges
from bot.services.people.members import Caller
from bot.services.people.servers import settings_of
from bot.services.play import tables
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Phase, Table
from bot.services.play.terms import Terms, read_terms
from bot.storage import schema
from bot.storage.prepared import Prepared
from bot.storage.schema import hand_seats, hands, members
from engine.games import usual_name
from engine.variety import next_games


class Score(NamedTuple):
    games: int
    points: list[tuple[str, int]]
    """Each person's name and points, the leader first."""


_TABLES = schema.tables.c
_IN_SITTING = union_all(
    *(
        select(_TABLES.id).where(each == bindparam("first"))
        for each in (_TABLES.id, _TABLES.sitting_id)
    )
)
_SO_FAR = select(_TABLES.id, _TABLES.game).where(
    _TABLES.id.in_(_IN_SITTING), _TABLES.id <= bindparam("last"), _TABLES.phase == Phase.CLOSED
)
_WHO = hands.c.table_id, hand_seats.c.member_id, hand_seats.c.bot, hand_seats.c.bot_number
_NETS = Prepared(
    select(*_WHO, members.c.name, func.sum(hand_seats.c.payoff).label("net"))
    .select_from(hands.join(hand_seats).outerjoin(members))
    .where(hands.c.table_id.in_(_SO_FAR.with_only_columns(_TABLES.id)))
    .where(hands.c.status == HandStatus.SETTLED)
    .group_by(*_WHO, members.c.name)
    .order_by(*_WHO)
)


def score(tx: Tx, table: Table) -> Score | None:
    """A point for each player beaten at each table, so that no game's stakes outweigh another's.

    It is read from the hands, so a void counts. None if it would only repeat one table's totals.
    """
    if table.sitting_id is None:
        return None
    rows = tx.rows(_NETS, _up_to(table))
    nets = defaultdict(list)
    for row in rows:
        nets[row.table_id].append(row.net)
    points: Counter[tuple[int, str]] = Counter()
    for row in rows:
        if row.member_id:
            points[row.member_id, row.name] += sum(row.net > net for net in nets[row.table_id])
    ranked = [(name, total) for (_, name), total in points.most_common()]
    return Score(len(nets), ranked) if ranked else None


def chosen(tx: Tx, caller: Caller, table_id: int) -> Table | None:
    """The open table that follows this one, if there is one."""
    following = tables.load(tx, tables.load(tx, table_id, caller).rematch_id or table_id)
    return None if following.phase == Phase.CLOSED else following


def on_offer(tx: Tx, caller: Caller, table_id: int) -> list[Terms]:
    """Other games for those who stayed to the end of a table."""
    table = tables.load(tx, table_id, caller)
    people = sum(not (each.forfeited or each.kicked) for each in table.sitters)
    played = [row.game for row in tx.run(_SO_FAR.order_by(_TABLES.id), _up_to(table))]
    limit = settings_of(tx, table.guild_id).stake_limit
    people = max(people, table.least_people)
    return [_terms_after(table, game) for game in next_games(people, played, limit)]


def move_on(tx: Tx, caller: Caller, table_id: int, game: str) -> tuple[int, bool]:
    """As `challenges.rematch`, at that game."""
    terms = _terms_after(tables.load(tx, table_id, caller), game)
    return challenges.rematch(tx, caller, table_id, terms)


def _terms_after(table: Table, game: str) -> Terms:
    if game == table.terms.game.key:
        return table.terms
    name = usual_name(game)
    usual = read_terms(name, seats=2 if table.was_a_challenge else None)
    return replace(usual, timer=table.terms.timer, in_room=table.terms.in_room)


def _up_to(table: Table) -> dict[str, int]:
    return {"first": table.sitting_id or table.id, "last": table.id}
