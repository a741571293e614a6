"""A person's moves: each is checked against its step, stored, and played on from."""

from contextlib import suppress
from typing import NamedTuple

from bot.services.core.transaction import Refusal, Tx
from bot.services.people.members import Caller
from bot.services.play import clock, dealer, hands, tables
from bot.services.play.hands import Hand, Played
from bot.services.play.seating import MOVES_STAND, NOT_SEATED
from bot.services.play.tables import Phase, Sitter, Status, Table
from engine.game import Ask, Move, Step
from engine.moves import written
from engine.phrases import phrase, sentences
from engine.reading import whole_number

HAND_OVER = phrase(
    "That hand is over, so nothing changed. Your newest message has the one in play."
)
LATE_SECONDS = 8  # About as long as a command takes to type on a phone.


class NotSeated(Refusal):
    """A typed move from someone who is at no table."""


class TurnId(NamedTuple):
    """The step that a button or a form was made for."""

    table_id: int
    hand_number: int
    step: int


class Moved(NamedTuple):
    """As a move has left them, and as they are now stored."""

    table: Table
    hand: Hand


def move(tx: Tx, caller: Caller, turn: TurnId, text: str) -> Moved:
    with tables.locked(tx, turn.table_id, caller) as table:
        sitter, hand, seat, ask = _open_ask(tx, caller.user, table, turn)
        named, least = whole_number(text), ask.moves[0]
        if (
            turn.step != hand.step
            and named is not None
            and isinstance(least, int)
            and named < least
        ):
            text = str(least)  # An order that came too late is met as soon as it can be.
        _play(tx, table, sitter, hand, seat, ask.read(text), caller.sent_at)
    return Moved(table, hand)


def move_by_command(tx: Tx, caller: Caller, verb: str, text: str) -> Moved:
    """A move at whichever table the caller sits."""
    table_id = tables.table_of(tx, caller.user)
    if table_id is None:
        raise NotSeated(NOT_SEATED)
    with tables.locked(tx, table_id) as table:
        sitter, hand, seat, ask = _open_ask(tx, caller.user, table, None)
        if verb != ask.verb:
            raise Refusal(
                sentences(phrase("This game takes `/{verb}`.", verb=ask.verb), ask.prompt)
            )
        if caller.sent_at and _is_for_the_last_hand(tx, hand, sitter, caller.sent_at):
            raise Refusal(HAND_OVER)
        _play(tx, table, sitter, hand, seat, ask.read(text), caller.sent_at)
    return Moved(table, hand)


def _is_for_the_last_hand(tx: Tx, hand: Hand, sitter: Sitter, sent_at: float) -> bool:
    """Whether a typed move came before the deal could be seen, or just after its time ran out."""
    if not hand.follows_a_reveal:
        return False
    (last,) = hands.numbered(tx, hand.table_id, hand.number - 1)
    margin = LATE_SECONDS if last.timed_out(sitter.member_id) else clock.LAG_SECONDS
    return sent_at < (last.ended_at or 0) + margin


def ask_for(tx: Tx, caller: Caller, turn: TurnId) -> Ask:
    return _open_ask(tx, caller.user, tables.load(tx, turn.table_id, caller), turn)[-1]


def open_ask_of(tx: Tx, user: str) -> Ask | None:
    """What a person may do now, at whichever table they sit."""
    with suppress(Refusal):
        if table_id := tables.table_of(tx, user):
            return _open_ask(tx, user, tables.load(tx, table_id), None)[-1]
    return None


def _open_ask(
    tx: Tx, user: str, table: Table, turn: TurnId | None
) -> tuple[Sitter, Hand, int, Ask]:
    if turn and (table.phase != Phase.HAND or turn.hand_number != table.hand_number):
        raise Refusal(HAND_OVER)
    if table.phase != Phase.HAND:
        raise Refusal(
            {
                Phase.LOBBY: phrase("Your table has not started yet. The host presses **Start**."),
                Phase.IDLE: phrase("You are sitting out. Press **I'm back** to be dealt in."),
            }.get(table.phase, phrase("That hand is over. Wait a moment for the next one."))
        )
    hand = dealer.current_hand(tx, table)
    sitter = table.sitter_for(user)
    seat = hand.seat_of(sitter.member_id) if sitter else None
    if sitter is None or seat is None:
        raise Refusal(
            phrase("You are not in this hand. Press **My hand** on the table to see why.")
        )
    if sitter.status == Status.LEFT:
        raise Refusal(sentences(phrase("You have left the table."), MOVES_STAND))
    step = table.terms.game.next_step(hand.state(table.terms.game))
    assert isinstance(step, Step)
    ask = step.asks.get(seat)
    if seat in step.out:
        raise Refusal(phrase("You have no more moves in this hand, but you can watch it end."))
    if turn and turn.step != hand.step and not (ask and ask.standing):
        raise Refusal(phrase("That turn is over, so nothing changed. Use your newest buttons."))
    if ask is None:
        raise Refusal(phrase("It is not your turn yet."))
    return sitter, hand, seat, ask


def _play(
    tx: Tx, table: Table, sitter: Sitter, hand: Hand, seat: int, move: Move, sent_at: float | None
) -> None:
    # A lock, a retry or the relay can hold a press up until after the next.
    if sent_at and hand.has_moved_since(seat, sent_at):
        raise Refusal(phrase("That reached me after a later move of yours, which stands."))
    sitter.misses = 0
    hands.record(tx, hand, {seat: Played(written(move), sent_at=sent_at)})
    before = hand.step, table.due_at
    dealer.play_on(tx, table, hand)
    if before == (hand.step, table.due_at) and table.nudge_at:  # No nudge is out, to be removed.
        tx.mark_minor(table.id)
