"""Running totals of settled hands, so that a leaderboard never reads the hands themselves."""

from datetime import datetime

from sqlalchemy import delete

from bot.services.core.transaction import Tx
from bot.services.people.servers import settings_of
from bot.services.play.hands import Hand
from bot.storage.prepared import Prepared
from bot.storage.schema import totals

ALL_GAMES = "all"
PERIODS = {"all": "all", "month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}
_COUNT = Prepared.upsert(
    totals,
    lambda add: add.on_conflict_do_update(
        index_elements=totals.primary_key,
        set_={name: totals.c[name] + add.excluded[name] for name in ("hands", "wins", "net")},
    ),
)


def period_keys(tx: Tx, guild_id: int, at: float) -> dict[str, str]:
    day = datetime.fromtimestamp(at, settings_of(tx, guild_id).timezone)
    return {period: day.strftime(pattern) for period, pattern in PERIODS.items()}


def count(tx: Tx, guild_id: int, game: str, hand: Hand, times: int = 1) -> None:
    """Adds a settled hand to the totals. With `times` at -1, takes it off again."""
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
        theirs = totals.c.member_id.in_(players) & totals.c.period.in_(list(periods))
        tx.run(delete(totals).where(theirs, totals.c.hands <= 0))
