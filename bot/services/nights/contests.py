"""A contest: assigned tables on equal chips of their own, scored together once all have closed."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import case, exists, func, insert, literal_column, select, update

from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import ratings
from bot.services.party import moments
from bot.services.party.progress import Followed
from bot.services.people import ledger
from bot.services.people.members import Caller
from bot.services.play import dealer, lobbies, seating, tables
from bot.services.play.hands import HandStatus
from bot.services.play.tables import Ending, Phase, Sitter
from bot.services.play.terms import Terms
from bot.storage import schema
from bot.storage.schema import hand_seats, hands, members, people
from bot.storage.schema.contests import contests, placings
from engine.formats.points import round_points
from engine.game import AnyGame
from engine.phrases import phrase

_TABLES = schema.tables.c
_REFUNDS = (Ending.FAULT, Ending.REFUNDED, Ending.UNINSTALLED)

_IS_GOING_ON = (_TABLES.phase != Phase.CLOSED) | _TABLES.nudge_at.is_not(None)  # A last drum roll.
FINISHED = select(contests.c.id, contests.c.guild_id).where(
    contests.c.status == literal_column("'open'"),
    ~exists().where(_TABLES.contest_id == contests.c.id, _IS_GOING_ON),
)
"""Those that are ready to be scored."""


class ContestStatus(StrEnum):
    OPEN = "open"
    SCORED = "scored"
    CALLED_OFF = "called off"


class Venue(NamedTuple):
    guild_id: int
    channel_id: int
    ranked: bool
    night_id: int
    round: int


def begin(
    tx: Tx,
    venue: Venue,
    terms: Terms,
    groups: Sequence[Sequence[int]],
    *,
    warm_up: int = 0,
    least_people: int = 2,
    is_public: bool = False,
) -> int:
    """Seats each group of members at a table, and deals. Returns the contest.

    A table closes once fewer than `least_people` are seated. Until then bots replace leavers.
    """
    add = insert(contests).values(
        guild_id=venue.guild_id,
        ranked=venue.ranked,
        night_id=venue.night_id,
        round=venue.round,
        game=terms.game.key,
        status=ContestStatus.OPEN,
    )
    contest_id: int = tx.run(add.returning(contests.c.id)).scalar_one()
    book, chips = ledger.contest_book(contest_id), terms.hands * terms.game.most_at_stake()
    everyone = [member_id for group in groups for member_id in group]
    grants = {
        f"{book}:{each}": ledger.Transfer(ledger.MINT, ledger.wallet(each), chips)
        for each in everyone
    }
    ledger.post(tx, book, grants)
    known = select(members.c.id, members.c.person_id, people.c.user).join(people)
    persons = {row.id: row for row in tx.run(known.where(members.c.id.in_(everyone)))}
    for group in groups:
        seats = max(len(group), terms.game.seat_range[0])
        table_id = lobbies.create(
            tx,
            replace(terms, seats=seats, hands=terms.hands + warm_up),
            guild_id=venue.guild_id,
            channel_id=venue.channel_id,
            host_id=group[0],
            book=book,
            is_public=is_public,
            contest_id=contest_id,
            warm_up=warm_up,
            least_people=least_people,
            public_values=book,
        )
        with tables.locked(tx, table_id) as table:
            for position, member_id in enumerate(group):
                _, person_id, user = persons[member_id]
                with suppress(Refusal):  # They were at no other table.
                    seating.leave(tx, Caller(user, "", None, book))
                table.sitters.append(Sitter(member_id, person_id, position, user=user))
            dealer.deal(tx, table)
    return contest_id


def check_rankable(game: AnyGame) -> None:
    """Refuses a game without a solver, whose `random` bots would make a ranked table unfair."""
    if Terms(game).for_practice:
        raise Refusal(
            phrase(
                "`{game}` has no solver, so it is played for practice and never ranked.",
                game=game.key,
            )
        )


def night_of(tx: Tx, contest_id: int | None) -> int | None:
    night_id: int | None = tx.run(select(contests.c.night_id).filter_by(id=contest_id)).scalar()
    return night_id


def open_tables(tx: Tx, contest_id: int) -> list[int]:
    query = select(_TABLES.id).where(
        _TABLES.contest_id == contest_id, _TABLES.phase != Phase.CLOSED
    )
    return list(tx.run(query.order_by(_TABLES.id)).scalars())


def suspend(tx: Tx, contest_id: int, suspended: bool) -> None:
    for table_id in open_tables(tx, contest_id):
        with tables.locked(tx, table_id) as table:
            table.suspended = suspended
            dealer.reconsider(tx, table)


def call_off(tx: Tx, contest_id: int) -> None:
    """Closes its tables and scores nothing. Only the contest's own chips were at stake."""
    tx.run(
        update(contests)
        .filter_by(id=contest_id)
        .values(status=ContestStatus.CALLED_OFF, progress=None)
    )
    redraw_closed_tables(tx, contest_id)
    for table_id in open_tables(tx, contest_id):
        dealer.refund_and_close(tx, table_id, Ending.CALLED_OFF)


def redraw_closed_tables(tx: Tx, contest_id: int) -> None:
    closed = select(_TABLES.id).filter_by(contest_id=contest_id, phase=Phase.CLOSED)
    for table_id in tx.run(closed.order_by(_TABLES.id)).scalars().all():
        tables.touch(tx, table_id)


def hands_left(tx: Tx, contest_id: int) -> int:
    """At the slowest table, counting the one in play."""
    left = _TABLES.hands - _TABLES.hand_number + case((_TABLES.phase == Phase.HAND, 1), else_=0)
    query = select(func.max(left)).filter_by(contest_id=contest_id)
    return tx.run(query.where(_TABLES.phase != Phase.CLOSED)).scalar() or 0


def followed(tx: Tx, contest_id: int) -> Followed | None:
    """The first table that is still playing, so that onlookers stay with one until it ends."""
    current = (hands.c.table_id == _TABLES.id) & (hands.c.number == _TABLES.hand_number)
    query = (
        select(_TABLES.id, _TABLES.phase, _TABLES.nudge_at, hands.c.number, hands.c.step)
        .join(hands, current)
        .where(_TABLES.contest_id == contest_id, _TABLES.phase != Phase.CLOSED)
    )
    row = tx.run(query.order_by(_TABLES.id).limit(1)).first()
    if row is None:
        return None
    if row.phase == Phase.HAND:
        return Followed(row.id, row.number - 1, row.step)
    is_drum_roll = row.nudge_at is not None
    return Followed(row.id, row.number - 1 if is_drum_roll else row.number, 0)


def nets(tx: Tx, contest_id: int) -> Counter[int]:
    query = (
        select(hand_seats.c.member_id, func.sum(hand_seats.c.payoff))
        .select_from(hand_seats.join(hands).join(schema.tables))
        .where(_TABLES.contest_id == contest_id, hand_seats.c.member_id.is_not(None))
        .where(hands.c.for_chips, hands.c.status == HandStatus.SETTLED, moments.IS_TOLD)
        .group_by(hand_seats.c.member_id)
    )
    return Counter({member_id: int(net) for member_id, net in tx.run(query)})


def seatings(tx: Tx, contest_id: int) -> dict[int, dict[int, bool]]:
    """Who sat where: by table, then member, whether they stayed to the end."""
    each = schema.sitters.c
    query = select(each.table_id, each.member_id, each.forfeited | each.kicked).join(schema.tables)
    found: dict[int, dict[int, bool]] = {}
    for table_id, member_id, gave_up in tx.run(query.where(_TABLES.contest_id == contest_id)):
        found.setdefault(table_id, {})[member_id] = not gave_up
    return found


def results(tx: Tx, contest_id: int) -> dict[int, int | None]:
    """Each member's net chips, or None if they did not stay to the end."""
    net = nets(tx, contest_id)
    return {
        member_id: net[member_id] if stayed else None
        for table in seatings(tx, contest_id).values()
        for member_id, stayed in table.items()
    }


def score(tx: Tx, contest_id: int, struck: Collection[int]) -> bool:
    """Places everyone by net chips across the whole field. False if that was done already."""
    query = select(_TABLES.id, _TABLES.seats, _TABLES.ending)
    rows = tx.run(query.where(_TABLES.contest_id == contest_id)).all()
    played_out = [row for row in rows if row.ending not in _REFUNDS]
    status = ContestStatus.SCORED if played_out else ContestStatus.CALLED_OFF
    scoring = update(contests).filter_by(id=contest_id, status=ContestStatus.OPEN)
    contest = tx.run(scoring.values(status=status, ended_at=tx.now).returning(contests)).first()
    if contest is None or not played_out:
        return contest is not None
    seated, net = seatings(tx, contest_id), results(tx, contest_id)
    points = round_points(net, struck)
    placed = [
        {"member_id": who, "table_id": table_id, "net": net[who], "points": points.get(who, 0)}
        for table_id, table in seated.items()
        for who in table
    ]
    tx.run(insert(placings).values(contest_id=contest_id), placed)
    if contest.ranked:  # A table that needed a bot from the start moves no ratings.
        full = [row.id for row in played_out if len(seated[row.id]) == row.seats]
        ratings.rate_contest(tx, contest.guild_id, contest_id, full)
    return True
