"""All that is stored about one person, less anything that could give a hand away."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import LargeBinary, Select, Table, literal_column, select, union

from bot.services.core.transaction import Tx
from bot.services.core.wording import restored
from bot.services.people import erasures
from bot.services.people.members import Caller
from bot.services.play.hands import HandStatus
from bot.services.rounds.open_rounds import Status
from bot.storage import schema
from bot.storage.schema import hand_seats, hands, members, metadata, moves, people
from bot.storage.schema.rounds import entries, open_rounds

MOST_ROWS = 20_000
BATCH = 500  # The event loop runs between batches of rows.
# Credentials, what deals are made from, and which moderator did a thing.
_WITHHELD = {"token", "secret", "seed", "public_values", "request_id", "host_id"}

Rows = list[dict[str, Any]]


def collect(tx: Tx, caller: Caller) -> dict[str, Rows]:
    """The caller's rows by kind, newest first. A row over `MOST_ROWS` shows that there are more."""
    known = tx.run(select(people.c.id).filter_by(user=caller.user)).scalar()
    person_id = known or erasures.find(tx, caller.user)
    if person_id is None:
        return {}
    mine = tx.run(select(members.c.id).filter_by(person_id=person_id)).scalars().all()
    found = {name: _newest(tx, query) for name, query in queries(person_id, mine)}
    _fold_moves(found["hands"], tx, mine)
    return {name: rows for name, rows in found.items() if rows}


def queries(person_id: int, mine: Sequence[int]) -> Iterator[tuple[str, Select[*tuple[Any, ...]]]]:
    accounts, transfers, reads = schema.accounts, schema.transfers, schema.reads
    yield "people", select(people).filter_by(id=person_id)
    yield "guilds", select(schema.guilds).join(members).where(members.c.id.in_(mine))
    yield "hands", _finished_hands(mine)
    theirs = union(
        *(
            select(transfers).where(
                transfers.c[f"{end}_kind"] == literal_column("'member'"),  # As its index spells it.
                transfers.c[f"{end}_owner"].in_(mine),
            )
            for end in ("source", "target")
        )
    ).subquery()
    wallets = select(accounts).filter_by(kind="member").where(accounts.c.owner.in_(mine))
    yield "accounts", wallets.where(accounts.c.book.in_(select(theirs.c.book)))
    yield "transfers", select(theirs).order_by(theirs.c.made_at.desc())
    servers = select(members.c.guild_id).where(members.c.id.in_(mine))
    of_them = reads.c.subject.in_([f"member:{each}" for each in mine])
    yield "reads", select(reads).where(reads.c.guild_id.in_(servers), of_them)
    closed = _shown(entries).join(open_rounds).where(open_rounds.c.status == Status.CLOSED)
    closed = closed.add_columns(open_rounds.c.kind, open_rounds.c.terms)
    yield "entries", closed.where(entries.c.member_id.in_(mine))
    for table in metadata.sorted_tables:
        if "member_id" in table.c and table not in (hand_seats, entries):
            yield table.name, _shown(table).where(table.c.member_id.in_(mine))
        elif "person_id" in table.c:
            yield table.name, _shown(table).filter_by(person_id=person_id)
        if "host_id" in table.c:  # The rest of such a row is about other people.
            hosted = select(table.c.id, table.c.guild_id).where(table.c.host_id.in_(mine))
            yield f"{table.name}_by_you", hosted.order_by(table.c.id.desc())


def _newest(tx: Tx, query: Select[*tuple[Any, ...]]) -> Rows:
    result = tx.run(query.limit(MOST_ROWS + 1).execution_options(yield_per=BATCH))
    names = list(map(str, result.keys()))  # SQLAlchemy's own kind of name is slow to write as JSON.
    return [dict(zip(names, map(_readable, names, row), strict=True)) for row in result]


def _readable(name: str, value: Any) -> Any:
    """A stored phrase becomes words. A Discord id becomes text, or JSON readers would round it."""
    if value and name in ("remark", "detail", "title"):
        return str(restored(value))
    return str(value) if isinstance(value, int) and abs(value) >= 2**53 else value


def _shown(table: Table) -> Select[Any]:
    columns = (
        column
        for column in table.c
        if column.name not in _WITHHELD and not isinstance(column.type, LargeBinary)
    )
    return select(*columns).order_by(*(column.desc() for column in table.primary_key))


def _finished_hands(mine: Sequence[int]) -> Select[Any]:
    each, table = hands.c, schema.tables.c
    return (
        select(each.id, table.guild_id, each.table_id, each.number, table.game, each.status)
        .add_columns(each.for_chips, each.ended_at, hand_seats.c.seat, hand_seats.c.payoff)
        .select_from(hand_seats.join(hands).join(schema.tables))
        .where(hand_seats.c.member_id.in_(mine), each.status != HandStatus.OPEN)
        .order_by(each.id.desc())
    )


def _fold_moves(finished: Rows, tx: Tx, mine: Sequence[int]) -> None:
    if not finished:
        return
    same_seat = (moves.c.hand_id == hand_seats.c.hand_id) & (moves.c.seat == hand_seats.c.seat)
    query = (
        select(moves.c.hand_id, moves.c.move)
        .join_from(hand_seats, moves, same_seat)
        .where(hand_seats.c.member_id.in_(mine), hand_seats.c.hand_id >= finished[-1]["id"])
        .order_by(moves.c.step)
    )
    made = defaultdict(list)
    for hand_id, move in tx.run(query.execution_options(yield_per=BATCH)):
        made[hand_id].append(move)
    for hand in finished:
        hand["moves"] = made[hand["id"]]
