"""A table and the people at it, as stored: loading, locking and saving."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from sqlalchemy import bindparam, insert, literal_column, select, update

from bot.services.core.rows import from_row
from bot.services.core.transaction import Change, Refusal, Tx
from bot.services.people.members import Caller
from bot.services.play.terms import Terms
from bot.services.posts import messages
from bot.services.posts.messages import Source, Subject
from bot.storage.prepared import Prepared
from bot.storage.schema import members, people, sitters, tables
from bot.storage.schema.contests import contests, nights
from engine import options
from engine.outside import stored_game
from engine.phrases import phrase


class Phase(StrEnum):
    LOBBY = "lobby"
    HAND = "hand"
    PAUSE = "pause"  # Between hands: for a drum roll or a rebuy, say.
    IDLE = "idle"  # Everyone is sitting out.
    CLOSED = "closed"


class Status(StrEnum):
    SEATED = "seated"
    AWAY = "away"  # Missed too many moves.
    SHORT = "short"  # Cannot cover the stake.
    UNAGREED = "unagreed"  # Has not accepted changed terms.
    LEFT = "left"


class Ending(StrEnum):
    FINISHED = "finished"
    ENDED = "ended"
    DESERTED = "deserted"
    EXPIRED = "expired"
    REFUNDED = "refunded"
    FAULT = "fault"
    UNINSTALLED = "uninstalled"
    FORFEITED = "forfeited"
    CALLED_OFF = "called off"
    DECLINED = "declined"
    BOT_REMOVED = "bot removed"


@dataclass
class Sitter:
    member_id: int
    person_id: int
    position: int
    status: Status = Status.SEATED
    kicked: bool = False
    forfeited: bool = False
    """Left or sat out before the end, which in a contest places last."""
    misses: int = 0
    remark: str | None = None
    """For their eyes only: what the shark has noticed, or a lesson's debrief, as stored."""
    leaving: bool = False
    """Has asked to leave once the hand in play is over."""
    # The rest is read from the member and the person.
    user: str | None = None
    name: str = ""
    wants_dms: bool = True
    dm_channel_id: int | None = None
    dms_failed_at: float | None = None
    locale: str | None = None

    @property
    def is_going(self) -> bool:
        """Whether they will be dealt no further round."""
        return self.kicked or self.leaving


@dataclass
class Table:
    id: int
    guild_id: int
    channel_id: int | None
    is_public: bool
    """Whether it has a message in that channel."""
    contest_id: int | None
    warm_up: int
    """How many of its first hands are unscored."""
    suspended: bool
    """Its night is paused, so it deals no new round."""
    least_people: int
    """A contest's or a challenge's table closes once fewer than this are seated."""
    host_id: int
    host_seen_at: float
    terms: Terms
    terms_version: int
    book: str | None
    """None at a practice table, where no chips move."""
    secret: bytes = field(repr=False)
    public_values: str
    phase: Phase
    hand_number: int
    due_at: float | None
    nudge_at: float | None
    """When its messages next change by themselves: for a nudge, or at the end of a drum roll."""
    ending: Ending | None
    """Why it closed, or why it will once the hand in play is over."""
    step_seconds: float | None
    """How long the current step lasts, once its prompts are delivered."""
    timed_from: int | None
    """The revision whose prompts those are. None once the timer runs."""
    stated_due_at: float | None
    """The deadline that the prompts give, which is never after the true one. None if paced."""
    missing_permissions: str | None
    """By name, if its channel has refused its message."""
    rematch_id: int | None
    sitting_id: int | None
    """The first table of its sitting, if it is a later one."""
    revision: int
    shown_revision: int
    sitters: list[Sitter]

    @property
    def seated(self) -> list[Sitter]:
        return [sitter for sitter in self.sitters if sitter.status == Status.SEATED]

    @property
    def present(self) -> list[Sitter]:
        return [sitter for sitter in self.sitters if sitter.status != Status.LEFT]

    def sitter(self, member_id: int | None) -> Sitter | None:
        return next((each for each in self.sitters if each.member_id == member_id), None)

    def sitter_for(self, user: str) -> Sitter | None:
        return next((each for each in self.sitters if each.user == user), None)

    @property
    def was_a_challenge(self) -> bool:
        """Whether it began as one that was accepted."""
        return self.least_people == 2 and self.contest_id is None

    def is_hosted_by(self, user: str) -> bool:
        hosts = [] if self.contest_id else self.present  # Nobody may kick a rival from a contest.
        return any(each.user == user and each.member_id == self.host_id for each in hosts)


_GONE = phrase("That table is gone. Open a new one with `/play`.")
_SITTER_COLUMNS = [column for column in sitters.c if column.name != "table_id"]
_BY_ID = tables.c.id == bindparam("table")
_READ = Prepared(select(tables).where(_BY_ID))
_LOCK = Prepared(
    update(tables).where(_BY_ID).values(revision=tables.c.revision + 1).returning(tables)
)
_SAVE = Prepared(update(tables).where(_BY_ID))
_ADD_SITTER = Prepared(insert(sitters))
_SAVE_SITTER = Prepared(
    update(sitters).where(
        sitters.c.table_id == bindparam("table"), sitters.c.member_id == bindparam("member")
    )
)
_TABLE_OF = Prepared(
    select(sitters.c.table_id)
    .join(people)
    # Spelled out, since a database uses a partial index only for a literal that matches it.
    .where(people.c.user == bindparam("who"), sitters.c.status != literal_column("'left'"))
)
_NIGHT_UNDER_WAY = Prepared(
    select(nights.c.id)
    .join(contests)
    .where(contests.c.id == bindparam("contest"), nights.c.due_at.is_not(None))
)
_SITTERS = Prepared(
    select(*_SITTER_COLUMNS, people.c.user, people.c.locale, members.c.name)
    .add_columns(people.c.wants_dms, people.c.dm_channel_id, people.c.dms_failed_at)
    .join_from(sitters, members)
    .join(people, people.c.id == sitters.c.person_id)
    .where(sitters.c.table_id == bindparam("table"))
    .order_by(sitters.c.position)
)


def terms_columns(terms: Terms) -> dict[str, Any]:
    as_text = {"game": terms.game.key, "options": options.as_text(terms.game)}
    return vars(terms) | as_text | {"bots": ",".join(terms.bots)}


def load(tx: Tx, table_id: int, caller: Caller | None = None) -> Table:
    """Reads a table without locking it. With a caller, refuses one that they cannot know of."""
    return _build(tx, tx.rows(_READ, {"table": table_id}), caller)


@contextmanager
def locked(tx: Tx, table_id: int, caller: Caller | None = None) -> Iterator[Table]:
    """Yields the table, and saves what was changed in it.

    Raising its revision is the lock, on SQLite and PostgreSQL alike, and is also what tells
    delivery that its messages are out of date.
    """
    table = _build(tx, tx.rows(_LOCK, {"table": table_id}), caller)
    tx.changed_tables[table_id] = Change(table_id, table.guild_id, table.revision)
    before = dict(vars(table))
    sitters_before = {sitter.member_id: dict(vars(sitter)) for sitter in table.sitters}
    yield table
    changes = {name: value for name, value in vars(table).items() if value is not before[name]}
    if "terms" in changes:
        changes |= terms_columns(changes.pop("terms"))
    if changes:
        tx.rows(_SAVE, {"table": table_id, **changes})
    for sitter in table.sitters:
        if sitter.member_id not in sitters_before:
            tx.rows(_ADD_SITTER, {"table_id": table_id, **_columns(sitter)})
        elif vars(sitter) != sitters_before[sitter.member_id]:
            whose = {"table": table_id, "member": sitter.member_id}
            tx.rows(_SAVE_SITTER, whose | _columns(sitter))


def touch(tx: Tx, table_id: int) -> int:
    """Marks a table's messages as out of date. Returns its new revision."""
    return messages.touch(tx, Subject(Source.TABLE, table_id))


def touch_open(tx: Tx, guild_id: int) -> None:
    query = select(tables.c.id).filter_by(guild_id=guild_id).where(tables.c.due_at.is_not(None))
    for (table_id,) in tx.run(query.order_by(tables.c.id)).all():
        touch(tx, table_id)


def note_locale(tx: Tx, caller: Caller, table_id: int) -> None:
    """For a sitter who has changed their language, so that their own screens follow."""
    touch(tx, table_id)
    tx.run(update(people).filter_by(user=caller.user).values(locale=caller.locale))


def table_of(tx: Tx, user: str) -> int | None:
    """Where a person sits. The store allows them one table, across all servers."""
    return next((table_id for (table_id,) in tx.rows(_TABLE_OF, {"who": user})), None)


def is_in_a_contest(tx: Tx, user: str) -> bool:
    """Whether a person sits in a contest. It locks them, so two servers cannot both seat them."""
    tx.run(select(people.c.id).filter_by(user=user).with_for_update(key_share=True))
    table_id = table_of(tx, user)
    return table_id is not None and load(tx, table_id).contest_id is not None


def may_publish_secret(tx: Tx, table: Table) -> bool:
    """Once it has closed, and its night is over. Folded hands would help a player's next rival."""
    return table.phase == Phase.CLOSED and not (
        table.contest_id and tx.rows(_NIGHT_UNDER_WAY, {"contest": table.contest_id})
    )


def _columns(sitter: Sitter) -> dict[str, Any]:
    return {column.name: getattr(sitter, column.name) for column in _SITTER_COLUMNS}


def _build(tx: Tx, found: list[Any], caller: Caller | None) -> Table:
    if not found:
        raise Refusal(_GONE)
    (row,) = found
    game, bots = stored_game(row.game, row.options), tuple(row.bots.split(","))
    terms = Terms(
        game, row.seats, row.hands, row.timer, bots, row.lesson, row.in_room, row.without_bots
    )
    seated = [from_row(Sitter, each) for each in tx.rows(_SITTERS, {"table": row.id})]
    table = from_row(Table, row, terms=terms, sitters=seated)
    if caller and caller.guild_id != table.guild_id and not table.sitter_for(caller.user):
        raise Refusal(_GONE)
    return table
