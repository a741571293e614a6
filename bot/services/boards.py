"""Leaderboards and statistics, from running totals of settled hands. Grants never count."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import func, literal, select

from bot.services.hands import Hand, HandStatus
from bot.services.members import Member
from bot.services.servers import settings_of
from bot.services.transaction import Tx
from bot.storage.database import upsert
from bot.storage.schema import accounts, hand_seats, hands, members, tables, totals

PAGE_SIZE = 10
ALL_GAMES = "all"
PERIODS = {"all": "all", "month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}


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
    add = upsert(tx.connection, totals)
    sums = {name: totals.c[name] + add.excluded[name] for name in ("hands", "wins", "net")}
    tx.run(add.on_conflict_do_update(index_elements=totals.primary_key, set_=sums), rows)


def leaderboard(
    tx: Tx,
    member: Member,
    tab: Tab | None = None,
    game: str = ALL_GAMES,
    period: str = "all",
    page: int = 0,
) -> Board:
    """Without a tab, opens on one that has the member's results. Equal scores share a rank."""
    if tab is None:
        among_people = leaderboard(tx, member, Tab.PEOPLE, game, period, page)
        if among_people.mine:
            return among_people
        with_bots = leaderboard(tx, member, Tab.BOTS, game, period, page)
        better = with_bots.mine or (with_bots.entries and not among_people.entries)
        return with_bots if better else among_people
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
    scores = source.subquery()
    how_many = select(func.count()).select_from(scores)
    named = select(scores.c.member_id, members.c.name, scores.c.score, scores.c.hands).join_from(
        scores, members, members.c.id == scores.c.member_id
    )

    def rank_of(score: int) -> int:
        return 1 + int(tx.run(how_many.where(scores.c.score > score)).scalar_one())

    pages = max(1, -(-tx.run(how_many).scalar_one() // PAGE_SIZE))
    page = min(max(page, 0), pages - 1)
    ordered = named.order_by(scores.c.score.desc(), scores.c.member_id.desc())
    entries: list[Entry] = []
    for row in tx.run(ordered.offset(page * PAGE_SIZE).limit(PAGE_SIZE)).all():
        if not entries:
            rank = rank_of(row.score)
        elif row.score != entries[-1].score:
            rank = page * PAGE_SIZE + len(entries) + 1
        entries.append(Entry(rank, *row))
    own = tx.run(named.where(scores.c.member_id == member.id)).first()
    mine = Entry(rank_of(own.score), *own) if own else None
    return Board(member.guild_id, member.guild_name, tab, game, period, page, pages, entries, mine)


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
