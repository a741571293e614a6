"""Runs a locked table: deals, moves each hand on as far as it can go, settles and closes."""

from typing import Any

from sqlalchemy import delete, select, update

from bot.services.core.transaction import Tx
from bot.services.people import ledger
from bot.services.play import clock, hands, honours, house_players, lessons, stakes
from bot.services.play.hands import Hand, HandStatus, Played, Player
from bot.services.play.tables import Ending, Phase, Sitter, Status, Table, locked, touch
from bot.storage import schema
from engine.chance import Chance, hand_seed
from engine.game import AnyGame, Result, Step
from engine.moves import written

REBUY_SECONDS = 8  # How long a deal waits for someone who has just run short of chips.
DRUM_ROLL_SECONDS = 1.5
WATCH_SECONDS = 2.5  # For a step that only bots play, if people would otherwise miss something.
IDLE_SECONDS = 600
SUSPENDED_SECONDS = 86_400  # Longer than its night can stay paused.
MISSES_TO_SIT_OUT = 2


def deal(tx: Tx, table: Table) -> None:
    """Starts the next hand, if there is anyone to play it."""
    if _mid_round(table):
        (hand,) = hands.numbered(tx, table.id, table.hand_number + 1)
    elif table.suspended:
        clock.wait(tx, table, Phase.IDLE, SUSPENDED_SECONDS)
        return
    else:
        has_run_short = _sit_out_the_short(tx, table)
        if has_run_short and table.hand_number and table.seated and not table.contest_id:
            clock.wait(tx, table, Phase.PAUSE, REBUY_SECONDS)
            return
        if len(table.seated) < table.least_people:  # No bot sits in on a challenge.
            close(tx, table, Ending.FORFEITED)
            return
        if not table.seated:
            clock.wait(tx, table, Phase.IDLE, idle_seconds(table.terms.timer))
            return
        hand = _stake_round(tx, table)
    table.hand_number = hand.number
    play_on(tx, table, hand, fresh=True)


def end_pause(tx: Tx, table_id: int) -> None:
    """Deals at a table with no timer, where each reveal waits to be read."""
    with locked(tx, table_id) as table:
        if table.phase == Phase.PAUSE:
            deal(tx, table)


def idle_seconds(timer: int | None) -> int:
    """How long a lobby, or a table where nobody plays, stays open."""
    return max(IDLE_SECONDS, timer or 0)


def current_hand(tx: Tx, table: Table) -> Hand:
    (hand,) = hands.numbered(tx, table.id, table.hand_number)
    if hand.rules_version != table.terms.game.rules_version:
        raise RuntimeError(f"Hand {hand.id} was dealt under other rules.")
    return hand


def play_on(tx: Tx, table: Table, hand: Hand, *, fresh: bool = False, late: bool = False) -> None:
    """Answers for bots and the absent, and advances until the hand needs a person or is over.

    `fresh`: the step has no deadline yet. `late`: its deadline has passed.
    """
    game, stored_step = table.terms.game, hand.step
    while isinstance(step := game.next_step(state := hand.state(game)), Step):
        waiting = _answer_for_others(tx, table, hand, state, step, late)
        watched = any(
            each.member_id == seat.member_id for each in table.seated for seat in hand.players
        )
        is_a_show = _is_a_show(game, hand, state, step)
        if waiting or ((step.pace or is_a_show) and table.terms.timer and watched and not late):
            if hand.step != stored_step:
                hands.save_step(tx, hand)
            if fresh and (waiting or step.pace):
                clock.open_step(tx, table, step, hand.follows_a_reveal)
            elif fresh:
                clock.wait(tx, table, Phase.HAND, WATCH_SECONDS)
                table.step_seconds = WATCH_SECONDS  # All that an outage then gives back.
            if not step.pace and (table.ending or all(sitter.is_going for sitter in waiting)):
                clock.last_call(tx, table)
            return
        hand.advance(game, step)
        fresh, late = True, False
    house_players.learn(tx, table, hand, state)
    shown = hand.view(game, state, None)
    if story := game.story(shown, step):
        hands.save_story(tx, hand, story)
    honours.count_promises(tx, table, hand, shown)
    is_watched = bool(table.seated and table.terms.timer)
    _finish_hand(tx, table, hand, step)
    if is_watched and game.odds(shown):
        table.nudge_at = tx.now + DRUM_ROLL_SECONDS
    elif table.phase != Phase.PAUSE:
        return
    elif is_watched and _next_ends_at_its_deal(table, len(hand.players)):
        clock.wait(tx, table, Phase.PAUSE, clock.READING_SECONDS)
    elif is_watched or not table.seated:
        deal(tx, table)


def _next_ends_at_its_deal(table: Table, seats: int) -> bool:
    """If so, its reveal would replace this one at once."""
    game, seed = table.terms.game, _seed(table, table.hand_number + 1)
    return not isinstance(game.next_step(game.deal(seats, Chance(seed))), Step)


def _seed(table: Table, number: int) -> bytes:
    return hand_seed(table.secret, table.public_values.split(), number)


def _is_a_show(game: AnyGame, hand: Hand, state: Any, step: Step) -> bool:
    """Whether a step of bots alone must stay in sight for a moment.

    People who are out of the hand are watching it. Or it ends a hand in which no person was asked
    to move, so that its reveal would replace the last before that could be read.
    """
    if not all(hand.players[seat].bot for seat in step.asks):
        return False
    return bool(step.out) or (
        hand.follows_a_reveal
        and not isinstance(game.next_step(game.advance(state, hand.answers(hand.step, step))), Step)
    )


def reconsider(tx: Tx, table: Table) -> None:
    """After someone comes or goes: does whatever the table no longer needs to wait for."""
    pass_the_host(tx, table)
    if table.phase == Phase.HAND:
        play_on(tx, table, current_hand(tx, table))
    elif table.phase != Phase.CLOSED and not _close_if_over(tx, table):
        waits_for_nothing = table.phase == (Phase.IDLE if table.seated else Phase.PAUSE)
        if waits_for_nothing:
            deal(tx, table)


def pass_the_host(tx: Tx, table: Table) -> None:
    able = [sitter for sitter in table.seated or table.present if not sitter.is_going]
    if able and all(sitter.member_id != table.host_id for sitter in able):
        table.host_id, table.host_seen_at = able[0].member_id, tx.now


def close(tx: Tx, table: Table, ending: Ending) -> None:
    honours.keep_awards(tx, table)
    table.phase, table.ending = Phase.CLOSED, ending
    table.due_at = table.nudge_at = table.timed_from = table.stated_due_at = None
    for sitter in table.sitters:
        sitter.status = Status.LEFT


def refund_and_close(tx: Tx, table_id: int, ending: Ending) -> None:
    """Closes a table and refunds its open hands. It reads no game, so it works on a broken one."""
    tables, sitters = schema.tables, schema.sitters
    touch(tx, table_id)
    book = tx.run(
        update(tables)
        .where(tables.c.id == table_id, tables.c.phase != Phase.CLOSED)
        .values(phase=Phase.CLOSED, ending=ending, due_at=None, nudge_at=None, timed_from=None)
        .returning(tables.c.book)
    ).scalar()
    tx.run(update(sitters).where(sitters.c.table_id == table_id).values(status=Status.LEFT))
    unsettled = select(schema.hands).filter_by(table_id=table_id, status=HandStatus.OPEN)
    for hand in hands.load(tx, unsettled):
        stakes.refund(tx, book, hand)


def set_aside(tx: Tx, table_id: int) -> None:
    """Closes a broken table. If it is closed already, gives up drawing it."""
    tables = schema.tables
    closed = update(tables).filter_by(id=table_id, phase=Phase.CLOSED)
    if tx.run(closed.values(shown_revision=tables.c.revision)).rowcount:
        tx.run(delete(schema.messages).filter_by(table_id=table_id))
    elif tx.run(select(tables.c.id).filter_by(id=table_id)).first():
        refund_and_close(tx, table_id, Ending.FAULT)


def _mid_round(table: Table) -> bool:
    return table.hand_number % table.terms.game.round_hands != 0


def _stake_round(tx: Tx, table: Table) -> Hand:
    """Creates and stakes all the hands of a round, so that nobody leaves after the good seat."""
    terms = table.terms
    players = [Player(sitter.member_id) for sitter in table.seated]
    players += house_players.to_fill(terms, len(players))
    staked = []
    for turn in range(terms.game.round_hands):
        number = table.hand_number + 1 + turn
        seed, rotated = _seed(table, number), players[turn:] + players[:turn]
        for_chips = table.book is not None and number > table.warm_up
        staked.append(hands.create(tx, table.id, number, terms.game, seed, rotated, for_chips))
        stakes.to_escrow(tx, table, staked[-1])
    return staked[0]


def _answer_for_others(
    tx: Tx, table: Table, hand: Hand, state: Any, step: Step, late: bool
) -> list[Sitter]:
    """Moves for bots, the absent and the late. Returns the people who are still to move."""
    answers, waiting = {}, []
    for seat, ask in step.asks.items():
        if seat in hand.moves[hand.step]:
            continue
        sitter = table.sitter(hand.players[seat].member_id)
        if len(ask.moves) == 1:
            answers[seat] = Played(written(ask.moves[0]))
        elif sitter is None:
            answers[seat] = Played(written(house_players.move(tx, table, hand, state, seat, ask)))
        elif sitter.status == Status.SEATED and not late:
            waiting.append(sitter)
        else:
            if (move := ask.default) is None:
                move = house_players.move(tx, table, hand, state, seat, ask)
            answers[seat] = Played(written(move), by_default=not ask.standing)
            if sitter.status == Status.SEATED and not ask.standing and hand.number > table.warm_up:
                sitter.misses += 1
                if sitter.misses >= MISSES_TO_SIT_OUT:
                    sitter.status, sitter.forfeited = Status.AWAY, True
    hands.record(tx, hand, answers)
    return waiting


def _finish_hand(tx: Tx, table: Table, hand: Hand, result: Result) -> None:
    stakes.settle(tx, table, hand, result)
    clock.wait(tx, table, Phase.PAUSE, DRUM_ROLL_SECONDS)
    if not _mid_round(table):
        for sitter in table.sitters:
            if sitter.is_going:
                sitter.forfeited |= sitter.leaving
                sitter.status, sitter.leaving = Status.LEFT, False
        if _close_if_over(tx, table):
            if table.terms.lesson and table.ending == Ending.FINISHED:
                lessons.conclude(tx, table)
            return
    pass_the_host(tx, table)


def _close_if_over(tx: Tx, table: Table) -> bool:
    if _mid_round(table):
        return False
    if table.hand_number >= table.terms.hands:
        close(tx, table, Ending.FINISHED)
    elif len(table.seated) < table.least_people:
        close(tx, table, table.ending or Ending.FORFEITED)
    elif table.ending or not table.present:
        close(tx, table, table.ending or Ending.DESERTED)
    return table.phase == Phase.CLOSED


def _sit_out_the_short(tx: Tx, table: Table) -> bool:
    """Returns whether anyone had too few chips for the stake."""
    seated = len(table.seated)
    if table.book:
        # In the ledger's own order, so that two writers cannot deadlock.
        for sitter in sorted(table.seated, key=lambda each: each.member_id):
            if (
                ledger.locked_balance(tx, table.book, sitter.member_id)
                < table.terms.game.round_stake()
            ):
                sitter.status = Status.SHORT
        pass_the_host(tx, table)
    return len(table.seated) < seated


def holds_stake_of(tx: Tx, table: Table, member_id: int) -> bool:
    """Whether a member is in the hand in play, or in the rest of its round."""
    if table.phase != Phase.HAND and not _mid_round(table):
        return False
    return current_hand(tx, table).seat_of(member_id) is not None
