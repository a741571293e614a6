"""Reads a table at one revision: its views, and where its messages are."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.core.wording import restored
from bot.services.party import moments, rivalries, sittings
from bot.services.party.moments import Moment
from bot.services.party.rivalries import Rivalry
from bot.services.people import ledger, servers, wallets
from bot.services.play import hands, highlights, tables
from bot.services.play.guests import guest_of
from bot.services.play.hands import Hand, HandStatus, Player
from bot.services.play.moves import Moved
from bot.services.play.tables import Phase, Status, Table
from bot.services.posts import messages
from bot.services.posts.messages import PUBLIC, Message, Place, Source, Subject
from bot.services.views import contacts, dms
from bot.services.views.hand_views import HandView, glimpse_of, hand_views
from bot.services.views.rounds import contest_of
from bot.services.views.table_views import SeatView, TableView
from bot.storage import schema
from bot.storage.prepared import Prepared
from bot.storage.schema.servers import settings
from engine import stories
from engine.chance import commitment
from engine.drama import Story

BREAK_SECONDS = 90  # Longer than a reveal's pause and the slowest delivery together.
BACKDROP_SECONDS = 60  # A balance or a total can change without a new revision.


class Backdrop(NamedTuple):
    """What stays the same while a hand is played. It is over half of a snapshot's cost."""

    players: list[Player]
    """Of the hand in play."""
    last_views: dict[int | None, HandView]
    last_ended_at: float | None
    balances: dict[int, int]
    totals: dict[Player, int]
    story: Story | None
    moment: Moment | None
    rivalry: Rivalry | None
    commitment: str
    basis: object
    """It is read again once this has changed."""
    read_at: float


class Snapshot(NamedTuple):
    revision: int
    table: TableView
    seats: dict[int, SeatView]
    messages: dict[Place, Message]
    contacts: dict[int, Message]
    """By member, if anyone here is without DMs."""
    timer_waits: bool
    """Whether the step's timer starts once its prompts are delivered."""
    is_resumed: bool
    """Whether the hand opens after a break, so that its players may have looked away."""
    backdrop: Backdrop

    def seat_for(self, user: str) -> SeatView | None:
        return next((seat for seat in self.seats.values() if seat.sitter.user == user), None)


_SEAT = schema.hand_seats.c
_WHO = (
    _SEAT.member_id,
    _SEAT.bot,
    _SEAT.bot_number,
    schema.members.c.name,
    schema.members.c.username,
)
_TOTALS = Prepared(
    select(*_WHO, func.sum(_SEAT.payoff).label("net"))
    .select_from(schema.hands.join(schema.hand_seats).outerjoin(schema.members))
    .where(schema.hands.c.table_id == bindparam("table"))
    .where(
        schema.hands.c.status == HandStatus.SETTLED, schema.hands.c.number > bindparam("warm_up")
    )
    .group_by(*_WHO)
    .order_by(*_WHO)
)
_GUILD = Prepared(
    select(schema.guilds.c.name, settings.c.pictures, servers.LANGUAGE)
    .select_from(schema.guilds.outerjoin(settings))
    .where(schema.guilds.c.id == bindparam("guild"))
)


def snapshot(tx: Tx, table_id: int, earlier: Backdrop | None = None) -> Snapshot:
    """`earlier` is the backdrop of any earlier snapshot. It is used if it still holds."""
    return _of(tx, tables.load(tx, table_id), earlier)


def after(tx: Tx, moved: Moved, earlier: Backdrop | None) -> Snapshot:
    """A snapshot in a move's own transaction, which has read the table and the hand already."""
    taken = _of(tx, moved.table, earlier, moved.hand)
    tx.changed_tables[moved.table.id] = tx.changed_tables[moved.table.id]._replace(snapshot=taken)
    return taken


def _of(tx: Tx, table: Table, earlier: Backdrop | None, known: Hand | None = None) -> Snapshot:
    game = table.terms.game
    backdrop, live = _backdrop(tx, table, earlier, known)
    live_views, last_views, balances = (
        hand_views(game, live),
        backdrop.last_views,
        backdrop.balances,
    )
    seats = {
        sitter.member_id: SeatView(
            sitter=sitter,
            balance=balances[sitter.member_id],
            rebuy_would_cover=balances[sitter.member_id] < game.round_stake() <= tx.chips.rebuy
            and sitter.status == Status.SHORT
            and wallets.has_rebuy_left(tx, table.guild_id, sitter.member_id),
            hand=live_views.get(sitter.member_id),
            last=last_views.get(sitter.member_id),
        )
        for sitter in table.sitters
    }
    placed = messages.placed(tx, Subject(Source.TABLE, table.id))
    public = _table_view(tx, table, placed, live_views.get(None), backdrop)
    tokens = contacts.at_table(tx, table) if public.without_dms else {}
    timer_waits = table.timed_from is not None
    is_resumed = _follows_a_break(table, live, backdrop.last_ended_at)
    return Snapshot(
        table.revision, public, seats, placed, tokens, timer_waits, is_resumed, backdrop
    )


def _backdrop(
    tx: Tx, table: Table, earlier: Backdrop | None, known: Hand | None
) -> tuple[Backdrop, Hand | None]:
    """With the hand in play."""
    game, numbers = table.terms.game, (table.hand_number - 1, table.hand_number)
    rows = hands.outlines(tx, table.id, *numbers)
    basis = table.phase, table.sitters, [(row.id, row.status, row.bluff_shown) for row in rows]
    is_fresh = earlier and tx.now < earlier.read_at + BACKDROP_SECONDS
    if earlier and is_fresh and earlier.players and earlier.basis == basis:
        return earlier, known or hands.in_play(tx, rows[-1], earlier.players)
    recent = hands.filled_in(tx, rows)
    by_status = {hand.status: hand for hand in recent if hand.rules_version == game.rules_version}
    live, last = by_status.get(HandStatus.OPEN), by_status.get(HandStatus.SETTLED)
    last_views = hand_views(game, last, table.warm_up)
    sums = tx.rows(_TOTALS, {"table": table.id, "warm_up": table.warm_up})
    totals = {from_row(Player, row): int(row.net) for row in sums}
    story = _story(table, last_views.get(None), totals)
    wants_moment = table.is_public and last and not story and table.phase != Phase.CLOSED
    return Backdrop(
        players=live.players if live else [],
        last_views=last_views,
        last_ended_at=last.ended_at if last else None,
        balances={
            each.member_id: ledger.balance(tx, table.book or "", each.member_id)
            for each in table.sitters
        },
        totals=totals,
        story=story,
        moment=moments.at_table(tx, table.id) if wants_moment else None,
        rivalry=_rivalry(tx, table),
        commitment=commitment(table.secret),
        basis=basis,
        read_at=tx.now,
    ), live


def _follows_a_break(table: Table, live: Hand | None, last_ended_at: float | None) -> bool:
    if not (live and live.step == 0 and last_ended_at and table.stated_due_at):
        return False
    return table.stated_due_at - (table.step_seconds or 0) > last_ended_at + BREAK_SECONDS


def _table_view(
    tx: Tx, table: Table, placed: dict[Place, Message], hand: HandView | None, backdrop: Backdrop
) -> TableView:
    message = placed.get(PUBLIC)
    (guild,), is_closed = tx.rows(_GUILD, {"guild": table.guild_id}), table.phase == Phase.CLOSED
    contest = contest_of(tx, table)
    return TableView(
        id=table.id,
        guild_id=table.guild_id,
        guild_name=guild.name,
        channel_id=table.channel_id,
        message_id=message.message_id if message else None,
        is_public=table.is_public,
        contest=contest,
        glimpse=glimpse_of(tx, contest.progress.followed) if contest and contest.progress else None,
        warm_up=table.warm_up,
        suspended=table.suspended,
        terms=table.terms,
        terms_version=table.terms_version,
        practice=table.book is None,
        phase=table.phase,
        ending=table.ending,
        missing_permissions=table.missing_permissions and restored(table.missing_permissions),
        hand_number=table.hand_number,
        due_at=table.stated_due_at or table.due_at,
        step_seconds=table.step_seconds,
        time_is_short=table.phase == Phase.HAND and table.nudge_at is None,
        host_id=table.host_id,
        sitters=tuple(
            replace(each, remark=None) if each.remark else each for each in table.sitters
        ),
        without_dms=frozenset(
            each.member_id
            for each in table.sitters
            if table.terms.lesson
            or table.terms.in_room
            or not dms.takes_dms(each.wants_dms, each.dms_failed_at, tx.now)
        ),
        totals=backdrop.totals,
        commitment=backdrop.commitment,
        hand=hand,
        last=backdrop.last_views.get(None),
        story=backdrop.story,
        is_drum_roll=table.phase != Phase.HAND and table.nudge_at is not None,
        moment=backdrop.moment,
        summary=highlights.summary(tx, table) if is_closed and backdrop.totals else None,
        rivalry=backdrop.rivalry,
        sitting=sittings.score(tx, table) if is_closed or table.phase == Phase.LOBBY else None,
        guest=guest_of(tx, table.id) if table.hand_number == 0 else None,
        has_pictures=guild.pictures is not False,
        language=guild.language,
    )


def _story(table: Table, last: HandView | None, totals: dict[Player, int]) -> Story | None:
    if last is None or last.result is None:
        return None
    hand = stories.Finished(
        last.number, [each[:3] for each in last.players], last.view, last.result
    )
    nets = {who[:3]: net for who, net in totals.items() if last.number > table.warm_up}
    return stories.story_of(table.terms.game, hand, nets)


def _rivalry(tx: Tx, table: Table) -> Rivalry | None:
    is_news = table.hand_number <= 1 or table.phase == Phase.CLOSED
    if len(table.sitters) != 2 or table.book is None or not is_news:
        return None
    return rivalries.between(tx, *(each.member_id for each in table.sitters))
