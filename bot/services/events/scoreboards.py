"""What a night's scoreboard, or a queued match's result, may show. Only settled hands count."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Tx
from bot.services.events import contests, nights
from bot.services.events.nights import Night
from bot.storage.schema import guilds, members
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import placings


class Entrant(NamedTuple):
    place: int
    name: str
    user: str | None
    points: float
    present: bool
    ready: bool
    net: int | None
    """In the round being played, if they are in it."""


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


class MatchResult(NamedTuple):
    id: int
    game: str
    lines: list[tuple[str, int | None, float]]
    """Each player's name, net chips and points, best first."""


def of_night(tx: Tx, night_id: int) -> Scoreboard:
    night, players = nights.load(tx, night_id), nights.players(tx, night_id)
    rounds: dict[int, dict[int, float]] = {}
    query = select(contest_rows.c.round, placings.c.member_id, placings.c.points).join(placings)
    for number, member_id, points in tx.run(query.where(contest_rows.c.night_id == night_id)):
        rounds.setdefault(number, {})[member_id] = points

    latest_first = [rounds[number] for number in sorted(rounds, reverse=True)]
    bests = [max(each.values()) for each in latest_first]

    def merit(member_id: int) -> tuple[float, ...]:
        """Orders the players: by points, then rounds won, then each round from the latest."""
        points = [each.get(member_id, 0) for each in latest_first]
        wins = sum(
            each.get(member_id) == best for each, best in zip(latest_first, bests, strict=True)
        )
        return round(sum(points), 6), wins, *points

    merits = {player.member_id: merit(player.member_id) for player in players}
    ranked = sorted(merits.values())
    contest_id = nights.contest_in_play(tx, night)
    seated = contests.seatings(tx, contest_id) if contest_id else {}
    nets = contests.nets(tx, contest_id) if contest_id else None
    playing = {member_id for table in seated.values() for member_id in table}
    standings = [
        Entrant(
            place=1 + len(ranked) - bisect_right(ranked, merits[each.member_id]),
            name=each.name,
            user=each.user,
            points=merits[each.member_id][0],
            present=each.present,
            ready=each.ready,
            net=nets[each.member_id] if nets is not None and each.member_id in playing else None,
        )
        for each in players
        if each.present or any(each.member_id in scored for scored in rounds.values())
    ]
    named = select(guilds.c.name, members.c.name).join(members).where(members.c.id == night.host_id)
    guild_name, host_name = tx.run(named).one()
    return Scoreboard(
        night=night,
        guild_name=guild_name,
        host_name=host_name,
        message_id=outbox.message_of(tx, Topic.SCOREBOARD, night_id),
        standings=sorted(standings, key=lambda each: each.place),
        rounds_scored=len(rounds),
        tables=len(seated),
        tables_playing=len(contests.open_tables(tx, contest_id)) if contest_id else 0,
    )


def of_match(tx: Tx, contest_id: int) -> MatchResult:
    game = tx.run(select(contest_rows.c.game).filter_by(id=contest_id)).scalar_one()
    query = select(members.c.name, placings.c.net, placings.c.points).join(placings)
    rows = tx.run(
        query.where(placings.c.contest_id == contest_id).order_by(placings.c.points.desc())
    )
    return MatchResult(contest_id, game, [(name, net, points) for name, net, points in rows])
