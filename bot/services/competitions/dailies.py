"""Closes an open round once: seals it, scores it into its season in steps, and announces it."""

from sqlalchemy import bindparam, delete, select, update

from bot.services.competitions import champions, totals, turnover
from bot.services.core.transaction import Tx, lengthy
from bot.services.people import standing
from bot.services.rounds import announcing, open_rounds, scoring
from bot.services.rounds.open_rounds import OpenRound, Status
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.storage.schema.rounds import entries
from bot.storage.schema.rounds import open_rounds as rows
from engine.formats import open_round

_IS_DUE = rows.c.due_at <= bindparam("now")
DUE = select(rows.c.id, rows.c.guild_id).where(_IS_DUE, rows.c.day.is_not(None))
CROWDS_DUE = select(rows.c.id, rows.c.guild_id).where(_IS_DUE, rows.c.day.is_(None))


def _score(tx: Tx, sealed: OpenRound) -> bool:
    """Scores a sealed round's next block. Returns True if there is more to do."""
    if not open_round.is_installed(sealed.terms):
        return False
    if sealed.occasion.is_in_season:
        return _score_into_season(tx, sealed)
    return scoring.score(tx, sealed)[1]


def _score_into_season(tx: Tx, sealed: OpenRound) -> bool:
    if sealed.season_id is None:
        if open_rounds.entrants(tx, sealed) < sealed.occasion.fewest:
            return False
        season = turnover.of_day(tx, sealed.guild_id, sealed.day)
        season = turnover.stored(tx, season, announcing.results_channel(tx, sealed))
        sealed = open_rounds.change(tx, sealed, season_id=season.id)
    else:
        calendar.lock(tx, sealed.guild_id)
        season = calendar.load(tx, sealed.season_id)
    member_ids, has_more = scoring.score(tx, sealed)
    totals.add_up(tx, season, member_ids)
    if sealed.status == Status.CLOSED and not (has_more or _others_are_due(tx, sealed)):
        champions.correct(tx, season)  # A recount is done.
    return has_more


def _others_are_due(tx: Tx, found: OpenRound) -> bool:
    others = select(rows.c.id).filter_by(season_id=found.season_id).where(rows.c.id != found.id)
    return tx.run(others.where(rows.c.due_at.is_not(None))).first() is not None


def recount_around(tx: Tx, season: Season, member_id: int) -> bool:
    """After a disqualification or its undoing: has their days scored again, if they have any."""
    its_rounds = select(rows.c.id).filter_by(season_id=season.id)
    theirs = update(entries).filter_by(member_id=member_id).values(score=None)
    unscored = theirs.where(entries.c.round_id.in_(its_rounds)).returning(entries.c.round_id)
    round_ids = tx.run(unscored).scalars().all()
    tx.run(update(rows).where(rows.c.id.in_(round_ids)).values(scored_to=0, due_at=tx.now))
    return bool(round_ids)


@lengthy
def advance(tx: Tx, round_id: int) -> bool:
    """Takes the next step. Returns whether there is another."""
    locking = update(rows).filter_by(id=round_id).where(_IS_DUE).values(kind=rows.c.kind)
    row = tx.run(locking.returning(rows), {"now": tx.now}).first()
    if row is None:
        return False
    found = open_rounds.of_row(row)
    if found.status == Status.OPEN:
        if tx.now < found.closes_at:  # A crowd has grown.
            announcing.show(tx, open_rounds.change(tx, found, due_at=found.closes_at))
            return False
        if _follows_an_open_day(tx, found):
            return False
        out = entries.c.member_id.in_(standing.cannot_win(found.guild_id))
        tx.run(delete(entries).filter_by(round_id=found.id).where(out))
        found = open_rounds.change(tx, found, status=Status.SCORING)
    if _score(tx, found):
        return True
    open_rounds.change(tx, found, status=Status.CLOSED, due_at=None)
    if found.status == Status.SCORING:
        announcing.announce(tx, found)
    else:  # It was a recount.
        announcing.correct(tx, found)
    return False


def _follows_an_open_day(tx: Tx, found: OpenRound) -> bool:
    """After downtime, days close in order, so that each lands in its own season."""
    earlier = select(rows.c.id).filter_by(guild_id=found.guild_id, kind=found.kind)
    unfinished = earlier.where(rows.c.status != Status.CLOSED, rows.c.day < (found.day or 0))
    return tx.run(unfinished.where(_IS_DUE), {"now": tx.now}).first() is not None
