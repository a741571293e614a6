"""What a table's players may know of the contest that it is part of."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from bot.services.core.transaction import Tx
from bot.services.party.progress import Progress
from bot.services.play.tables import Phase, Table
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.storage.prepared import Prepared
from bot.storage.schema import members
from bot.storage.schema.contests import berths, contests, night_rounds, nights

LEADERS = 3


class Contest(NamedTuple):
    night_id: int | None
    round: int
    has_next_round: bool
    is_open: bool = True
    channel_id: int | None = None
    """Its night's. The table may be in a thread of it."""
    progress: Progress | None = None
    """Once this table has closed, in a night's round that is under way or was scored."""
    names: Mapping[int, str] = {}
    """Of the round's and the night's leaders, by member."""
    bracket_rounds: int | None = None
    """Only in a knockout."""
    through: frozenset[int] = frozenset()
    """Who has gone through from this table."""
    next_is_double: bool = False
    scoreboard: tuple[int | None, ...] = ()
    """Its server, channel and message, once this table has closed."""


_ROUNDS = select(func.count()).where(night_rounds.c.night_id == contests.c.night_id)
_CONTEST = Prepared(
    select(contests.c.night_id, contests.c.round, contests.c.status, nights.c.channel_id)
    .add_columns(_ROUNDS.scalar_subquery().label("rounds"), nights.c.bracket_rounds)
    .add_columns(nights.c.has_arc)
    .select_from(contests.outerjoin(nights))
    .where(contests.c.id == bindparam("id"))
)
_PROGRESS = Prepared(select(contests.c.progress).where(contests.c.id == bindparam("id")))
_NAME = Prepared(select(members.c.name).where(members.c.id == bindparam("member")))


def contest_of(tx: Tx, table: Table) -> Contest | None:
    if table.contest_id is None:
        return None
    (row,) = tx.rows(_CONTEST, {"id": table.contest_id})
    has_next, is_open = row.round < (row.bracket_rounds or row.rounds), row.status == "open"
    contest = Contest(row.night_id, row.round, has_next, is_open, row.channel_id)
    if row.bracket_rounds:
        after = select(berths.c.member_id).filter_by(night_id=row.night_id, round=row.round + 1)
        seated = {each.member_id for each in table.sitters}
        through = () if is_open else seated.intersection(tx.run(after).scalars())
        contest = contest._replace(bracket_rounds=row.bracket_rounds, through=frozenset(through))
    if table.phase != Phase.CLOSED or row.night_id is None:
        return contest
    board = table.guild_id, row.channel_id, outbox.message_of(tx, Topic.SCOREBOARD, row.night_id)
    is_double = row.has_arc and row.round + 1 == row.rounds
    contest = contest._replace(scoreboard=board, next_is_double=is_double)
    noted = tx.rows(_PROGRESS, {"id": table.contest_id})[0].progress
    if not noted:
        return contest
    progress = Progress.from_text(noted)
    leaders = [each.member_id for each in progress.in_the_round[:LEADERS]]
    leaders += [] if has_next or is_open else progress.champions
    names = {each: name for each in leaders for (name,) in tx.rows(_NAME, {"member": each})}
    return contest._replace(progress=progress, names=names)
