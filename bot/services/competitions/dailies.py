"""Closes an open round once: seals it, scores it into its season in steps, and announces it.

After a ruling it is recounted: each round is scored again, and then the season is added up once.
"""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, false, select, update

from bot.services.competitions import champions, totals, turnover
from bot.services.core.transaction import Tx, lengthy_if
from bot.services.people import standing
from bot.services.people.servers import is_large
from bot.services.rounds import announcing, open_rounds, scoring
from bot.services.rounds.open_rounds import OpenRound, Status
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.storage.prepared import Prepared
from bot.storage.schema import members
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows
from engine.formats import open_round

_IS_DUE = rows.c.due_at <= bindparam("now")
DUE = select(rows.c.id, rows.c.guild_id).where(_IS_DUE, rows.c.day.is_not(None))
CROWDS_DUE = select(rows.c.id, rows.c.guild_id).where(_IS_DUE, rows.c.day.is_(None))
_SERVER = Prepared(select(rows.c.guild_id).filter_by(id=bindparam("round")))


def _score(tx: Tx, sealed: OpenRound) -> bool:
    """Scores a sealed round's next block. Returns True if there is more to do."""
    if not open_round.is_installed(sealed.terms):
        return False
    is_enough = open_rounds.entrants(tx, sealed) >= sealed.occasion.fewest
    if sealed.season_id or (sealed.occasion.is_in_season and is_enough):
        return _score_into_season(tx, sealed)
    return scoring.score(tx, sealed)[1]


def _score_into_season(tx: Tx, sealed: OpenRound) -> bool:
    if sealed.season_id is None:
        season = turnover.of_day(tx, sealed.guild_id, sealed.day)
        season = turnover.stored(tx, season, announcing.results_channel(tx, sealed))
        sealed = open_rounds.change(tx, sealed, season_id=season.id)
    else:
        calendar.lock(tx, sealed.guild_id)
        season = calendar.load(tx, sealed.season_id)
    member_ids, has_more = scoring.score(tx, sealed)
    totals.add_up(tx, season, member_ids)
    return has_more


def recount_around(tx: Tx, season: Season, member_id: int) -> bool:
    """After a disqualification or its undoing: has their days scored again, if they have any."""
    theirs = select(rows.c.id).filter_by(season_id=season.id).join(entries)
    round_ids = tx.run(theirs.where(entries.c.member_id == member_id)).scalars().all()
    recount(tx, round_ids, season.id)
    return bool(round_ids)


def recount(tx: Tx, round_ids: Sequence[int], season_id: int | None) -> None:
    """Queues these rounds' recount. One that was only part scored starts again."""
    these, is_recounting = rows.c.id.in_(round_ids), rows.c.added_to.is_not(None)
    part_scored = select(rows.c.id).where(these, rows.c.due_at.is_not(None), ~is_recounting)
    restarted = tx.run(part_scored.with_for_update()).scalars().all()
    tx.run(update(entries).where(entries.c.round_id.in_(restarted)).values(score=None))
    tx.run(update(rows).where(rows.c.id.in_(restarted)).values(scored_to=0))
    # Any standings that an earlier recount has added up are stale again.
    under_way = (rows.c.season_id == season_id) & is_recounting if season_id else false()
    whole = update(rows).where(these | under_way, rows.c.id.not_in(restarted))
    tx.run(whole.values(added_to=0, due_at=tx.now))


def _recount(tx: Tx, closed: OpenRound) -> bool:
    """Takes a recount's next step. Returns True if there is more to do."""
    if closed.season_id:
        calendar.lock(tx, closed.guild_id)
    if closed.added_to == 0 and open_round.is_installed(closed.terms):
        scoring.rescore(tx, closed)
    if closed.season_id is None:
        announcing.correct(tx, closed)
    elif not _others_are_recounting(tx, closed) and _add_up_block(tx, closed, closed.season_id):
        return True
    open_rounds.change(tx, closed, added_to=None, due_at=None)
    return False


def _others_are_recounting(tx: Tx, closed: OpenRound) -> bool:
    others = select(rows.c.id).filter_by(season_id=closed.season_id, status=Status.CLOSED)
    others = others.where(rows.c.id != closed.id, rows.c.due_at.is_not(None))
    return tx.run(others).first() is not None


def _add_up_block(tx: Tx, last: OpenRound, season_id: int) -> bool:
    """Returns True if members are left. After the last of them, it corrects what was posted."""
    season = calendar.load(tx, season_id)
    left = (
        select(members.c.id).filter_by(guild_id=last.guild_id).where(members.c.id > last.added_to)
    )
    block = tx.run(left.order_by(members.c.id).limit(scoring.SCORES_A_STEP)).scalars().all()
    totals.add_up(tx, season, block)
    if len(block) == scoring.SCORES_A_STEP:
        open_rounds.change(tx, last, added_to=block[-1])
        return True
    champions.correct(tx, season)
    for row in tx.run(select(rows).filter_by(season_id=season_id, status=Status.CLOSED)).all():
        announcing.correct(tx, open_rounds.of_row(row))
    return False


def _is_in_a_large_server(tx: Tx, round_id: int) -> bool:
    return any(is_large(tx, guild_id) for (guild_id,) in tx.rows(_SERVER, {"round": round_id}))


@lengthy_if(_is_in_a_large_server)
def advance(tx: Tx, round_id: int) -> bool:
    """Takes the next step. Returns whether there is another."""
    locking = update(rows).filter_by(id=round_id).where(_IS_DUE).values(kind=rows.c.kind)
    row = tx.run(locking.returning(rows), {"now": tx.now}).first()
    if row is None:
        return False
    found = open_rounds.of_row(row)
    if found.added_to is not None:
        return _recount(tx, found)
    if found.status == Status.OPEN:
        if tx.now < found.closes_at:  # More have entered.
            announcing.correct(tx, open_rounds.change(tx, found, due_at=found.closes_at))
            return False
        if _follows_an_open_day(tx, found):
            return False
        if found.day and not open_rounds.entrants(tx, found):  # It was only looked at.
            tx.run(delete(rows).filter_by(id=found.id))
            return False
        out = entries.c.member_id.in_(standing.cannot_win(found.guild_id))
        tx.run(delete(entries).filter_by(round_id=found.id).where(out))
        found = open_rounds.change(tx, found, status=Status.SCORING)
    if _score(tx, found):
        return True
    if found.status == Status.CLOSED:  # An upgrade came in the middle of its recount.
        open_rounds.change(tx, found, added_to=0)
        return True
    open_rounds.change(tx, found, status=Status.CLOSED, due_at=None)
    announcing.announce(tx, found)
    return False


def _follows_an_open_day(tx: Tx, found: OpenRound) -> bool:
    """After downtime, days close in order, so that each lands in its own season."""
    earlier = select(rows.c.id).filter_by(guild_id=found.guild_id)
    unfinished = earlier.where(rows.c.status != Status.CLOSED, rows.c.day < (found.day or 0))
    return tx.run(unfinished.where(_IS_DUE), {"now": tx.now}).first() is not None
