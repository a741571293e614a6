"""What a night's scoreboard, or a queued match's result, may show. Only settled hands count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import func, select

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Tx
from bot.services.events import contests, nights, round_notes, tallies, titles
from bot.services.events.brackets import Bracket
from bot.services.events.nights import Night, Stage
from bot.services.events.tallies import IS_VOID, SCORES
from bot.services.events.titles import PastNight, Record
from bot.services.party import moments
from bot.services.party.moments import Moment
from bot.services.party.progress import Progress
from bot.services.people import presence, standing
from bot.services.seasons import calendar
from bot.services.seasons.calendar import Season
from bot.storage.schema import guilds, members
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import night_players, placings


class Entrant(NamedTuple):
    place: int
    name: str
    user: str | None
    points: float
    present: bool
    ready: bool
    net: int | None
    """In the round being played, if they are in it."""
    username: str | None = None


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
    league: Season | None = None
    """The one that it is the final of."""
    bracket: Bracket | None = None
    nets: Mapping[int, int] = field(default_factory=dict)
    """By member, in the round being played."""
    is_tie_break: bool = False


class RoundResult(NamedTuple):
    board: Scoreboard
    number: int
    progress: Progress
    names: dict[int, str]


class MatchResult(NamedTuple):
    id: int
    game: str
    lines: list[tuple[str, int | None, float]]
    """Each player's name, net chips and points, best first. Empty if it was refunded."""
    is_void: bool = False


class EventRecord(NamedTuple):
    """A member's rounds at nights, or their queued matches."""

    at_nights: bool
    played: int
    net: int
    mean_points: float


def of_night(tx: Tx, night_id: int) -> Scoreboard:
    night = nights.load(tx, night_id)
    excluded = set(tx.run(standing.excluded(night.guild_id)).scalars())
    players = [each for each in nights.players(tx, night_id) if each.member_id not in excluded]
    rounds = tallies.rounds_of(tx, night_id)
    places = tallies.tally(rounds, [each.member_id for each in players])
    contest_id = nights.contest_in_play(tx, night)
    seated = contests.seatings(tx, contest_id) if contest_id else {}
    nets = contests.nets(tx, contest_id) if contest_id else None
    playing = {member_id for table in seated.values() for member_id in table if table[member_id]}
    standings = [
        Entrant(
            place=places[each.member_id].place,
            name=each.name,
            user=each.user,
            points=places[each.member_id].points,
            present=each.present,
            ready=each.ready,
            net=nets[each.member_id] if nets is not None and each.member_id in playing else None,
            username=each.username,
        )
        for each in players
        if each.present or any(each.member_id in scored for scored in rounds.values())
    ]
    return replace(
        _heading(tx, night),
        standings=sorted(standings, key=lambda each: each.place),
        rounds_scored=len(rounds),
        tables=len(seated),
        tables_playing=len(contests.open_tables(tx, contest_id)) if contest_id else 0,
        moment=moments.in_contest(tx, contest_id) if contest_id else None,
        holder=titles.holder(tx, night.guild_id, before=night),
        records=titles.biggest_round(tx, night.guild_id) if night.phase == Stage.SIGN_UP else (),
        bracket=nights.bracket_of(tx, night),
        nets=nets or {},
        is_tie_break=nights.contests_in_round(tx, night) > bool(contest_id),
    )


def of_round(tx: Tx, contest_id: int) -> RoundResult:
    contest = tx.run(select(contest_rows).filter_by(id=contest_id)).one()
    night = nights.load(tx, contest.night_id)
    names = {each.member_id: each.name for each in nights.players(tx, night.id)}
    progress = round_notes.progress(tx, contest_id)
    board = replace(_heading(tx, night), bracket=nights.bracket_of(tx, night))
    return RoundResult(board, contest.round, progress, names)


def of_podium(tx: Tx, night_id: int) -> Scoreboard:
    board = of_night(tx, night_id)
    presence.confirm(tx, board.night.guild_id, [each.user for each in board.standings[:3]])
    return board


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
    league = calendar.load(tx, night.league_id) if night.league_id else None
    return Scoreboard(night, guild_name, host_name, message_id, [], 0, 0, 0, league=league)


def of_match(tx: Tx, contest_id: int) -> MatchResult:
    game, is_void = tx.run(select(contest_rows.c.game, IS_VOID).filter_by(id=contest_id)).one()
    query = select(members.c.name, placings.c.net, placings.c.points).join(placings)
    rows = tx.run(
        query.where(placings.c.contest_id == contest_id).order_by(placings.c.points.desc())
    )
    lines = [(name, net, points) for name, net, points in rows]
    return MatchResult(contest_id, game, lines, is_void)


def of_member(tx: Tx, member_id: int) -> list[EventRecord]:
    at_nights = contest_rows.c.night_id.is_not(None)
    sums = func.count(), func.sum(placings.c.net), func.avg(placings.c.points)
    query = SCORES.with_only_columns(at_nights, *sums).where(placings.c.member_id == member_id)
    rows = tx.run(query.group_by(at_nights).order_by(at_nights.desc()))
    return [EventRecord(kind, played, int(net or 0), mean) for kind, played, net, mean in rows]


def correct_posts(tx: Tx, contest_id: int) -> None:
    """Brings up to date whatever has shown a contest's result."""
    outbox.correct(tx, Topic.MATCH, contest_id)
    if night_id := contests.night_of(tx, contest_id):
        outbox.correct(tx, Topic.SCOREBOARD, night_id)
        outbox.correct(tx, Topic.PODIUM, night_id)
        outbox.correct(tx, Topic.ROUND, contest_id)
