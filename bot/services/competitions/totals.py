"""Adds a season's days and ranked nights up into its standings."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import Select, func, select

from bot.services.core.transaction import Tx
from bot.services.seasons import standings
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Total
from bot.storage.schema.contests import night_players, nights
from bot.storage.schema.rounds import entries, open_rounds
from engine import scoring


def ranked_nights(season_id: int) -> Select[int]:
    return select(nights.c.id).filter_by(season_id=season_id, ranked=True)


def add_up(tx: Tx, season: Season, member_ids: Collection[int]) -> None:
    """Works out these members' standings afresh. Each takes their best of both kinds."""
    if season.ladder_rules:
        return
    its_days = select(open_rounds.c.id).filter_by(season_id=season.id)
    by_day = select(entries.c.member_id, entries.c.score).where(entries.c.round_id.in_(its_days))
    player = night_players.c
    by_night = select(player.member_id, player.score).where(
        player.night_id.in_(ranked_nights(season.id))
    )
    held = by_night.with_only_columns(func.count(player.night_id.distinct()))
    best_nights = scoring.two_thirds(tx.run(held.where(player.score.is_not(None))).scalar_one())
    days, at_nights = (_scores(tx, query, member_ids) for query in (by_day, by_night))
    totals = {}
    for who in days.keys() | at_nights.keys():
        own_days = scoring.best_of(days[who], season.best_days)
        own_nights = scoring.best_of(at_nights[who], best_nights)
        totals[who] = Total(
            points=scoring.season_total(own_days, own_nights),
            played=len(days[who]) + len(at_nights[who]),
            counted=len(own_days) + len(own_nights),
            nights=len(at_nights[who]),
        )
    standings.store(tx, season.id, member_ids, totals)


def add_up_nights(tx: Tx, season: Season) -> None:
    """For all who have come to one, since each night changes how many of them count."""
    came = select(night_players.c.member_id).distinct()
    came = came.where(night_players.c.night_id.in_(ranked_nights(season.id)))
    add_up(tx, season, tx.run(came).scalars().all())


def _scores(tx: Tx, query: Select[Any, Any], whose: Collection[int]) -> dict[int, list[float]]:
    member_id, score = query.selected_columns
    found = defaultdict(list)
    for who, each in tx.run(query.where(member_id.in_(whose), score.is_not(None))).all():
        found[who].append(each)
    return found
