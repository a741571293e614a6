"""A game night as stored: its players, its deadlines before the start, and its end."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import cycle, islice
from typing import Any

from sqlalchemy import Row, func, insert, select, update

from bot.services.core import zones
from bot.services.core.rows import from_row
from bot.services.core.transaction import Refusal, Tx
from bot.services.nights import contests
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.storage import schema
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import night_players, night_rounds, nights, placings
from engine.formats import FORMATS
from engine.formats.base import Format
from engine.formats.points import LAST_ROUND_WEIGHT
from engine.game import AnyGame
from engine.outside import stored_game
from engine.phrases import phrase
from engine.programme import fitted

REMINDER_SECONDS = 600
LONGEST_PAUSE = 6 * 3_600


class Stage(StrEnum):
    SIGN_UP = "sign-up"
    CHECK_IN = "check-in"  # Before each round. After the first, it is only a short break.
    PLAYING = "playing"
    OVER = "over"
    CANCELLED = "cancelled"


@dataclass
class Night:
    id: int
    guild_id: int
    channel_id: int
    host_id: int
    ranked: bool
    planned: tuple[str, ...]
    """Games or presets, in the order of play."""
    hands: int
    """In each round, if `seconds_left` is None. 0 leaves it to each game."""
    seconds_left: float | None
    round_began_at: float | None
    in_room: bool
    threads: str | None
    """The ids of its threads so far, or None where it may make none."""
    phase: Stage
    paused: bool
    stalled: bool
    """It lacks two free players. If it is paused too, it lacks two who have checked in."""
    round: int
    starts_at: float
    due_at: float | None
    format: str = "points"
    bracket_rounds: int | None = None
    finalists: int | None = None
    """Set for a season's final."""
    season_id: int | None = None
    ended_at: float | None = None
    is_uncounted: bool = False
    corrected_at: float | None = None
    role_id: int | None = None
    notifies: bool = False
    offers_role: bool = False
    has_event: bool = False
    repeat_days: int | None = None
    wall_time: str | None = None
    zone: str | None = None
    seconds: float | None = None
    empty_nights: int | None = None
    plans_next: bool = False
    has_arc: bool = False
    picks_games: bool = False

    @property
    def rules(self) -> Format:
        return FORMATS[self.format]

    @property
    def is_official(self) -> bool:
        """Whether a season rests on it, so that only moderators run it."""
        return self.ranked or self.finalists is not None

    @property
    def programme(self) -> tuple[str, ...]:
        """Each round's game. However many rounds a bracket has, its final is the last named."""
        backwards = islice(cycle(self.planned[::-1]), self.bracket_rounds or len(self.planned))
        return tuple(backwards)[::-1]

    @property
    def games(self) -> list[AnyGame]:
        return [stored_game(name) for name in self.programme]

    @property
    def is_over(self) -> bool:
        return self.phase in (Stage.OVER, Stage.CANCELLED)

    def is_soon(self, now: float) -> bool:
        """Whether its reminder is due, or past."""
        return now + 1 >= self.starts_at - REMINDER_SECONDS

    def weight_of(self, number: int) -> int:
        """How many times a round's points count."""
        return LAST_ROUND_WEIGHT if self.has_arc and 1 < number == len(self.planned) else 1

    @property
    def is_at_its_final(self) -> bool:
        return 1 < self.round == len(self.programme)

    @property
    def is_in_last_round(self) -> bool:
        return self.phase == Stage.PLAYING and self.round == len(self.programme)


def create(tx: Tx, programme: Sequence[str], **columns: Any) -> int:
    """Stores a night that is yet to be scheduled."""
    add = insert(nights).values(phase=Stage.SIGN_UP, paused=False, stalled=False, round=0)
    add = add.values(seconds_left=columns["seconds"], plans_next=bool(columns.get("repeat_days")))
    night_id: int = tx.run(add.values(columns).returning(nights.c.id)).scalar_one()
    rounds = [{"number": number, "game": game} for number, game in enumerate(programme, 1)]
    tx.run(insert(night_rounds).values(night_id=night_id), rounds)
    return night_id


def fit_games(tx: Tx, night: Night, players: int) -> None:
    """Has this round and the later ones seat that many, unless the host named the games."""
    if night.picks_games:
        before, night.planned = night.planned, (*fitted(night.planned, night.round - 1, players),)
        for number, (old, new) in enumerate(zip(before, night.planned, strict=True), 1):
            if new != old:
                this = update(night_rounds).filter_by(night_id=night.id, number=number)
                tx.run(this.values(game=new))


def schedule(tx: Tx, night: Night) -> None:
    """Sets a night's next deadline before its start, and sends what is due by now."""
    soon = night.is_soon(tx.now)
    night.due_at = night.starts_at - (0 if soon else REMINDER_SECONDS)
    if (night.role_id or night.notifies) and soon:
        outbox.retire(tx, Topic.NIGHT_SOON, night.id)
        outbox.post(tx, Topic.NIGHT_SOON, night.id, night.guild_id, night.channel_id)
    if night.has_event:
        outbox.post(tx, Topic.NIGHT_EVENT, night.id, night.guild_id, night.channel_id)


def reschedule(tx: Tx, night: Night, starts_at: float, by_member: int | None = None) -> None:
    """Moves a night that has not been played, and tells those who signed up."""
    night.starts_at, night.phase, night.round = starts_at, Stage.SIGN_UP, 0
    if not night.is_soon(tx.now):
        tx.run(update(night_players).filter_by(night_id=night.id).values(ready=False))
    outbox.reconsider_calls(tx, night.id)
    schedule(tx, night)
    tell_players(tx, night, Topic.NIGHT_MOVED, by_member)


def put_off(tx: Tx, night: Night, earliest: float) -> None:
    reschedule(tx, night, weeks_on(night, earliest).timestamp())


def weeks_on(night: Night, earliest: float) -> datetime:
    """Its start, moved on by whole weeks to the same hour on the clock."""
    local = datetime.fromtimestamp(night.starts_at, zones.load(night.zone or "UTC"))
    while local.timestamp() < earliest:
        local += timedelta(weeks=1)
    return local


def load(tx: Tx, night_id: int) -> Night:
    return _night(tx, tx.run(select(nights).filter_by(id=night_id)).first())


@contextmanager
def locked(tx: Tx, night_id: int) -> Iterator[Night]:
    """Yields the night, saves it, and has its scoreboard redrawn."""
    this = update(nights).filter_by(id=night_id)
    night = _night(tx, tx.run(this.values(round=nights.c.round).returning(nights)).first())
    yield night
    tx.run(this.values({column.name: getattr(night, column.name) for column in nights.c}))
    outbox.post(tx, Topic.SCOREBOARD, night.id, night.guild_id, night.channel_id)


def players(tx: Tx, night_id: int) -> list[Row[*tuple[Any, ...]]]:
    """All who ever joined: in that order, or for a final by their place in the season."""
    query = select(
        night_players, schema.members.c.name, schema.members.c.username, schema.people.c.user
    )
    query = query.select_from(night_players.join(schema.members).join(schema.people))
    order = night_players.c.position, night_players.c.member_id
    return list(tx.run(query.where(night_players.c.night_id == night_id).order_by(*order)))


def sign_off(tx: Tx, night: Night, member_id: int) -> bool:
    """Takes a member off the night. Returns False if they were not signed up."""
    this = update(night_players).filter_by(night_id=night.id, member_id=member_id, present=True)
    return bool(tx.run(this.values(present=False, ready=False)).rowcount)


def replace_host(tx: Tx, night: Night) -> None:
    """Makes the earliest player who is still there the host, if there is one."""
    staying = (each.member_id for each in players(tx, night.id) if each.present)
    night.host_id = next(staying, night.host_id)


def contest_in_play(tx: Tx, night: Night) -> int | None:
    found: int | None = tx.run(
        select(contest_rows.c.id).filter_by(night_id=night.id, status=contests.ContestStatus.OPEN)
    ).scalar()
    return found


def checked_in(tx: Tx, night: Night) -> list[Row[*tuple[Any, ...]]]:
    return [each for each in players(tx, night.id) if each.present and each.ready and each.user]


def has_begun(tx: Tx, night: Night) -> bool:
    return tx.run(select(contest_rows.c.id).filter_by(night_id=night.id)).first() is not None


def pause(tx: Tx, night: Night) -> None:
    """Its tables stop after the hand in play."""
    night.paused, night.stalled, night.due_at = True, False, tx.now + LONGEST_PAUSE
    if contest_id := contest_in_play(tx, night):
        contests.suspend(tx, contest_id, True)


def finish(tx: Tx, night: Night, phase: Stage) -> None:
    if contest_id := contest_in_play(tx, night):
        contests.call_off(tx, contest_id)
    night.phase, night.paused, night.due_at = phase, False, None
    night.ended_at, night.is_uncounted = tx.now, True
    outbox.reconsider_calls(tx, night.id)
    outbox.correct(tx, Topic.NIGHT_EVENT, night.id)
    if phase == Stage.OVER:
        outbox.post(tx, Topic.PODIUM, night.id, night.guild_id, night.channel_id)
        _tell_the_result(tx, night)


def _tell_the_result(tx: Tx, night: Night) -> None:
    """To those who played by DM, and have no table of the last round to learn it from."""
    last = select(placings.c.member_id, func.max(contest_rows.c.round)).join(contest_rows)
    last = last.where(contest_rows.c.night_id == night.id).group_by(placings.c.member_id)
    for member_id, number in () if night.in_room else tx.run(last).all():
        if night.bracket_rounds or number < len(night.planned):
            call(tx, night, Topic.NIGHT_RESULT, member_id, is_invited=False)


def cancel(tx: Tx, night: Night, by_member: int) -> None:
    finish(tx, night, Stage.CANCELLED)
    night.plans_next = False
    tell_players(tx, night, Topic.NIGHT_CANCELLED, by_member)


def tell_players(tx: Tx, night: Night, kind: Topic, but_member: int | None = None) -> None:
    for player in players(tx, night.id):
        if player.present and player.member_id != but_member:
            call(tx, night, kind, player.member_id, player.is_invited)


def call(tx: Tx, night: Night, kind: Topic, member_id: int, is_invited: bool) -> None:
    """Someone who was invited, and has not joined, has asked for no DM."""
    where = night.guild_id, night.channel_id, member_id
    outbox.post(tx, kind, night.id, *where, in_room=night.in_room or is_invited)


def _night(tx: Tx, row: Row[*tuple[Any, ...]] | None) -> Night:
    if row is None:
        raise Refusal(phrase("That night is gone. Host a new one with `/night start`."))
    rounds = select(night_rounds.c.game).filter_by(night_id=row.id).order_by(night_rounds.c.number)
    return from_row(Night, row, planned=tuple(tx.run(rounds).scalars()))
