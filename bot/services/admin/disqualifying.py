"""Strikes a member from a season, a night or a round, or puts them back, and rescores it."""

import re

from sqlalchemy import ColumnElement, delete, insert, select, update

from bot.services.admin import round_rulings
from bot.services.admin.moderation import Target, moderator_and_member
from bot.services.competitions import champions, corrections, dailies, finals, totals, turnover
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.nights import nights, ratings
from bot.services.people import moderator_log
from bot.services.people.members import Caller, Member
from bot.services.people.moderator_log import Deed, Entry
from bot.services.play import seating
from bot.services.privacy import withdrawal
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.storage.schema.contests import contests, night_players, placings
from bot.storage.schema.contests import nights as night_rows
from bot.storage.schema.seasons import standings, strikes
from engine.phrases import phrase

_PICK_ONE = phrase("Pick the season, a night or a round from the list in `season`.")


@lengthy
def disqualify(
    tx: Tx,
    caller: Caller,
    target: Target,
    reason: str,
    which: str | None = None,
    undo: bool = False,
) -> Entry:
    """`which` is a season's number, `night 7` or `round 5`. It is needed if there is a doubt."""
    by, member = moderator_and_member(tx, caller, target)
    if undo and member.id == by.id:
        raise Refusal(phrase("You cannot undo your own disqualification. Ask another moderator."))
    running = turnover.current(tx, by.guild_id)
    named = re.fullmatch(r"(season|night|round)? ?(\d{1,18})", (which or "").strip().lower())
    if which and not named:
        raise Refusal(_PICK_ONE)
    if named and named[1] == "night":
        name = _from_night(tx, caller, by, member, int(named[2]), not undo)
    elif named and named[1] == "round":
        name = _from_round(tx, by, member, int(named[2]), not undo)
    else:
        season = (
            calendar.find(tx, by.guild_id, number=int(named[2]))
            if named
            else _only(tx, member, running)
        )
        if season is None:
            raise Refusal(_PICK_ONE)
        name = _from_season(tx, by, member, season, not undo)
    entry = moderator_log.record(
        tx, by, Deed.REINSTATE if undo else Deed.DISQUALIFY, reason, name, member
    )
    moderator_log.tell(tx, entry, by.guild_id, [member.id])
    return entry


def _only(tx: Tx, member: Member, running: Season) -> Season | None:
    """The running season, unless they have been in an earlier one."""
    for table in (standings, strikes):
        theirs = select(table.c.season_id).filter_by(member_id=member.id)
        if tx.run(theirs.where(table.c.season_id != running.id).limit(1)).first():
            return None
    return running


def _from_season(tx: Tx, by: Member, member: Member, season: Season, is_struck: bool) -> str:
    """From its days, its ranked nights and its final."""
    is_placed = tx.run(select(standings).filter_by(season_id=season.id, member_id=by.id)).first()
    if is_placed and member.id != by.id and not calendar.is_struck(tx, season, by.id):
        raise Refusal(seating.OWN_CONTEST)
    if calendar.is_struck(tx, season, member.id) == is_struck:
        raise _no_change(is_struck)
    strike = {"season_id": season.id, "member_id": member.id}
    tx.run(insert(strikes).values(strike) if is_struck else delete(strikes).filter_by(**strike))
    its_nights = select(night_rows.c.id).filter_by(season_id=season.id)
    if season.closed_at is None and season.starts_at <= tx.now:
        for night in withdrawal.uncounted_nights(tx, season.guild_id, member.id):
            if night.ranked and night.season_id is None:
                _strike_from_night(tx, member, night.id, is_struck)
    for night_id in tx.run(its_nights.where(withdrawal.has_joined(member.id))).scalars().all():
        if is_struck:
            withdrawal.from_night(tx, night_id, member.id)
        corrections.recount(tx, night_id, repost=False)
    finals.reconsider(tx, season, member.id)
    _rate_again(tx, member, contests.c.night_id.in_(its_nights))
    if season.ladder_rules:
        _rate_again(
            tx, member, (contests.c.guild_id == by.guild_id) & (contests.c.ladder_id == season.id)
        )
    has_days = dailies.recount_around(tx, season, member.id)
    totals.add_up_nights(tx, season)
    totals.add_up(tx, season, [member.id])
    if not has_days:  # Otherwise the last of them to be scored again does this.
        champions.correct(tx, season)
    return season.label


def _from_night(
    tx: Tx, caller: Caller, by: Member, member: Member, night_id: int, is_struck: bool
) -> str:
    theirs = select(night_players.c.is_struck).filter_by(night_id=night_id, member_id=member.id)
    if (was_struck := tx.run(theirs).scalar()) is None:
        raise Refusal(phrase("They did not join game night {number}.", number=night_id))
    if member.id != by.id:
        seating.check_impartial(tx, caller, night_id)
    if was_struck == is_struck:
        raise _no_change(is_struck)
    _strike_from_night(tx, member, night_id, is_struck)
    if season := corrections.season_of(tx, nights.load(tx, night_id)):
        finals.reconsider(tx, season, member.id)
        champions.correct(tx, season)
    return phrase("game night {number}", number=night_id)


def _from_round(tx: Tx, by: Member, member: Member, round_id: int, is_struck: bool) -> str:
    found = round_rulings.disputed(tx, by, round_id, member)
    if (was_struck := round_rulings.is_struck(tx, found, member)) is None:
        raise Refusal(phrase("They did not enter round {number}.", number=round_id))
    if was_struck == is_struck:
        raise _no_change(is_struck)
    round_rulings.strike(tx, found, member, is_struck)
    return found.label


def _strike_from_night(tx: Tx, member: Member, night_id: int, is_struck: bool) -> None:
    theirs = update(night_players).filter_by(night_id=night_id, member_id=member.id)
    tx.run(theirs.values(is_struck=is_struck))
    if is_struck:
        withdrawal.from_night(tx, night_id, member.id)
    corrections.recount(tx, night_id, repost=nights.has_begun(tx, nights.load(tx, night_id)))
    _rate_again(tx, member, contests.c.night_id == night_id)


def _rate_again(tx: Tx, member: Member, played: ColumnElement[bool]) -> None:
    these = select(contests.c.id).where(played)
    theirs = (placings.c.member_id == member.id) & placings.c.contest_id.in_(these)
    ratings.reconsider(tx, member.guild_id, theirs)


def _no_change(is_struck: bool) -> Refusal:
    return Refusal(
        phrase("They are disqualified already. `undo:True` puts them back.")
        if is_struck
        else phrase("They are not disqualified from that.")
    )
