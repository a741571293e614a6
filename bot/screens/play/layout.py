"""Which messages a table should have now. Delivery makes Discord match."""

from typing import NamedTuple

from cachetools import LRUCache

from bot.screens.core.language import speaking
from bot.screens.core.screen import Screen
from bot.screens.core.wanted import Gist, Wanted
from bot.screens.play.pings import call_screen, nudge_screen
from bot.screens.play.seat import bluff_button, elsewhere_screen, is_beside_the_table, seat_screen
from bot.screens.play.table import table_screen
from bot.services.play import clock
from bot.services.play.tables import Phase, Status
from bot.services.posts.messages import PUBLIC, Kind, Place
from bot.services.views.snapshots import Snapshot
from bot.services.views.table_views import SeatView, TableView

IN_THE_ROOM_SECONDS, ONLOOKERS_SECONDS, PRICE_SECONDS = 2, 10, 30
"""How long a crowded bot may hold back who has moved; any step, or a price, that goes by DM."""


class _Drawn(NamedTuple):
    table: TableView
    """As far as seats' screens depend on it."""
    seats: dict[int, tuple[SeatView, Screen]]


_LAST_DRAWN: LRUCache[int, _Drawn] = LRUCache(2_000)
"""By table. A move changes only its maker's screen, and the others took a tenth of its time."""


def wanted_messages(snapshot: Snapshot, now: float) -> dict[Place, Wanted]:
    """Any message that is left out is removed."""
    table, placed = snapshot.table, snapshot.messages
    closed = table.phase == Phase.CLOSED
    is_over = closed and not table.is_drum_roll
    has_more_news = bool(table.contest and table.contest.night_id and table.contest.is_open)
    wanted, prompts_in_public, drawn = {}, False, _last_drawn(table)
    for seat in snapshot.seats.values():
        own = _own_places(snapshot, seat, now)
        is_asked = bool(seat.hand and seat.hand.ask) and seat.sitter.status == Status.SEATED
        prompts_in_public |= is_asked and (not own or table.terms.in_room)
        is_gone = seat.sitter.status == Status.LEFT and not seat.hand
        final = is_over and not has_more_news if closed else is_gone
        for place in own:
            if place.kind == Kind.DM and _plays_elsewhere(snapshot, seat, own, now):
                with speaking(seat.sitter.locale):
                    wanted[place] = Wanted(elsewhere_screen(table), by_dm=True)
            else:
                shown = _seat_wanted(snapshot, place, drawn)
                wanted[place] = shown._replace(final=final, is_prompt=is_asked)
        if is_asked:
            wanted |= _ping(snapshot, seat, own, now)
    if table.is_public and (not closed or PUBLIC in placed):
        public = wanted_at(snapshot, PUBLIC)
        wanted[PUBLIC] = public._replace(final=is_over, is_prompt=prompts_in_public)
    return wanted


def wanted_at(snapshot: Snapshot, place: Place) -> Wanted:
    table = snapshot.table
    if place != PUBLIC:
        return _seat_wanted(snapshot, place, _last_drawn(table))
    with speaking(table.language):
        return Wanted(table_screen(table), edition=_edition_at(snapshot, place), gist=_gist(table))


def _last_drawn(table: TableView) -> _Drawn:
    table, drawn = _without_who_has_moved(table), _LAST_DRAWN.get(table.id)
    if drawn is None or drawn.table != table:
        drawn = _Drawn(table, {})
    if table.hand:
        _LAST_DRAWN[table.id] = drawn
    else:
        _LAST_DRAWN.pop(table.id, None)
    return drawn


def _seat_wanted(snapshot: Snapshot, place: Place, drawn: _Drawn) -> Wanted:
    seat, edition = snapshot.seats[place.member_id], _edition_at(snapshot, place)
    as_it_was, screen = drawn.seats.get(place.member_id, (None, Screen()))
    if as_it_was != seat:
        with speaking(seat.sitter.locale):
            screen = seat_screen(drawn.table, seat)
        drawn.seats[place.member_id] = seat, screen
    if place.kind == Kind.DM:
        return Wanted(screen, by_dm=True)
    earlier = snapshot.messages.get(place)
    if earlier and earlier.edition >= edition:
        earlier = None  # If it has gone, its owner dismissed it.
    carriers = snapshot.contacts.get(place.member_id), earlier
    return Wanted(screen, edition=edition, carriers=tuple(filter(None, carriers)))


def _gist(table: TableView) -> Gist | None:
    """A live table without who has moved, and without the steps if its players get them by DM."""
    if table.hand is None or not clock.is_live(table.terms.timer):
        return None
    if table.terms.in_room or table.without_dms:
        return Gist(_without_who_has_moved(table), IN_THE_ROOM_SECONDS)
    facts = table.hand_number, table.last, table.sitters, table.ending, table.has_pictures
    return Gist(facts, PRICE_SECONDS if table.hand.paced else ONLOOKERS_SECONDS)


def _without_who_has_moved(table: TableView) -> TableView:
    hand = table.hand and table.hand._replace(moved=frozenset(), waiting=frozenset())
    return table._replace(hand=hand)


def _edition_at(snapshot: Snapshot, place: Place) -> int:
    """In the room, each reveal brings the table to the foot of the chat, and each deal a hand."""
    table, seat = snapshot.table, snapshot.seats.get(place.member_id)
    if not table.terms.in_room:
        return 0
    if place == PUBLIC:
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


def _own_places(snapshot: Snapshot, seat: SeatView, now: float) -> list[Place]:
    """Where a seat's own screen belongs: by DM, in a private message, in both or nowhere."""
    table, placed, member_id = snapshot.table, snapshot.messages, seat.sitter.member_id
    dm, private = Place(member_id, Kind.DM), Place(member_id, Kind.PRIVATE)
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
    return not table.message_id or snapshot.messages[PUBLIC].edition < _edition_at(snapshot, PUBLIC)


def _ping(snapshot: Snapshot, seat: SeatView, own: list[Place], now: float) -> dict[Place, Wanted]:
    """The message that notifies a player whom the step waits for, since an edit does not."""
    table, hand, member_id = snapshot.table, seat.hand, seat.sitter.member_id
    if hand is None or table.hand is None or hand.view.seat not in table.hand.waiting:
        return {}
    by_dm = member_id not in table.without_dms
    beside = snapshot.messages.get(Place(member_id, Kind.DM if by_dm else Kind.PRIVATE))
    if table.time_is_short:
        kind, screen = Kind.NUDGE, nudge_screen
    elif _is_called(snapshot, seat, own, now):
        kind, screen = Kind.CALL, call_screen
    else:
        return {}
    # A private follow-up notifies nobody, so it suits only someone who has just been looking.
    can_follow = beside and (by_dm or (beside.is_original and kind == Kind.NUDGE))
    with speaking(seat.sitter.locale if by_dm else table.language):
        ping = Wanted(screen(table, not by_dm), is_prompt=kind == Kind.CALL, by_dm=by_dm)
    place = Place(member_id, f"{kind} {hand.number} {hand.step}")
    return {place: ping._replace(carriers=(beside,)) if beside and can_follow else ping}


def _is_called(snapshot: Snapshot, seat: SeatView, own: list[Place], now: float) -> bool:
    """Whether a player may not be watching as their turn begins."""
    table, hand = snapshot.table, seat.hand
    assert hand is not None
    by_dm = seat.sitter.member_id not in table.without_dms
    sent = [snapshot.messages[place] for place in own if place in snapshot.messages]
    is_watching = any(each.is_original and each.live_token(now) for each in sent)
    if not clock.is_live(table.terms.timer) and not table.terms.lesson:
        return bool(seat.last or hand.step) or not (by_dm or is_watching)
    if table.contest and table.terms.in_room:
        first = 2 if seat.last and not seat.last.step else 1  # A hand can end at its deal.
        is_opening = (hand.number, hand.step) == (first, 0)
        return snapshot.is_resumed or is_opening or not (own or table.is_public)
    if table.contest:  # A first DM notifies them itself, and a private message never does.
        return snapshot.is_resumed or not (by_dm or is_watching)
    return snapshot.is_resumed and not is_watching  # The table has called them, after their Join.


def _has_news(seat: SeatView) -> bool:
    """Whether a first DM is due. A late joiner's waits for a hand, since edits do not notify."""
    return bool(seat.hand or seat.last) or seat.sitter.status != Status.SEATED
