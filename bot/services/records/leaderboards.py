"""Leaderboards and statistics, from running totals of settled hands. Grants never count."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import ColumnElement, Subquery, func, literal, select

from bot.services.core.paging import PAGE_SIZE, nearest_page
from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.people import presence, standing
from bot.services.people.members import Member
from bot.services.people.servers import settings_of
from bot.services.play.hands import HandStatus, seated_lately
from bot.services.play.totals import ALL_GAMES, period_keys
from bot.storage.schema import accounts, hand_seats, hands, members, people, tables, totals

MOST_HANDS = 500
_BEYOND = 2**62  # Further from 0 than any score.


class Tab(StrEnum):
    SEASON = "season"
    PAST_SEASONS = "past"
    NIGHTS = "nights"
    PEOPLE = "people"
    BOTS = "bots"  # Kept apart, since two friends can milk a bot.
    BALANCE = "balance"


class Entry(NamedTuple):
    rank: int
    member_id: int
    name: str
    score: int
    hands: int


@dataclass(frozen=True)
class Board:
    page: int
    pages: int
    entries: list[Entry]
    mine: Entry | None


class Record(NamedTuple):
    game: str
    with_bots: bool
    hands: int
    wins: int
    net: int


def leaderboard(
    tx: Tx, member: Member, tab: Tab, game: str = ALL_GAMES, period: str = "all", page: int = 0
) -> Board:
    """One page of winnings, or of balances. Equal scores share a rank."""
    scores = _scores(tx, member, tab, game, period)
    own = tx.run(select(scores).filter_by(member_id=member.id)).first()
    # Breaking even is near the middle of a board, and is where its one huge tie can be.
    even = settings_of(tx, member.guild_id).starting if tab == Tab.BALANCE else 0
    above = _landmarks(tx, scores, {even, even - 1, own.score if own else even})
    mine = from_row(Entry, own, rank=above[own.score] + 1, name=member.name) if own else None
    page, pages = nearest_page(page, above[-_BEYOND], PAGE_SIZE)
    entries = _entries(tx, scores, page * PAGE_SIZE, above)
    ids = [each.member_id for each in entries]
    shown = select(people.c.user).join(members).where(members.c.id.in_(ids))
    presence.review(tx, member.guild_id, tx.run(shown).scalars())
    return Board(page, pages, entries, mine)


def with_winnings(tx: Tx, member: Member, game: str, period: str) -> Tab | None:
    """The tab that has the member, or else anybody."""
    tabs = {tab: _scores(tx, member, tab, game, period) for tab in (Tab.PEOPLE, Tab.BOTS)}
    for whose in ({"member_id": member.id}, {}):
        for tab, scores in tabs.items():
            if tx.run(select(scores).filter_by(**whose).limit(1)).first():
                return tab
    return None


def _scores(tx: Tx, member: Member, tab: Tab, game: str, period: str) -> Subquery:
    if tab == Tab.BALANCE:
        source = select(
            accounts.c.owner.label("member_id"),
            accounts.c.balance.label("score"),
            literal(0).label("hands"),
        ).filter_by(book=member.book, kind="member")
    else:
        source = select(totals.c.member_id, totals.c.net.label("score"), totals.c.hands).filter_by(
            guild_id=member.guild_id,
            period=period_keys(tx, member.guild_id, tx.now)[period],
            game=game,
            with_bots=tab == Tab.BOTS,
        )
    excluded = standing.cannot_win(member.guild_id)
    if tx.run(excluded.limit(1)).first():  # Asked first, since it slows a count of the whole board.
        source = source.where(source.selected_columns.member_id.not_in(excluded))
    return source.subquery()


def _how_many(tx: Tx, scores: Subquery, *conditions: ColumnElement[bool]) -> int:
    return int(tx.run(select(func.count()).select_from(scores).where(*conditions)).scalar_one())


def _landmarks(tx: Tx, scores: Subquery, cuts: set[int]) -> dict[int, int]:
    """Counts the scores above each cut, and in all. It walks the index only once."""
    above = {_BEYOND: 0}
    for high, low in pairwise([_BEYOND, *sorted(cuts, reverse=True), -_BEYOND]):
        between = _how_many(tx, scores, scores.c.score <= high, scores.c.score > low)
        above[low] = above[high] + between
    return above


def _entries(tx: Tx, scores: Subquery, first: int, above: dict[int, int]) -> list[Entry]:
    """Skips along the index from the nearest landmark, and looks up only the page's own rows."""
    end = min(first + PAGE_SIZE, above[-_BEYOND])
    length, keys = end - first, (scores.c.score, scores.c.member_id)
    down, high = min((first - count, cut) for cut, count in above.items() if count <= first)
    up, low = min((count - end, cut) for cut, count in above.items() if count >= end)
    if down <= up:
        downwards = select(scores).order_by(*(key.desc() for key in keys))
        skipped = downwards.where(scores.c.score <= high).offset(down)
    else:
        skipped = select(scores).order_by(*keys).where(scores.c.score > low).offset(up)
    page = skipped.limit(length).subquery()
    name = select(members.c.name).where(members.c.id == page.c.member_id).scalar_subquery()
    rows = tx.run(select(page.c.member_id, name.label("name"), page.c.score, page.c.hands)).all()
    entries: list[Entry] = []
    for row in sorted(rows, key=lambda row: (row.score, row.member_id), reverse=True):
        rank = first + len(entries) + 1
        if entries and row.score == entries[-1].score:
            rank = entries[-1].rank
        elif row.score in above:
            rank = above[row.score] + 1
        elif first and not entries:  # A tie may have begun on an earlier page.
            tied = scores.c.score == row.score, scores.c.member_id > row.member_id
            rank -= _how_many(tx, scores, *tied)
        entries.append(from_row(Entry, row, rank=rank))
    return entries


def winnings(tx: Tx, member: Member, net: int) -> list[tuple[float, int]]:
    """The running net after each of the member's latest hands, ending on `net`."""
    query = (
        select(hands.c.ended_at, hand_seats.c.payoff)
        .select_from(hand_seats.join(hands).join(tables))
        .where(seated_lately(member.id), tables.c.book == member.book)
        .where(hands.c.status == HandStatus.SETTLED)
        .order_by(hand_seats.c.hand_id.desc())
    )
    points = []
    for ended_at, payoff in tx.run(query.limit(MOST_HANDS)):
        points.append((ended_at, net))
        net -= payoff
    return points[::-1]


def records(tx: Tx, member: Member) -> list[Record]:
    query = (
        select(totals.c.game, totals.c.with_bots, totals.c.hands, totals.c.wins, totals.c.net)
        .filter_by(member_id=member.id, period="all")
        .where(totals.c.game != ALL_GAMES)
        .order_by(totals.c.game, totals.c.with_bots)
    )
    return [from_row(Record, row) for row in tx.run(query)]
