"""A season's final: a knockout for the top of its table, planned once its last day is scored."""

from datetime import datetime, timedelta

from sqlalchemy import delete, update

from bot.services.core import zones
from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import advancing, nights, programmes, results
from bot.services.nights.nights import Night, Stage
from bot.services.people.servers import settings_of
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.services.seasons.standings import Ranking, Standing
from bot.storage.schema.contests import night_players
from engine.formats.knockout import Knockout
from engine.games import FIRST_GAME
from engine.phrases import phrase

USUAL_FINALISTS, MOST_FINALISTS = 4, 32
NOTICE_SECONDS = 3_600
"""The least time between the invitations and the start."""
_MOST_PASSED_OVER = 100


def starts_at(tx: Tx, season: Season) -> float | None:
    """When its final is, or will be if the season ends on time. None if it has none."""
    if season.final_id:
        return nights.load(tx, season.final_id).starts_at
    terms = season.terms
    if season.closed_at or not (terms.final_time and terms.final_zone):
        return None
    zone = zones.load(terms.final_zone)
    earliest = max(season.ends_at, tx.now) + NOTICE_SECONDS
    usual, first = datetime.fromisoformat(terms.final_time), datetime.fromtimestamp(earliest, zone)
    day = first.date() + timedelta((usual.weekday() - first.weekday()) % 7)
    local = datetime.combine(day, usual.time(), zone)
    return (local + timedelta(weeks=local.timestamp() < earliest)).timestamp()


def plan(tx: Tx, closing: Season) -> int | None:
    """Returns the night, unless the season has no final or too few to play one."""
    if closing.final_id or Ranking(tx, closing).ranked < 2:
        return closing.final_id
    if (at := starts_at(tx, closing)) is None:
        return None
    return nights.create(
        tx,
        [FIRST_GAME],
        guild_id=closing.guild_id,
        channel_id=closing.terms.channel_id,
        host_id=closing.terms.host_id,
        format=Knockout.key,
        finalists=closing.terms.finalists,
        season_id=closing.id,
        ranked=False,
        hands=programmes.DEFAULT_HANDS,
        seconds=60 * programmes.DEFAULT_MINUTES,
        in_room=settings_of(tx, closing.guild_id).in_room,
        starts_at=at,
        zone=closing.terms.final_zone,
    )


def open_sign_up(tx: Tx, night_id: int) -> None:
    with nights.locked(tx, night_id) as night:
        if night.phase != Stage.SIGN_UP:
            return
        if night.starts_at < tx.now + NOTICE_SECONDS:
            nights.put_off(tx, night, tx.now + NOTICE_SECONDS)
        nights.schedule(tx, night)
        invite(tx, night)


def in_line(tx: Tx, night: Night) -> list[Standing]:
    """Those who may play in a final, the best first, as far down as a reserve is likely to be."""
    season = calendar.load(tx, night.season_id or 0)
    out = results.out_of(tx, night)
    top = Ranking(tx, season).stretch(0, 2 * (night.finalists or 0) + _MOST_PASSED_OVER)
    return [each for each in top if each.place and each.member_id not in out]


def invite(tx: Tx, night: Night) -> None:
    """Brings a final's list up to date with the table, until its bracket is drawn.

    The next in the table takes the place of anyone who cannot come, or may no longer win.
    """
    if not night.finalists or night.is_over or night.bracket_rounds:
        return
    if advancing.awaits_its_season(tx, night):
        return
    listed = {each.member_id: each for each in nights.players(tx, night.id)}
    line = in_line(tx, night)
    _uninvite_the_unranked(tx, night, listed.keys() - {each.member_id for each in line})
    willing = [
        each for each in line if each.member_id not in listed or listed[each.member_id].present
    ]
    last = willing[: night.finalists][-1].place if willing else 0
    invited = [each for each in willing[: 2 * night.finalists] if (each.place or 0) <= (last or 0)]
    theirs = update(night_players).filter_by(night_id=night.id)
    for each in line:
        if each.member_id in listed:
            tx.run(theirs.filter_by(member_id=each.member_id).values(position=each.place))
        elif each in invited:
            state = {"position": each.place, "present": True, "ready": False, "is_invited": True}
            tx.add_if_new(night_players, night_id=night.id, member_id=each.member_id, **state)
            nights.call(tx, night, Topic.FINALIST, each.member_id, is_invited=True)


def _uninvite_the_unranked(tx: Tx, night: Night, member_ids: set[int]) -> None:
    """A ruling can take away all that had put someone in the table."""
    ranking = Ranking(tx, calendar.load(tx, night.season_id or 0))
    unranked = night_players.c.member_id.in_([who for who in member_ids if not ranking.of(who)])
    tx.run(delete(night_players).filter_by(night_id=night.id, is_struck=False).where(unranked))


def reconsider(tx: Tx, season: Season, member_id: int) -> None:
    """After a member's standing has changed: gives their place to the next, or back to them."""
    if season.final_id is None or nights.load(tx, season.final_id).is_over:
        return
    with nights.locked(tx, season.final_id) as night:
        if member_id in results.out_of(tx, night):
            nights.sign_off(tx, night, member_id)
            if not night.bracket_rounds:  # They have not declined, so they may be invited again.
                theirs = delete(night_players).filter_by(night_id=night.id, member_id=member_id)
                tx.run(theirs.filter_by(is_struck=False))
        invite(tx, night)


def place_of(tx: Tx, night: Night, member_id: int) -> int:
    """Refuses anyone but a finalist or a reserve, which is anyone else in the table."""
    season = calendar.load(tx, night.season_id or 0)
    if season.closed_at is None:
        raise Refusal(phrase("I invite the finalists once the season's last day is scored."))
    calendar.check_not_struck(tx, season, member_id)
    mine = Ranking(tx, season).of(member_id)
    if mine is None or mine.place is None:
        raise Refusal(
            phrase(
                "This final is for those who played in {season}. You can watch.",
                season=season.label,
            )
        )
    return mine.place
