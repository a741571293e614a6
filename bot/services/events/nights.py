"""A game night as stored, and how it moves from sign-up through its rounds to the podium."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import chain, cycle, islice
from typing import Any

from sqlalchemy import Row, bindparam, func, insert, select, update

from bot.services.core import outbox, zones
from bot.services.core.outbox import Topic
from bot.services.core.rows import from_row
from bot.services.core.shards import Shards
from bot.services.core.transaction import Refusal, Tx, lengthy
from bot.services.events import brackets, contests, finals, programmes, round_notes, tallies
from bot.services.events.contests import Venue
from bot.services.people import moderator_log
from bot.services.play import tables
from bot.services.play.terms import Terms
from bot.services.seasons import calendar
from bot.storage import schema
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import night_players, night_rounds, nights
from engine import pairing
from engine.chance import Chance
from engine.game import AnyGame
from engine.outside import is_installed, stored_game
from engine.phrases import phrase

TIMER = 30
REMINDER_SECONDS = 600
CHECK_IN_SECONDS = 90
READING_SECONDS = 8  # For the rules, once everyone has checked in.
REFRESH_SECONDS = 10
TABLES_A_SECOND = 4  # A larger night is refreshed less often, since each refresh edits them all.
MATCH_WATCH_SECONDS, LEAGUE_WATCH_SECONDS = 5, 60
LONGEST_PAUSE = 6 * 3_600
LATEST_START = 30 * 60
MOST_THREADS = 10
MOST_IN_THE_CHANNEL = 2  # More tables than this would bury each other.

DUE = select(nights.c.id, nights.c.guild_id).where(nights.c.due_at <= bindparam("now"))
FINISHED_ROUNDS = contests.FINISHED.where(contest_rows.c.night_id.is_not(None))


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
    """In each round, if `seconds_left` is None."""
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
    is_knockout: bool = False
    bracket_rounds: int | None = None
    finalists: int | None = None
    league_id: int | None = None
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

    @property
    def is_at_its_final(self) -> bool:
        return 1 < self.round == len(self.programme)

    @property
    def is_in_last_round(self) -> bool:
        return self.phase == Stage.PLAYING and self.round == len(self.programme)


def create(tx: Tx, programme: Sequence[str], **columns: Any) -> int:
    """Stores a night that is yet to be scheduled."""
    add = insert(nights).values(phase=Stage.SIGN_UP, paused=False, stalled=False, round=0)
    add = add.values(seconds_left=columns["seconds"], plans_next=bool(columns["repeat_days"]))
    night_id: int = tx.run(add.values(columns).returning(nights.c.id)).scalar_one()
    rounds = [{"number": number, "game": game} for number, game in enumerate(programme, 1)]
    tx.run(insert(night_rounds).values(night_id=night_id), rounds)
    return night_id


def schedule(tx: Tx, night: Night) -> None:
    """Sets a night's next deadline before its start, and sends what is due by now."""
    soon = night.is_soon(tx.now)
    night.due_at = night.starts_at - (0 if soon else REMINDER_SECONDS)
    league = calendar.load(tx, night.league_id) if night.league_id else None
    if league and (soon or league.closed_at):
        _invite_finalists(tx, night, league.id)
    elif league:
        night.due_at = min(night.due_at, max(league.ends_at, tx.now) + LEAGUE_WATCH_SECONDS)
    if (night.role_id or night.notifies) and soon:
        outbox.retire(tx, Topic.NIGHT_SOON, night.id)
        outbox.post(tx, Topic.NIGHT_SOON, night.id, night.guild_id, night.channel_id)
    if night.has_event:
        outbox.post(tx, Topic.NIGHT_EVENT, night.id, night.guild_id, night.channel_id)


def _invite_finalists(tx: Tx, night: Night, league_id: int) -> None:
    for each in finals.finalists(tx, league_id, night.finalists or 0):
        state = {"position": each.place, "present": True, "ready": False, "is_invited": True}
        if tx.add_if_new(night_players, night_id=night.id, member_id=each.member_id, **state):
            _call(tx, night, Topic.FINALIST, each.member_id, is_invited=True)


def bracket_of(tx: Tx, night: Night) -> brackets.Bracket | None:
    return brackets.load(tx, night.id, night.bracket_rounds) if night.bracket_rounds else None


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
    """All who ever joined, in that order."""
    query = select(
        night_players, schema.members.c.name, schema.members.c.username, schema.people.c.user
    )
    query = query.select_from(night_players.join(schema.members).join(schema.people))
    return list(
        tx.run(query.where(night_players.c.night_id == night_id).order_by(night_players.c.position))
    )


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


@lengthy
def advance(tx: Tx, night_id: int) -> None:
    with locked(tx, night_id) as night:
        if night.due_at is None or night.due_at > tx.now:
            return
        if night.paused:
            finish(tx, night, Stage.OVER)
        elif night.phase == Stage.SIGN_UP and tx.now < night.starts_at:
            schedule(tx, night)
            if night.is_soon(tx.now):
                tell_players(tx, night, Topic.REMINDER)
        elif night.phase == Stage.SIGN_UP and tx.now > night.starts_at + LATEST_START:
            _miss(tx, night)
        elif night.phase == Stage.SIGN_UP:
            next_round(tx, night)
        elif night.phase == Stage.CHECK_IN:
            _seat(tx, night)
        else:
            _refresh(tx, night)


def _miss(tx: Tx, night: Night) -> None:
    """For a night that the bot was away for. A final is put off by weeks, and any other skipped."""
    if night.league_id:
        local = datetime.fromtimestamp(night.starts_at, zones.load(night.zone or "UTC"))
        while local.timestamp() <= tx.now + REMINDER_SECONDS:
            local += timedelta(weeks=1)
        night.starts_at, night.phase, night.round = local.timestamp(), Stage.SIGN_UP, 0
        tx.run(update(night_players).filter_by(night_id=night.id).values(ready=False))
        tell_players(tx, night, Topic.NIGHT_MOVED)
        schedule(tx, night)
        return
    finish(tx, night, Stage.CANCELLED)
    skipped = phrase("skipped game night {number}, since I was away at its start", number=night.id)
    entry_id = moderator_log.record_repair(tx, night.guild_id, skipped)
    outbox.post(tx, Topic.NOTICE, entry_id, night.guild_id, night.channel_id)


def pause(tx: Tx, night: Night) -> None:
    """Its tables stop after the hand in play."""
    night.paused, night.stalled, night.due_at = True, False, tx.now + LONGEST_PAUSE
    if contest_id := contest_in_play(tx, night):
        contests.suspend(tx, contest_id, True)


@lengthy
def score_round(tx: Tx, contest_id: int) -> None:
    night_id = contests.night_of(tx, contest_id)
    if night_id is None:
        return
    with locked(tx, night_id) as night:  # Before the contest, as in everything else a night does.
        if contests.score(tx, contest_id):
            keep_checked_in(tx, night, contest_id)
            is_settled = _settle_knockout(tx, night, contest_id)
            round_notes.note(tx, contest_id, is_last=True)
            if not is_settled:
                night.phase = Stage.CHECK_IN
                night.due_at = tx.now + (LONGEST_PAUSE if night.paused else READING_SECONDS)
                return
            if night.round < len(night.programme):
                outbox.post(tx, Topic.ROUND, contest_id, night.guild_id, night.channel_id)
            next_round(tx, night)


def _settle_knockout(tx: Tx, night: Night, contest_id: int) -> bool:
    """Sends a knockout's winners through. Returns False if a tie-break is to be played."""
    if (bracket := bracket_of(tx, night)) is None:
        return True
    nets, ties = contests.results(tx, contest_id), contests_in_round(tx, night) - 1
    is_settled = brackets.settle(tx, night.id, bracket, night.round, nets, ties)
    _sign_off_the_beaten(tx, night)
    return is_settled


def _sign_off_the_beaten(tx: Tx, night: Night) -> None:
    bracket = bracket_of(tx, night)
    beaten = night_players.c.member_id.not_in(bracket.still_in if bracket else ())
    theirs = update(night_players).filter_by(night_id=night.id).where(beaten)
    tx.run(theirs.values(present=False, ready=False))


def contests_in_round(tx: Tx, night: Night) -> int:
    """More than one only where a knockout has had a tie-break."""
    query = select(func.count()).select_from(contest_rows)
    return int(tx.run(query.filter_by(night_id=night.id, round=night.round)).scalar_one())


def next_round(tx: Tx, night: Night) -> None:
    if night.league_id and not night.round:
        _invite_finalists(tx, night, night.league_id)
    if night.round == len(night.programme):
        finish(tx, night, Stage.OVER)
        return
    if night.seconds_left is not None and night.round:
        share, took = _share(tx, night), tx.now - (night.round_began_at or tx.now)
        # Bounded, so that a pause or a skip changes the later rounds only a little.
        night.seconds_left -= min(max(took + programmes.BREAK_SECONDS, share / 2), 1.5 * share)
    night.round, night.stalled, night.round_began_at = night.round + 1, False, None
    night.phase = Stage.CHECK_IN
    if night.paused:
        night.due_at = tx.now + LONGEST_PAUSE
    else:
        open_check_in(tx, night)


def open_check_in(tx: Tx, night: Night) -> None:
    """Calls those who have not checked in, unless a round has been played and can be followed."""
    night.due_at = tx.now + CHECK_IN_SECONDS
    for player in _awaited(tx, night):
        _call(tx, night, Topic.CHECK_IN, player.member_id, player.is_invited)
    hurry_if_all_ready(tx, night)


def hurry_if_all_ready(tx: Tx, night: Night) -> None:
    is_open = night.phase == Stage.CHECK_IN and not night.paused
    if is_open and night.due_at and len(checked_in(tx, night)) > 1 and not _awaited(tx, night):
        reading = READING_SECONDS if night.round == 1 else programmes.BREAK_SECONDS
        night.due_at = min(night.due_at, tx.now + reading)


def _awaited(tx: Tx, night: Night) -> list[Row[*tuple[Any, ...]]]:
    """Once play has begun, the night waits for nobody while it has two players."""
    if _has_begun(tx, night) and len(checked_in(tx, night)) > 1:
        return []
    return [each for each in players(tx, night.id) if each.present and not each.ready]


def keep_checked_in(tx: Tx, night: Night, contest_id: int) -> None:
    """Whoever stayed to the end is in the next round. The others must say that they are back."""
    seated = contests.seatings(tx, contest_id).values()
    stayed = [each for table in seated for each in table if table[each]]
    theirs = update(night_players).filter_by(night_id=night.id, present=True)
    tx.run(theirs.where(night_players.c.member_id.in_(stayed)).values(ready=True))


def _refresh(tx: Tx, night: Night) -> None:
    contest_id = contest_in_play(tx, night)
    tables_in_all = len(contests.seatings(tx, contest_id)) if contest_id else 0
    if contest_id and tables_in_all > 1:
        round_notes.note(tx, contest_id)
    night.due_at = tx.now + max(REFRESH_SECONDS, tables_in_all / TABLES_A_SECOND)


def _share(tx: Tx, night: Night) -> float:
    """The seconds that the current round should take."""
    present = sum(each.present for each in players(tx, night.id))
    return programmes.share_of(night.games[night.round - 1 :], night.seconds_left or 0, present)


def finish(tx: Tx, night: Night, phase: Stage) -> None:
    if contest_id := contest_in_play(tx, night):
        contests.call_off(tx, contest_id)
    night.phase, night.paused, night.due_at = phase, False, None
    outbox.reconsider_calls(tx, night.id)
    outbox.correct(tx, Topic.NIGHT_EVENT, night.id)
    if phase == Stage.OVER:
        outbox.post(tx, Topic.PODIUM, night.id, night.guild_id, night.channel_id)


def cancel(tx: Tx, night: Night, by_member: int) -> None:
    finish(tx, night, Stage.CANCELLED)
    night.plans_next = False
    tell_players(tx, night, Topic.NIGHT_CANCELLED, by_member)


def tell_players(tx: Tx, night: Night, kind: Topic, but_member: int | None = None) -> None:
    for player in players(tx, night.id):
        if player.present and player.member_id != but_member:
            _call(tx, night, kind, player.member_id, player.is_invited)


def extend_check_ins(tx: Tx, cut_off: Shards, silence: float) -> None:
    """Gives each open check-in its full time again, after an outage on those shards.

    A night that had yet to deal a hand is missed instead, if the outage was long.
    """
    until = tx.now + CHECK_IN_SECONDS
    closing = (nights.c.phase == Stage.CHECK_IN) & (nights.c.due_at < until) & ~nights.c.paused
    for row in tx.run(select(nights).where(closing)).all():
        if cut_off.include(row.guild_id):
            tx.run(update(nights).where(closing, nights.c.id == row.id).values(due_at=until))
            with locked(tx, row.id) as night:
                if silence > LATEST_START and not _has_begun(tx, night):
                    _miss(tx, night)
                hurry_if_all_ready(tx, night)


def _has_begun(tx: Tx, night: Night) -> bool:
    return tx.run(select(contest_rows.c.id).filter_by(night_id=night.id)).first() is not None


def entrants(tx: Tx, night: Night) -> list[int]:
    """Who can be seated now. Nobody is pulled out of another contest, which they would forfeit."""
    ready = checked_in(tx, night)
    return [each.member_id for each in ready if not tables.is_in_a_contest(tx, each.user)]


def checked_in(tx: Tx, night: Night) -> list[Row[*tuple[Any, ...]]]:
    return [each for each in players(tx, night.id) if each.present and each.ready and each.user]


def _seat(tx: Tx, night: Night) -> None:
    field = entrants(tx, night)
    if not (night.is_knockout or is_installed(night.games[night.round - 1])):
        next_round(tx, night)
        return
    if night.league_id and not night.bracket_rounds:
        qualified = finals.finalists(tx, night.league_id, night.finalists or 0)
        field = [each.member_id for each in qualified if each.member_id in field]
    night.stalled = len(field) < 2 and not night.bracket_rounds
    if night.stalled:
        # With two checked in, it is only a matter of a match ending, so it looks again soon.
        night.paused = len(checked_in(tx, night)) < 2
        night.due_at = tx.now + (LONGEST_PAUSE if night.paused else MATCH_WATCH_SECONDS)
        return
    pairs = _pair_off(tx, night, field) if night.is_knockout else None
    game = night.games[night.round - 1]
    if not is_installed(game):  # A bracket cannot do without a round.
        finish(tx, night, Stage.OVER)
    elif pairs == []:
        next_round(tx, night)
    else:
        _begin_round(tx, night, game, field, pairs)


def _pair_off(tx: Tx, night: Night, field: list[int]) -> list[list[int]]:
    """A knockout's matches in this round. A final is seeded by place, and any other by lot."""
    if not night.bracket_rounds:
        lot = Chance(f"{night.id}:{tx.now}".encode())
        ranked = field if night.league_id else sorted(field, key=lambda each: lot.draw(str(each)))
        night.bracket_rounds = brackets.draw(tx, night.id, ranked)
    bracket = brackets.load(tx, night.id, night.bracket_rounds)
    pairs = brackets.walk_over(tx, night.id, bracket, night.round, field)
    _sign_off_the_beaten(tx, night)
    return pairs


def _begin_round(
    tx: Tx, night: Night, game: AnyGame, field: list[int], pairs: list[list[int]] | None
) -> None:
    earlier = tx.run(
        select(contest_rows.c.id, contest_rows.c.game).filter_by(night_id=night.id)
    ).all()
    warm_up = 0 if any(key == game.key for _, key in earlier) else game.round_hands
    hands = night.hands
    if night.seconds_left is not None:
        hands = programmes.hands_for(game, _share(tx, night), warm_up)
    if pairs and contests_in_round(tx, night):
        hands = brackets.TIE_BREAK_HANDS
    groups = pairs or _groups(tx, night, game, field, earlier)
    has_threads = night.threads is not None and len(groups) <= MOST_THREADS
    in_channel = night.in_room and len(groups) <= MOST_IN_THE_CHANNEL
    in_channel |= night.round == night.bracket_rounds
    contest_id = contests.begin(
        tx,
        Venue(night.guild_id, night.channel_id, night.ranked, night.id, night.round),
        Terms(game, None, programmes.in_whole_rounds(game, hands), TIMER, in_room=night.in_room),
        groups,
        warm_up=warm_up,
        least_people=2 if pairs else 1,
        is_public=in_channel,
    )
    seated = update(night_players).filter_by(night_id=night.id)
    tx.run(seated.where(night_players.c.member_id.in_([*chain(*groups)])).values(ready=False))
    outbox.reconsider_calls(tx, night.id)
    night.phase, night.due_at = Stage.PLAYING, tx.now + REFRESH_SECONDS
    night.round_began_at = tx.now
    if has_threads and not in_channel:
        outbox.post(tx, Topic.THREADS, contest_id, night.guild_id, night.channel_id)


def _groups(
    tx: Tx, night: Night, game: AnyGame, field: list[int], earlier: Sequence[Row[int, str]]
) -> list[list[int]]:
    if night.is_at_its_final and game.seat_range[-1] > 2:
        places = tallies.tally(tallies.rounds_of(tx, night.id), field)
        return pairing.by_rank(game, sorted(field, key=places.__getitem__))
    met = Counter(
        frozenset(table if len(table) == 2 else [*table, pairing.BYE])
        for contest_id, key in earlier
        if stored_game(key).seat_range[-1] == 2
        for table in contests.seatings(tx, contest_id).values()
    )
    return pairing.assign(game, field, met, Chance(f"{night.id}:{tx.now}".encode()))


def _call(tx: Tx, night: Night, kind: Topic, member_id: int, is_invited: bool) -> None:
    """Someone who was invited, and has not joined, has asked for no DM."""
    where = night.guild_id, night.channel_id, member_id
    outbox.post(tx, kind, night.id, *where, in_room=night.in_room or is_invited)


def _night(tx: Tx, row: Row[*tuple[Any, ...]] | None) -> Night:
    if row is None:
        raise Refusal(phrase("That night is gone. Host a new one with `/night start`."))
    rounds = select(night_rounds.c.game).filter_by(night_id=row.id).order_by(night_rounds.c.number)
    return from_row(Night, row, planned=tuple(tx.run(rounds).scalars()))
