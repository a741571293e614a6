"""The season's queue. The bot assigns the seats, so that nobody chooses their opponent."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update

from bot.services.core import outbox
from bot.services.core.outbox import Topic
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.events import contests, queue_calls
from bot.services.events.contests import Venue
from bot.services.people import standing
from bot.services.people.members import Caller, Member, member_of
from bot.services.play import tables
from bot.services.play.terms import Terms
from bot.services.seasons import calendar, matches, standings
from bot.storage.schema import members, people
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import queue
from engine.chance import Chance
from engine.games import DEFAULT_GAME, GAMES
from engine.pairing import Meetings
from engine.phrases import phrase
from engine.reading import one_of

HANDS = 20
WAIT_SECONDS = 600
GATHER_SECONDS = 15  # So that two friends who press together are not simply seated together.

DUE = select(queue.c.guild_id).where(queue.c.due_at <= bindparam("now")).distinct()
FINISHED_MATCHES = contests.FINISHED.where(contest_rows.c.night_id.is_(None))


class Ticket(NamedTuple):
    guild_id: int
    game: str
    expires_at: float
    others: dict[str, int]
    """How many others are waiting, by game."""


def enter(tx: Tx, caller: Caller, channel_id: int, game: str | None) -> Ticket:
    """Joins the queue for a game: by default, the one that most people are waiting for."""
    return _enter(tx, caller, _admitted(tx, caller), channel_id, game)


def answer_call(tx: Tx, caller: Caller, guild_id: int) -> Ticket:
    """Joins from a call, which may be in a DM."""
    member = _admitted(tx, caller, guild_id)
    there = select(queue.c.channel_id).filter_by(guild_id=guild_id).order_by(queue.c.expires_at)
    channel_id = tx.run(there).scalar()
    if channel_id is None:
        raise Refusal(
            phrase("Nobody is waiting any longer. To wait yourself, use `/season queue`.")
        )
    return _enter(tx, caller, member, channel_id, None)


def ask_to_be_called(tx: Tx, caller: Caller, channel_id: int, guild_id: int) -> dict[str, int]:
    """Returns how many others are waiting now, by game."""
    member = _admitted(tx, caller, guild_id)
    own = tx.run(select(queue.c.channel_id).filter_by(member_id=member.id)).scalar()
    if own is None and caller.guild_id is None:
        raise Refusal(phrase("Ask for that in the server, with `/season queue call_me:True`."))
    queue_calls.ask(tx, member, own or channel_id)
    return waiting(tx, guild_id, member.id)


def waiting(tx: Tx, guild_id: int, but_member: int) -> dict[str, int]:
    """How many are waiting, by game, the most first. No names, so that nobody picks a rival."""
    query = select(queue.c.game, func.count()).filter_by(guild_id=guild_id).group_by(queue.c.game)
    query = query.where(queue.c.member_id != but_member).order_by(func.count().desc())
    return {row[0]: row[1] for row in tx.run(query)}


def _admitted(tx: Tx, caller: Caller, guild_id: int | None = None) -> Member:
    member = member_of(tx, caller, guild_id)
    standing.admit(tx, caller, member)
    season = calendar.latest(tx, member.guild_id)
    if season and season.is_league and season.closed_at is None:
        raise Refusal(
            phrase(
                "Season {number} is a league, with no queue. Enter with `/showdown`.",
                number=season.number,
            )
        )
    if season is None or not matches.is_running(tx, member.guild_id):
        raise Refusal(
            phrase("No season is running here. A moderator can begin one with `/season start`.")
        )
    if tx.run(standings.struck(season.id).filter_by(member_id=member.id)).first():
        raise Refusal(
            phrase(
                "A moderator has disqualified you from {season}. Ask them about it.",
                season=season.name,
            )
        )
    return member


def _enter(tx: Tx, caller: Caller, member: Member, channel_id: int, game: str | None) -> Ticket:
    if tables.is_in_a_contest(tx, caller.user):
        raise Refusal(phrase("Finish the match that you are in first."))
    busiest = select(queue.c.game).filter_by(guild_id=member.guild_id).group_by(queue.c.game)
    key = one_of(
        phrase("game"),
        game or tx.run(busiest.order_by(func.count().desc())).scalar() or DEFAULT_GAME,
        GAMES,
    )
    contests.check_rankable(GAMES[key]())
    entry = {
        "guild_id": member.guild_id,
        "channel_id": channel_id,
        "game": key,
        "request_id": caller.request_id,
        "expires_at": tx.now + WAIT_SECONDS,
        "due_at": tx.now + GATHER_SECONDS,
    }
    tx.put(queue, entry, member_id=member.id)
    others = waiting(tx, member.guild_id, member.id)
    return Ticket(member.guild_id, key, tx.now + WAIT_SECONDS, others)


def leave(tx: Tx, caller: Caller, guild_id: int) -> None:
    if not tx.run(delete(queue).filter_by(member_id=member_of(tx, caller, guild_id).id)).rowcount:
        raise Refusal(phrase("You are no longer in the queue."))


@lengthy
def make_matches(tx: Tx, guild_id: int) -> None:
    here = queue.c.guild_id == guild_id
    tx.run(update(queue).where(here, queue.c.due_at <= tx.now).values(due_at=queue.c.expires_at))
    query = select(queue, people.c.user).select_from(queue.join(members).join(people)).where(here)
    running, queued = matches.is_running(tx, guild_id), {}
    for row in tx.run(query.order_by(queue.c.expires_at).with_for_update(of=queue)).all():
        if (
            running
            and row.expires_at > tx.now
            and row.game in GAMES
            and row.user
            and not tables.is_in_a_contest(tx, row.user)
        ):
            queued[row.member_id] = row
        else:
            tx.run(delete(queue).filter_by(member_id=row.member_id))
            outbox.post(tx, Topic.QUEUE_EXPIRED, guild_id, guild_id, row.channel_id, row.member_id)
    met = matches.times_met(tx, guild_id, list(queued)) if queued else {}
    chance = Chance(" ".join(row.request_id for row in queued.values()).encode())
    for key in {row.game for row in queued.values()}:
        game = GAMES[key]()
        pool = [member_id for member_id, row in queued.items() if row.game == key]
        for group in _groups(pool, game.seat_range[0], met, chance):
            tx.run(delete(queue).where(queue.c.member_id.in_(group)))
            venue = Venue(guild_id, queued[group[0]].channel_id, ranked=True)
            contests.begin(tx, venue, Terms(game, hands=HANDS), [group])
    if waiting(tx, guild_id, but_member=0):
        queue_calls.call_some(tx, guild_id)


@lengthy
def score_match(tx: Tx, contest_id: int) -> None:
    if venue := contests.score(tx, contest_id):
        outbox.post(tx, Topic.MATCH, contest_id, venue.guild_id, venue.channel_id)


def _groups(waiting: Sequence[int], size: int, met: Meetings, chance: Chance) -> list[list[int]]:
    """Makes tables. Each has whoever has waited longest, with those whom they have met least."""

    def familiarity(group: Sequence[int], member_id: int) -> tuple[int, int]:
        meetings = sum(met.get(frozenset((member_id, other)), 0) for other in group)
        return meetings, chance.draw(str(member_id))

    pool, groups = list(waiting), []
    while len(pool) >= size:
        group = [pool.pop(0)]
        while len(group) < size:
            group.append(min(pool, key=partial(familiarity, group)))
            pool.remove(group[-1])
        groups.append(group)
    return groups
