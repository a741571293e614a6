"""Takes a night from its sign-up through its rounds. Its format says who plays whom."""

from itertools import chain
from typing import Any

from sqlalchemy import Row, bindparam, select, update

from bot.services.core.shards import Shards
from bot.services.core.transaction import Tx, lengthy
from bot.services.nights import contests, nights, programmes, results, round_notes
from bot.services.nights.contests import Venue
from bot.services.nights.nights import LONGEST_PAUSE, REMINDER_SECONDS, Night, Stage
from bot.services.people import moderator_log
from bot.services.play import tables
from bot.services.play.terms import Terms
from bot.services.posts import outbox
from bot.services.posts.outbox import Topic
from bot.services.seasons import calendar
from bot.storage.schema.contests import contests as contest_rows
from bot.storage.schema.contests import night_players
from bot.storage.schema.contests import nights as night_rows
from engine.chance import Chance
from engine.formats.base import Round, Seating
from engine.outside import is_installed
from engine.phrases import phrase

TIMER = 30
CHECK_IN_SECONDS = 90
READING_SECONDS = 8  # For the rules, once everyone has checked in.
REFRESH_SECONDS = 10
TABLES_A_SECOND = 4  # A larger night is refreshed less often, since each refresh edits them all.
MATCH_WATCH_SECONDS = 5
LATEST_START = 30 * 60
FINAL_PATIENCE = 15 * 60  # How long a final waits for a second player.
MOST_THREADS = 10
MOST_IN_THE_CHANNEL = 2  # More tables than this would bury each other.

DUE = select(night_rows.c.id, night_rows.c.guild_id).where(night_rows.c.due_at <= bindparam("now"))


@lengthy
def advance(tx: Tx, night_id: int) -> None:
    with nights.locked(tx, night_id) as night:
        if night.due_at is None or night.due_at > tx.now:
            return
        if night.paused:
            nights.finish(tx, night, Stage.OVER)
        elif night.phase == Stage.SIGN_UP and tx.now < night.starts_at:
            nights.schedule(tx, night)
            if night.is_soon(tx.now):
                nights.tell_players(tx, night, Topic.REMINDER)
        elif night.phase == Stage.SIGN_UP:
            is_late = tx.now > night.starts_at + LATEST_START
            (_miss if is_late or awaits_its_season(tx, night) else next_round)(tx, night)
        elif night.phase == Stage.CHECK_IN:
            _seat(tx, night)
        else:
            _refresh(tx, night)


def awaits_its_season(tx: Tx, night: Night) -> bool:
    """Whether it is a final whose finalists are not known yet."""
    if not (night.finalists and night.season_id):
        return False
    return calendar.load(tx, night.season_id).closed_at is None


def _miss(tx: Tx, night: Night) -> None:
    """For a night that cannot start on time. A final is put off, and any other skipped."""
    if night.finalists:
        nights.put_off(tx, night, tx.now + REMINDER_SECONDS)
        return
    nights.finish(tx, night, Stage.CANCELLED)
    skipped = phrase("skipped game night {number}, since I was away at its start", number=night.id)
    entry_id = moderator_log.record_own(tx, night.guild_id, moderator_log.Deed.REPAIR, skipped)
    outbox.post(tx, Topic.NOTICE, entry_id, night.guild_id, night.channel_id)


@lengthy
def score_round(tx: Tx, contest_id: int) -> None:
    night_id = contests.night_of(tx, contest_id) or 0
    with nights.locked(tx, night_id) as night:  # Before the contest, as in all that a night does.
        if not contests.score(tx, contest_id, results.struck(tx, night)):
            return
        keep_checked_in(tx, night, contest_id)
        past = results.past_of(tx, night)
        past = results.add_berths(tx, night, past, night.rules.settle(past, night.round))
        round_notes.note(tx, night, contest_id, is_last=True)
        if not night.rules.is_decided(past, night.round):
            night.phase = Stage.CHECK_IN
            night.due_at = tx.now + (LONGEST_PAUSE if night.paused else READING_SECONDS)
            return
        if night.round < len(night.programme):
            outbox.post(tx, Topic.ROUND, contest_id, night.guild_id, night.channel_id)
        next_round(tx, night)


def next_round(tx: Tx, night: Night) -> None:
    if night.round == len(night.programme):
        nights.finish(tx, night, Stage.OVER)
        return
    if night.seconds_left is not None and night.round:
        share, took = _share(night), tx.now - (night.round_began_at or tx.now)
        # Bounded, so that a pause or a skip changes the later rounds only a little.
        night.seconds_left -= min(max(took + _break(night), share / 2), 1.5 * share)
    night.round, night.stalled, night.round_began_at = night.round + 1, False, None
    night.phase = Stage.CHECK_IN
    nights.fit_games(tx, night, sum(each.present for each in nights.players(tx, night.id)))
    if night.paused:
        night.due_at = tx.now + LONGEST_PAUSE
    else:
        open_check_in(tx, night)


def open_check_in(tx: Tx, night: Night) -> None:
    """Calls those who have not checked in, unless a round has been played and can be followed."""
    night.due_at = tx.now + CHECK_IN_SECONDS
    for player in _awaited(tx, night):
        nights.call(tx, night, Topic.CHECK_IN, player.member_id, player.is_invited)
    hurry_if_all_ready(tx, night)


def hurry_if_all_ready(tx: Tx, night: Night) -> None:
    is_open = night.phase == Stage.CHECK_IN and not night.paused
    if (
        is_open
        and night.due_at
        and len(nights.checked_in(tx, night)) > 1
        and not _awaited(tx, night)
    ):
        reading = READING_SECONDS if night.round == 1 else _break(night)
        night.due_at = min(night.due_at, tx.now + reading)


def _awaited(tx: Tx, night: Night) -> list[Row[*tuple[Any, ...]]]:
    """Once play has begun, the night waits for nobody while it has two players."""
    if nights.has_begun(tx, night) and len(nights.checked_in(tx, night)) > 1:
        return []
    return [each for each in nights.players(tx, night.id) if each.present and not each.ready]


def keep_checked_in(tx: Tx, night: Night, contest_id: int) -> None:
    """Whoever stayed to the end is in the next round. The others must say that they are back."""
    seated = contests.seatings(tx, contest_id).values()
    stayed = [each for table in seated for each in table if table[each]]
    theirs = update(night_players).filter_by(night_id=night.id, present=True)
    tx.run(theirs.where(night_players.c.member_id.in_(stayed)).values(ready=True))


def _refresh(tx: Tx, night: Night) -> None:
    contest_id = nights.contest_in_play(tx, night)
    tables_in_all = len(contests.seatings(tx, contest_id)) if contest_id else 0
    if contest_id and tables_in_all > 1:
        round_notes.note(tx, night, contest_id)
    night.due_at = tx.now + max(REFRESH_SECONDS, tables_in_all / TABLES_A_SECOND)


def _share(night: Night) -> float:
    """The seconds that the current round should take."""
    return programmes.share_of(night.games[night.round - 1 :], night.seconds_left or 0)


def _break(night: Night) -> int:
    return programmes.LONG_BREAK_SECONDS if night.picks_games else programmes.BREAK_SECONDS


def extend_check_ins(tx: Tx, cut_off: Shards, silence: float) -> None:
    """Gives each open check-in its full time again, after an outage on those shards.

    A night that had yet to deal a hand is missed instead, if the outage was long.
    """
    until, each = tx.now + CHECK_IN_SECONDS, night_rows.c
    closing = (each.phase == Stage.CHECK_IN) & (each.due_at < until) & ~each.paused
    for row in tx.run(select(night_rows).where(closing)).all():
        if cut_off.include(row.guild_id):
            tx.run(update(night_rows).where(closing, each.id == row.id).values(due_at=until))
            with nights.locked(tx, row.id) as night:
                if silence > LATEST_START and not nights.has_begun(tx, night):
                    _miss(tx, night)
                hurry_if_all_ready(tx, night)


def _field(tx: Tx, night: Night) -> list[int]:
    """Who can be seated now. Nobody is pulled out of another contest, which they would forfeit.

    A final takes the best placed of those who came, and any who tie with the last of them.
    """
    ready = nights.checked_in(tx, night)
    free = [each for each in ready if not tables.is_in_a_contest(tx, each.user)]
    if night.finalists and not night.bracket_rounds and free:
        last = free[: night.finalists][-1].position
        free = [each for each in free[: 2 * night.finalists] if each.position <= last]
    return [each.member_id for each in free]


def _seat(tx: Tx, night: Night) -> None:
    field = _field(tx, night)
    nights.fit_games(tx, night, len(field))
    game = night.games[night.round - 1]
    if night.rules.is_for_all and not is_installed(game):
        next_round(tx, night)
        return
    night.stalled = len(field) < 2 and not night.bracket_rounds
    if night.stalled:
        # With two checked in, it is only a matter of a match ending, so it looks again soon.
        night.paused = len(nights.checked_in(tx, night)) < 2
        patience = FINAL_PATIENCE if night.finalists else LONGEST_PAUSE
        night.due_at = tx.now + (patience if night.paused else MATCH_WATCH_SECONDS)
        return
    past, chance = results.past_of(tx, night), Chance(f"{night.id}:{tx.now}".encode())
    coming = Round(night.round, night.is_at_its_final, game, field, bool(night.finalists), chance)
    seating = night.rules.seat(past, coming)
    night.bracket_rounds = seating.rounds
    results.add_berths(tx, night, past, seating.berths)
    if not is_installed(night.games[night.round - 1]):  # Its format cannot do without a round.
        nights.finish(tx, night, Stage.OVER)
    elif seating.tables:
        _begin_round(tx, night, seating)
    else:
        next_round(tx, night)


def _begin_round(tx: Tx, night: Night, seating: Seating) -> None:
    game, groups = night.games[night.round - 1], seating.tables
    earlier = select(contest_rows.c.id).filter_by(night_id=night.id, game=game.key)
    warm_up = 0 if tx.run(earlier).first() else game.round_hands
    most = game.night_hands if night.has_arc else programmes.MOST_HANDS
    hands = night.hands or min(programmes.DEFAULT_HANDS, most)
    if night.seconds_left is not None:
        hands = min(programmes.hands_for(game, _share(night), warm_up), most)
    hands = programmes.in_whole_rounds(game, seating.hands or hands)
    has_threads = night.threads is not None and len(groups) <= MOST_THREADS
    in_channel = night.in_room and len(groups) <= MOST_IN_THE_CHANNEL
    in_channel |= night.round == night.bracket_rounds
    contest_id = contests.begin(
        tx,
        Venue(night.guild_id, night.channel_id, night.ranked, night.id, night.round),
        Terms(game, None, hands, TIMER, in_room=night.in_room),
        groups,
        warm_up=warm_up,
        least_people=seating.least_people,
        is_public=in_channel,
    )
    seated = update(night_players).filter_by(night_id=night.id)
    tx.run(seated.where(night_players.c.member_id.in_([*chain(*groups)])).values(ready=False))
    outbox.reconsider_calls(tx, night.id)
    night.phase, night.due_at = Stage.PLAYING, tx.now + REFRESH_SECONDS
    night.round_began_at = tx.now
    if has_threads and not in_channel:
        outbox.post(tx, Topic.THREADS, contest_id, night.guild_id, night.channel_id)
