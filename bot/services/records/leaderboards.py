"""Leaderboards and statistics, from running totals of settled hands. Grants never count."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import ColumnElement, Subquery, delete, func, literal, select

from bot.services.core.paging import nearest_page
from bot.services.core.transaction import Tx
from bot.services.people.members import Member
from bot.services.people.servers import settings_of
from bot.services.play.hands import Hand, HandStatus
from bot.storage.prepared import Prepared
from bot.storage.schema import accounts, hand_seats, hands, members, tables, totals

PAGE_SIZE = 10
ALL_GAMES = "all"
PERIODS = {"all": "all", "month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}
_BEYOND = 2**62  # Further from 0 than any score.
_COUNT = Prepared.upsert(
    totals,
    lambda add: add.on_conflict_do_update(
        index_elements=totals.primary_key,
        set_={name: totals.c[name] + add.excluded[name] for name in ("hands", "wins", "net")},
    ),
)


class Tab(StrEnum):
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
    guild_id: int
    guild_name: str
    tab: Tab
    game: str
    period: str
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


def period_keys(tx: Tx, guild_id: int, at: float) -> dict[str, str]:
    day = datetime.fromtimestamp(at, settings_of(tx, guild_id).timezone)
    return {period: day.strftime(pattern) for period, pattern in PERIODS.items()}


def count(tx: Tx, guild_id: int, game: str, hand: Hand, times: int = 1) -> None:
    """With `times` at -1, takes a counted hand off the boards again."""
    periods = period_keys(tx, guild_id, hand.ended_at or tx.now).values()
    with_bots = any(player.bot for player in hand.players)
    rows = [
        {
            "member_id": player.member_id,
            "period": period,
            "game": scope,
            "with_bots": with_bots,
            "guild_id": guild_id,
            "hands": times,
            "wins": times * (payoff > 0),
            "net": times * payoff,
        }
        for player, payoff in zip(hand.players, hand.payoffs, strict=True)
        if player.member_id
        for period in periods
        for scope in (game, ALL_GAMES)
    ]
    tx.rows(_COUNT, *rows)
    if times < 0:
        players = [player.member_id for player in hand.players if player.member_id]
        tx.run(delete(totals).where(totals.c.member_id.in_(players), totals.c.hands <= 0))


def leaderboard(
    tx: Tx,
    member: Member,
    tab: Tab | None = None,
    game: str = ALL_GAMES,
    period: str = "all",
    page: int = 0,
) -> Board:
    """Without a tab, opens on one that has the member's results. Equal scores share a rank."""
    tab = tab or _opening_tab(tx, member, game, period)
    scores = _scores(tx, member, tab, game, period)
    own = tx.run(select(scores).filter_by(member_id=member.id)).first()
    # Breaking even is near the middle of a board, and is where its one huge tie can be.
    even = settings_of(tx, member.guild_id).starting if tab == Tab.BALANCE else 0
    above = _landmarks(tx, scores, {even, even - 1, own.score if own else even})
    mine = Entry(above[own.score] + 1, member.id, member.name, *own[1:]) if own else None
    page, pages = nearest_page(page, above[-_BEYOND], PAGE_SIZE)
    entries = _entries(tx, scores, page * PAGE_SIZE, above)
    return Board(member.guild_id, member.guild_name, tab, game, period, page, pages, entries, mine)


def _opening_tab(tx: Tx, member: Member, game: str, period: str) -> Tab:
    tabs = {tab: _scores(tx, member, tab, game, period) for tab in (Tab.PEOPLE, Tab.BOTS)}
    for whose in ({"member_id": member.id}, {}):
        for tab, scores in tabs.items():
            if tx.run(select(scores).filter_by(**whose).limit(1)).first():
                return tab
    return Tab.PEOPLE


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
    return source.subquery()


def _how_many(tx: Tx, scores: Subquery, *conditions: ColumnElement[bool]) -> int:
    return int(tx.run(select(func.count()).select_from(scores).where(*conditions)).scalar_one())


def _landmarks(tx: Tx, scores: Subquery, cuts: set[int]) -> dict[int, int]:
    """How many are above each cut, the top and the bottom. In all it walks the index once."""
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
    rows = tx.run(select(page.c.member_id, name, page.c.score, page.c.hands)).all()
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
        entries.append(Entry(rank, *row))
    return entries


def winnings(tx: Tx, member: Member, net: int, most: int = 500) -> list[tuple[float, int]]:
    """The running net after each of the member's latest hands, ending on `net`."""
    query = (
        select(hands.c.ended_at, hand_seats.c.payoff)
        .select_from(hand_seats.join(hands).join(tables))
        .where(hand_seats.c.member_id == member.id, tables.c.book == member.book)
        .where(hands.c.status == HandStatus.SETTLED)
        .order_by(hand_seats.c.hand_id.desc())
    )
    points = []
    for ended_at, payoff in tx.run(query.limit(most)):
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
    return [Record(*row) for row in tx.run(query)]
