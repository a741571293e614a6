"""What a finished night is remembered for: each player's best round, and its best hand."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select

from bot.services.core.transaction import Tx
from bot.services.core.wording import restored
from bot.storage.schema import hand_seats, hands, members, tables
from bot.storage.schema.contests import contests, placings
from engine.outside import is_installed, stored_game


class BestRound(NamedTuple):
    game: str
    place: int
    net: int | None
    """None if they finished no round."""


class BestMoment(NamedTuple):
    game: str
    headline: str
    hero: str


def best_rounds(tx: Tx, night_id: int) -> dict[int, BestRound]:
    """By member: the round that they did best in, and the later of two that are level."""
    query = select(placings, contests.c.game).join(contests)
    query = query.where(contests.c.night_id == night_id, ~contests.c.is_void)
    rows = tx.run(query.order_by(placings.c.points, placings.c.net.is_not(None), contests.c.id))
    fields: dict[int, list[float]] = {}
    best = {}
    for row in rows:
        fields.setdefault(row.contest_id, []).append(row.points)
        best[row.member_id] = row
    return {
        member_id: BestRound(
            row.game, 1 + sum(p > row.points for p in fields[row.contest_id]), row.net
        )
        for member_id, row in best.items()
    }


def best_moment(tx: Tx, night_id: int, placed: Collection[int]) -> BestMoment | None:
    """Of the scored hands with a story, the one whose hero won most of what was at stake."""
    is_hero = (hand_seats.c.hand_id == hands.c.id) & (hand_seats.c.seat == hands.c.hero)
    query = (
        select(contests.c.game, hands.c.headline, members.c.name, hand_seats.c.payoff)
        .add_columns(hand_seats.c.member_id)
        .select_from(hands.join(tables).join(contests).join(hand_seats, is_hero))
        .join(members, members.c.id == hand_seats.c.member_id)
        .where(contests.c.night_id == night_id, contests.c.status == "scored", ~contests.c.is_void)
        .where(hands.c.for_chips, hands.c.headline.is_not(None))
    )
    rows = [row for row in tx.run(query.order_by(hands.c.id.desc())) if row.member_id in placed]
    games = map(stored_game, {row.game for row in rows})
    stakes = {game.key: game.most_at_stake() for game in games if is_installed(game)}
    known = (row for row in rows if row.game in stakes)
    best = max(known, key=lambda row: (row.payoff or 0) / stakes[row.game], default=None)
    return BestMoment(best.game, restored(best.headline), best.name) if best else None
