"""Which messages a table should have now. Delivery makes Discord match."""

from collections.abc import Collection
from typing import NamedTuple

from bot.screens.core.language import speaking
from bot.screens.core.screen import Screen
from bot.screens.play.seat import (
    bluff_button,
    call_screen,
    elsewhere_screen,
    is_beside_the_table,
    nudge_screen,
    seat_screen,
)
from bot.screens.play.table import table_screen
from bot.services.play import clock
from bot.services.play.tables import Phase, Status
from bot.services.views.messages import UNCONFIRMED, Kind, Place
from bot.services.views.snapshots import SeatView, Snapshot


class Wanted(NamedTuple):
    screen: Screen | None
    """None: the message should be removed."""
    final: bool = False
    """Once drawn, it is left as it is for good."""
    is_prompt: bool = False
    """The step's timer waits for it."""


def wanted_messages(
    snapshot: Snapshot, now: float, current: Collection[int] = ()
) -> dict[Place, Wanted]:
    """Leaves out the screens of the members in `current`, which are known to need no change."""
    table, placed = snapshot.table, snapshot.messages
    closed = table.phase == Phase.CLOSED
    is_over = closed and not table.is_drum_roll
    has_more_news = bool(table.contest and table.contest.night_id and table.contest.is_open)
    # The table's old message stays until there is a new one, which Discord may yet refuse.
    old_stays = table.message_id == UNCONFIRMED and not closed
    wanted = {place: Wanted(None) for place in placed if place.member_id or not old_stays}
    prompts_in_public = False
    for seat in snapshot.seats.values():
        own = _own_places(snapshot, seat, now)
        is_asked = bool(seat.hand and seat.hand.ask) and seat.sitter.status == Status.SEATED
        prompts_in_public |= is_asked and (not own or table.terms.in_room)
        if seat.sitter.member_id in current and all(place in placed for place in own):
            wanted = {place: each for place, each in wanted.items() if place not in own}
        elif own:
            is_gone = seat.sitter.status == Status.LEFT and not seat.hand
            final = is_over and not has_more_news if closed else is_gone
            wanted |= dict.fromkeys(own, Wanted(screen_at(snapshot, own[0]), final, is_asked))
            if _plays_elsewhere(snapshot, seat, own, now):
                with speaking(seat.sitter.locale):
                    wanted[own[-1]] = Wanted(elsewhere_screen(table))
        if is_asked:
            is_public = seat.sitter.member_id in table.without_dms
            with speaking(table.language if is_public else seat.sitter.locale):
                wanted |= _ping(snapshot, seat, own, now)
    if table.is_public and (not closed or Place(table.id) in placed):
        public = Place(table.id)
        wanted[public] = Wanted(screen_at(snapshot, public), is_over, prompts_in_public)
    return wanted


def screen_at(snapshot: Snapshot, place: Place) -> Screen:
    if place.kind == Kind.TABLE:
        with speaking(snapshot.table.language):
            return table_screen(snapshot.table)
    seat = snapshot.seats[place.member_id]
    with speaking(seat.sitter.locale):
        return seat_screen(snapshot.table, seat)


def edition_at(snapshot: Snapshot, place: Place) -> int:
    """In the room, each reveal brings the table to the foot of the chat, and each deal a hand."""
    table, seat = snapshot.table, snapshot.seats.get(place.member_id)
    if not table.terms.in_room:
        return 0
    if place.kind == Kind.TABLE:
        return table.last.number if table.last and not table.missing_permissions else 0
    if place.kind != Kind.PRIVATE or seat is None or _awaits_table(snapshot):
        return 0
    stored = snapshot.messages.get(place)
    is_away = stored and stored.channel_id != table.channel_id and is_beside_the_table(table)
    if is_away and place.member_id not in snapshot.contacts:
        return 0  # It answered a press somewhere else, perhaps in a DM, so it is only edited.
    if seat.hand is None:  # A night's standings must not be left above the table's summary.
        return table.hand_number + 1 if table.contest and table.phase == Phase.CLOSED else 0
    needs_nothing = is_beside_the_table(table) and table.hand and table.hand.offer
    return 0 if needs_nothing and seat.hand.view.hand is None else seat.hand.number


def is_buried(snapshot: Snapshot, place: Place) -> bool:
    """Whether chat may have scrolled past its message, so that a new one is due."""
    return snapshot.messages[place].edition < edition_at(snapshot, place)


def _own_places(snapshot: Snapshot, seat: SeatView, now: float) -> list[Place]:
    """Where a seat's own screen belongs: by DM, in a private message, in both or nowhere."""
    table, placed, member_id = snapshot.table, snapshot.messages, seat.sitter.member_id
    dm, private = Place(table.id, member_id, Kind.DM), Place(table.id, member_id, Kind.PRIVATE)
    is_news = table.phase != Phase.LOBBY and seat.sitter.status != Status.LEFT and _has_news(seat)
    places = [private] if private in placed and placed[private].live_token(now) else []
    if member_id not in table.without_dms:
        return [*places, dm] if dm in placed or is_news else places
    has_ended = table.summary and not table.is_drum_roll and not table.contest
    if has_ended and is_beside_the_table(table) and not bluff_button(table, seat):
        return []  # The table has said it all.
    is_due = is_news and member_id in snapshot.contacts and not _awaits_table(snapshot)
    return [private] if is_due else places


def _plays_elsewhere(snapshot: Snapshot, seat: SeatView, own: list[Place], now: float) -> bool:
    """Whether their DM can rest. One who types gives it no token, so each edit would be counted."""
    if len(own) < 2 or own[-1] not in snapshot.messages:
        return False
    table, hand, (private, dm) = snapshot.table, seat.hand, map(snapshot.messages.__getitem__, own)
    has_moved = seat.last or (hand and (hand.step or hand.move is not None))
    is_late = table.time_is_short and hand and table.hand and hand.view.seat in table.hand.waiting
    return bool(
        private.is_original
        and not dm.live_token(now)
        and seat.sitter.status == Status.SEATED
        and clock.is_live(table.terms.timer)
        and has_moved
        and not is_late
    )


def _awaits_table(snapshot: Snapshot) -> bool:
    """A new private message comes after the table that is on its way, so as to be beneath it."""
    table = snapshot.table
    if not is_beside_the_table(table):
        return False
    return not table.message_id or is_buried(snapshot, Place(table.id))


def _ping(snapshot: Snapshot, seat: SeatView, own: list[Place], now: float) -> dict[Place, Wanted]:
    """The message that notifies a player whom the step waits for, since an edit does not."""
    table, hand, member_id = snapshot.table, seat.hand, seat.sitter.member_id
    if hand is None or table.hand is None or hand.view.seat not in table.hand.waiting:
        return {}
    by_dm = member_id not in table.without_dms
    if table.time_is_short:
        return {Place(table.id, member_id, Kind.NUDGE): Wanted(nudge_screen(table, not by_dm))}
    sent = [snapshot.messages[place] for place in own if place in snapshot.messages]
    is_watching = any(each.is_original and each.live_token(now) for each in sent)
    if not clock.is_live(table.terms.timer) and not table.terms.lesson:
        is_called = bool(seat.last or hand.step) or not (by_dm or is_watching)
    elif table.contest and table.terms.in_room:
        first = 2 if seat.last and not seat.last.step else 1  # A hand can end at its deal.
        is_opening = (hand.number, hand.step) == (first, 0)
        is_called = snapshot.is_resumed or is_opening or not (own or table.is_public)
    elif table.contest:  # A first DM notifies them itself, and a private message never does.
        is_called = snapshot.is_resumed or not (by_dm or is_watching)
    else:  # A casual table's own message has called them, right after their Join.
        is_called = snapshot.is_resumed and not is_watching
    call = Place(table.id, member_id, f"{Kind.CALL} {hand.number} {hand.step}")
    return {call: Wanted(call_screen(table, not by_dm), is_prompt=True)} if is_called else {}


def _has_news(seat: SeatView) -> bool:
    """Whether a first DM is due. A late joiner's waits for a hand, since edits do not notify."""
    return bool(seat.hand or seat.last) or seat.sitter.status != Status.SEATED
