"""Which messages a table should have now. Delivery makes Discord match."""

from typing import NamedTuple

from bot.screens.core.screen import Screen
from bot.screens.play.seat import nudge_screen, seat_screen
from bot.screens.play.table import table_screen
from bot.services.play.tables import Phase, Status
from bot.services.views.messages import UNCONFIRMED, Kind, Place
from bot.services.views.snapshots import SeatView, Snapshot


class Wanted(NamedTuple):
    screen: Screen | None
    """None: the message should be removed."""
    final: bool = False
    """Once drawn, it is left as it is for good."""


def wanted_messages(snapshot: Snapshot, now: float) -> dict[Place, Wanted]:
    table, placed = snapshot.table, snapshot.messages
    closed = table.phase == Phase.CLOSED
    wanted = {place: Wanted(None) for place in placed}
    if table.is_public and (not closed or Place(table.id) in placed):
        wanted[Place(table.id)] = Wanted(table_screen(table), closed)
    for member_id, seat in snapshot.seats.items():
        dm, private, nudge, contact = (
            Place(table.id, member_id, kind)
            for kind in (Kind.DM, Kind.PRIVATE, Kind.NUDGE, Kind.CONTACT)
        )
        places = [private] if private in placed and placed[private].live_token(now) else []
        has_dm = dm in placed and placed[dm].message_id != UNCONFIRMED
        is_news = table.phase != Phase.LOBBY and seat.sitter.status != Status.LEFT
        if member_id not in table.without_dms and (dm in placed or (is_news and _has_news(seat))):
            places.append(dm)
        if contact in placed and placed[contact].live_token(now) and not places:
            if is_news and _has_news(seat):
                places.append(private)
            elif seat.sitter.status != Status.LEFT:
                del wanted[contact]  # Kept for their first hand.
        elif contact in placed and dm in places and not has_dm:
            del wanted[contact]  # Kept until we know that the DM got through.
        if places:
            final = seat.sitter.status == Status.LEFT and not seat.hand
            wanted |= dict.fromkeys(places, Wanted(seat_screen(table, seat), final))
        if table.time_is_short and seat.hand and seat.hand.view.seat in seat.hand.waiting:
            wanted[nudge] = Wanted(nudge_screen(table, seat, with_button=dm not in places))
    return wanted


def screen_at(snapshot: Snapshot, place: Place) -> Screen:
    if place.kind == Kind.TABLE:
        return table_screen(snapshot.table)
    return seat_screen(snapshot.table, snapshot.seats[place.member_id])


def may_need_contact(snapshot: Snapshot, seat: SeatView) -> bool:
    """Whether a press on the table is worth keeping, to bring a hand that no DM could."""
    sitter, table = seat.sitter, snapshot.table
    private = Place(table.id, sitter.member_id, Kind.PRIVATE)
    dms_work = sitter.wants_dms and sitter.dm_channel_id and not sitter.dms_failed_at
    return sitter.status == Status.SEATED and not dms_work and private not in snapshot.messages


def _has_news(seat: SeatView) -> bool:
    """Whether a first DM is due. A late joiner's waits for a hand, since edits do not notify."""
    return bool(seat.hand or seat.last) or seat.sitter.status != Status.SEATED
