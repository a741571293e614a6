"""Strikes a member from a season or a league, or puts them back. The others are scored again."""

from sqlalchemy import delete, exists, select

from bot.services.admin.moderation import Target, moderator_and_member
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.people import moderator_log
from bot.services.people.members import Caller, Member
from bot.services.people.moderator_log import Deed, Entry
from bot.services.seasons import calendar, leagues, matches
from bot.services.seasons.calendar import Season
from bot.storage.schema.contests import queue
from bot.storage.schema.seasons import seasons, standings, strikes
from engine.phrases import listed, phrase


@lengthy
def disqualify(tx: Tx, caller: Caller, target: Target, reason: str, past: bool = False) -> Entry:
    """From whatever is running. With `past`, or if nothing is, from the last that they finished."""
    by, member = moderator_and_member(tx, caller, target)
    struck = []
    for season in _meant(tx, member, past):
        if tx.add_if_new(strikes, season_id=season.id, member_id=member.id):
            _recount(tx, season, member)
            struck.append(season.name)
    if not struck:
        raise Refusal(phrase("They are disqualified already. `undo:True` puts them back."))
    tx.run(delete(queue).filter_by(member_id=member.id))
    return moderator_log.record(tx, by, Deed.DISQUALIFY, reason, listed(struck), member)


@lengthy
def reinstate(tx: Tx, caller: Caller, target: Target, reason: str, past: bool = False) -> Entry:
    by, member = moderator_and_member(tx, caller, target)
    if member.id == by.id:
        raise Refusal(phrase("You cannot undo your own disqualification. Ask another moderator."))
    back = _meant(tx, member, past, only_struck=True)
    for season in back:
        tx.run(delete(strikes).filter_by(season_id=season.id, member_id=member.id))
        _recount(tx, season, member)
    names = listed(season.name for season in back)
    return moderator_log.record(tx, by, Deed.REINSTATE, reason, names, member)


def _meant(tx: Tx, member: Member, past: bool, only_struck: bool = False) -> list[Season]:
    calendar.catch_up(tx, member.guild_id)
    is_struck, is_placed = (
        exists().where(table.c.season_id == seasons.c.id, table.c.member_id == member.id)
        for table in (strikes, standings)
    )
    query = select(seasons).filter_by(guild_id=member.guild_id)
    query = query.where(is_struck) if only_struck else query
    running = [] if past else tx.run(query.where(seasons.c.closed_at.is_(None))).all()
    finished = query.where(seasons.c.closed_at.is_not(None), is_struck | is_placed)
    rows = running or tx.run(finished.order_by(seasons.c.ends_at.desc()).limit(1)).all()
    if not rows:
        raise Refusal(
            {
                (True, True): phrase(
                    "They are disqualified from no finished season or league here."
                ),
                (True, False): phrase("They are disqualified from no season or league here."),
                (False, True): phrase("They have a place in no finished season or league here."),
                (False, False): phrase("They have a place in no season or league here."),
            }[only_struck, past]
        )
    return sorted(map(Season.of, rows), key=lambda season: season.is_automatic)


def _recount(tx: Tx, season: Season, member: Member) -> None:
    """A league is recounted in steps, and announces its own result after the last."""
    if season.is_league:
        leagues.recount_around(tx, season, member.id)
        return
    matches.recount_around(tx, season, member.id)
    if season.closed_at is not None:
        calendar.announce_result(tx, season)
