"""What a night's scoreboard and its posts may show. Only settled hands count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import func, select

from bot.services.competitions import finals
from bot.services.core.transaction import Tx
from bot.services.nights import contests, nights, recaps, results, round_notes, titles
from bot.services.nights.nights import Night, Stage
from bot.services.nights.recaps import BestMoment, BestRound
from bot.services.nights.titles import PastNight, Record
from bot.services.party import moments
from bot.services.party.moments import Moment
from bot.services.party.progress import Progress
from bot.services.people import presence
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.services.views.hand_views import Glimpse, glimpse_of
from bot.storage.schema import guilds, members
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import night_players, placings
from engine.formats import points
from engine.formats.base import Past
from engine.formats.knockout import Bracket

_RESERVES_NAMED = 3


class Entrant(NamedTuple):
    place: int | None
    """None until they have played."""
    name: str
    user: str | None
    points: float
    present: bool
    ready: bool
    net: int | None
    """In the round being played, if they are in it."""
    username: str | None = None
    is_reserve: bool = False
    member_id: int = 0


class Draw(NamedTuple):
    """A bracket, with the names of those in it who may win."""

    bracket: Bracket
    names: Mapping[int, tuple[str, str | None]]
    """Each one's name and username."""
    champion: int | None


@dataclass(frozen=True)
class Scoreboard:
    night: Night
    guild_name: str
    host_name: str
    message_id: int | None
    standings: list[Entrant]
    rounds_scored: int
    tables: int
    tables_playing: int
    moment: Moment | None = None
    """The latest in the round being played."""
    holder: PastNight | None = None
    """The night that gave the title which is at stake."""
    records: Sequence[Record] = ()
    """To beat. Only during the sign-up."""
    season: Season | None = None
    """The one that it is the final of."""
    reserves: Sequence[str] = ()
    """Of a final that is not drawn yet: the next in the table."""
    draw: Draw | None = None
    nets: Mapping[int, int] = field(default_factory=dict)
    """By member, in the round being played."""
    is_tie_break: bool = False
    hands_left: int = 0
    """At the slowest table."""
    glimpse: Glimpse | None = None


class Recap(NamedTuple):
    board: Scoreboard
    best_rounds: Mapping[int, BestRound]
    moment: BestMoment | None


class RoundResult(NamedTuple):
    board: Scoreboard
    number: int
    progress: Progress
    names: dict[int, str]


class EventRecord(NamedTuple):
    """A member's rounds at nights, and matches in past ladders."""

    played: int
    net: int
    mean_points: float


def of_night(tx: Tx, night_id: int) -> Scoreboard:
    night = nights.load(tx, night_id)
    past, out = results.past_of(tx, night), results.out_of(tx, night)
    places, listed = results.placed(night, past, out), nights.players(tx, night_id)
    contest_id = nights.contest_in_play(tx, night)
    seated = contests.seatings(tx, contest_id) if contest_id else {}
    nets = contests.nets(tx, contest_id) if contest_id else {}
    playing = {member_id for table in seated.values() for member_id in table if table[member_id]}
    coming = [each.position for each in listed if each.present][: night.finalists]
    last_finalist = max(coming, default=0)
    standings = [
        Entrant(
            place=places[each.member_id].place if each.member_id in places else None,
            name=each.name,
            user=each.user,
            points=places[each.member_id].points if each.member_id in places else 0,
            present=each.present,
            ready=each.ready,
            net=nets.get(each.member_id, 0) if each.member_id in playing else None,
            username=each.username,
            member_id=each.member_id,
            is_reserve=each.present and not past.berths and each.position > last_finalist,
        )
        for each in listed
        if each.member_id in places
        or (each.present and each.member_id not in out and night.phase != Stage.OVER)
    ]
    line = finals.in_line(tx, night) if night.finalists and listed and not past.berths else []
    known = {each.member_id for each in listed}
    return replace(
        _heading(tx, night),
        standings=sorted(standings, key=lambda each: (each.place is None, each.place)),
        rounds_scored=len(points.scored_rounds(past)),
        tables=len(seated),
        tables_playing=len(contests.open_tables(tx, contest_id)) if contest_id else 0,
        moment=moments.in_contest(tx, contest_id) if contest_id else None,
        holder=titles.holder(tx, before=night),
        records=titles.biggest_round(tx, night.guild_id) if night.phase == Stage.SIGN_UP else (),
        reserves=[each.name for each in line if each.member_id not in known][:_RESERVES_NAMED],
        draw=_draw(tx, night, past, out),
        nets=nets,
        hands_left=contests.hands_left(tx, contest_id) if contest_id else 0,
        glimpse=glimpse_of(tx, contests.followed(tx, contest_id)) if contest_id else None,
        is_tie_break=bool(past.in_round(night.round)),
    )


def _draw(tx: Tx, night: Night, past: Past, out: set[int]) -> Draw | None:
    if not past.berths:
        return None
    able = members.c.id.in_({each.player for each in past.berths} - out)
    names = {row.id: (row.name, row.username) for row in tx.run(select(members).where(able))}
    return Draw(Bracket(past.berths), names, next(iter(results.placed(night, past, out)), None))


def of_round(tx: Tx, contest_id: int) -> RoundResult:
    contest = tx.run(select(contest_rows).filter_by(id=contest_id)).one()
    night = nights.load(tx, contest.night_id)
    names = {each.member_id: each.name for each in nights.players(tx, night.id)}
    draw = _draw(tx, night, results.past_of(tx, night), results.out_of(tx, night))
    progress = round_notes.progress(tx, night, contest_id)
    return RoundResult(replace(_heading(tx, night), draw=draw), contest.round, progress, names)


def of_result(tx: Tx, night_id: int) -> Scoreboard:
    """A night that is over, once those at its top are known to be in the server still."""
    board = of_night(tx, night_id)
    presence.confirm(tx, board.night.guild_id, [each.user for each in board.standings[:3]])
    return board


def of_podium(tx: Tx, night_id: int) -> Recap:
    board = of_result(tx, night_id)
    moment = recaps.best_moment(tx, night_id, [each.member_id for each in board.standings])
    return Recap(board, recaps.best_rounds(tx, night_id), moment)


def for_call(tx: Tx, night_id: int, member_id: int) -> tuple[Scoreboard, bool]:
    """A night, and whether it awaits the member. It skips the standings, to be quick."""
    awaited = select(night_players).filter_by(
        night_id=night_id, member_id=member_id, present=True, ready=False
    )
    return _heading(tx, nights.load(tx, night_id)), tx.run(awaited).first() is not None


def _heading(tx: Tx, night: Night) -> Scoreboard:
    named = select(guilds.c.name, members.c.name).join(members).where(members.c.id == night.host_id)
    guild_name, host_name = tx.run(named).one()
    message_id = outbox.message_of(tx, Topic.SCOREBOARD, night.id)
    season = calendar.load(tx, night.season_id) if night.finalists and night.season_id else None
    return Scoreboard(night, guild_name, host_name, message_id, [], 0, 0, 0, season=season)


def of_member(tx: Tx, member_id: int) -> EventRecord | None:
    sums = select(func.count(), func.sum(placings.c.net), func.avg(placings.c.points))
    theirs = sums.join_from(placings, contest_rows).where(placings.c.member_id == member_id)
    played, net, mean = tx.run(theirs.where(~contest_rows.c.is_void)).one()
    return EventRecord(played, int(net or 0), mean) if played else None
