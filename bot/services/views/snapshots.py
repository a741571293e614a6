"""What the public may know of a table, and what each seat may.

Screens are drawn from these alone, so a secret can leave only through its owner's `SeatView`.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.core.wording import restored
from bot.services.party import moments, rivalries, sittings
from bot.services.party.moments import Moment
from bot.services.party.progress import Followed
from bot.services.party.rivalries import Rivalry
from bot.services.people import ledger, servers, wallets
from bot.services.play import hands, highlights, tables
from bot.services.play.guests import guest_of
from bot.services.play.hands import Hand, HandStatus, Player
from bot.services.play.highlights import Summary
from bot.services.play.tables import Ending, Phase, Sitter, Status, Table
from bot.services.play.terms import Terms
from bot.services.posts import messages
from bot.services.posts.messages import PUBLIC, Message, Place, Source, Subject
from bot.services.views import contacts, dms
from bot.services.views.rounds import Contest, contest_of
from bot.storage import schema
from bot.storage.prepared import Prepared
from bot.storage.schema.servers import settings
from engine import stories
from engine.chance import commitment
from engine.drama import Story
from engine.game import AnyGame, Ask, Move, Result, Step, View
from engine.outside import is_installed

BREAK_SECONDS = 90  # Longer than a reveal's pause and the slowest delivery together.


class Offer(NamedTuple):
    """As much of an ask as its buttons show."""

    quick: tuple[tuple[str, Move], ...]
    has_others: bool
    spent: tuple[tuple[str, Move], ...]

    @staticmethod
    def of(ask: Ask) -> "Offer":
        has_others = len(ask.moves) > len(ask.quick)
        return Offer(tuple(ask.quick.items()), has_others, tuple(ask.spent.items()))


@dataclass(frozen=True)
class HandView:
    """A hand as one seat sees it, or as the public does."""

    number: int
    step: int
    players: tuple[Player, ...]
    view: View
    result: Result | None = None
    timed_out: frozenset[int] = frozenset()
    """Of a finished hand: the seats that had a move made for them."""
    moved: frozenset[int] = frozenset()
    """For the public alone, so that one seat's move changes no other seat's message."""
    waiting: frozenset[int] = frozenset()
    """For the public: who has yet to move. For a seat that is not asked: the people who are."""
    paced: bool = False
    follows_a_reveal: bool = False
    ask: Ask | None = None
    move: Move | None = None
    offer: Offer | None = None
    """For the public, where the game says that its asks give nothing away."""
    is_warm_up: bool = False
    """Of a finished hand."""


class Glimpse(NamedTuple):
    """What the public may know of a table that is being followed from elsewhere."""

    table_id: int
    last: HandView | None
    hand: HandView | None
    """None until it is past its first step."""


@dataclass(frozen=True)
class TableView:
    id: int
    guild_id: int
    guild_name: str
    channel_id: int | None
    message_id: int | None
    is_public: bool
    """Whether it has a message in its channel."""
    contest: Contest | None
    glimpse: Glimpse | None
    """Once it has closed, of another table in its round."""
    warm_up: int
    suspended: bool
    terms: Terms
    terms_version: int
    practice: bool
    phase: Phase
    ending: Ending | None
    missing_permissions: str | None
    hand_number: int
    due_at: float | None
    step_seconds: float | None
    time_is_short: bool
    host_id: int
    sitters: tuple[Sitter, ...]
    without_dms: frozenset[int]
    totals: dict[Player, int]
    commitment: str
    """Published once the table has closed, and any night that it is part of is over."""
    hand: HandView | None
    last: HandView | None
    story: Story | None
    """Of the last hand."""
    is_drum_roll: bool
    """Whether the last hand's result is being held back for a moment."""
    moment: Moment | None
    """An earlier story, if the last hand had none."""
    summary: Summary | None
    """Once it has closed."""
    rivalry: Rivalry | None
    """The first sitter's against the second, when just two meet and when they part."""
    sitting: sittings.Score | None
    """In the lobby and once it has closed, if it follows another table."""
    guest: str | None
    """The user who is challenged to this lobby."""
    has_pictures: bool
    language: str | None


@dataclass(frozen=True)
class SeatView:
    sitter: Sitter
    balance: int
    rebuy_would_cover: bool
    hand: HandView | None
    """None unless they are in it; likewise `last`."""
    last: HandView | None


@dataclass(frozen=True)
class Snapshot:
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


def snapshot(tx: Tx, table_id: int) -> Snapshot:
    table = tables.load(tx, table_id)
    game = table.terms.game
    recent = hands.numbered(tx, table.id, table.hand_number - 1, table.hand_number)
    by_status = {hand.status: hand for hand in recent if hand.rules_version == game.rules_version}
    live, last = by_status.get(HandStatus.OPEN), by_status.get(HandStatus.SETTLED)
    live_views, last_views = hand_views(game, live), hand_views(game, last, table.warm_up)
    balances = {
        each.member_id: ledger.balance(tx, table.book or "", each.member_id)
        for each in table.sitters
    }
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
    public = _table_view(tx, table, placed, live_views.get(None), last_views.get(None))
    tokens = contacts.at_table(tx, table) if public.without_dms else {}
    timer_waits, is_resumed = table.timed_from is not None, _follows_a_break(table, live, last)
    return Snapshot(table.revision, public, seats, placed, tokens, timer_waits, is_resumed)


def _follows_a_break(table: Table, live: Hand | None, last: Hand | None) -> bool:
    if not (live and live.step == 0 and last and last.ended_at and table.stated_due_at):
        return False
    return table.stated_due_at - (table.step_seconds or 0) > last.ended_at + BREAK_SECONDS


def glimpse_of(tx: Tx, followed: Followed | None) -> Glimpse | None:
    if followed is None:
        return None
    table, revealed = tables.load(tx, followed.table_id), followed.revealed
    game, last, live = table.terms.game, None, None
    for hand in hands.numbered(tx, table.id, revealed, revealed + 1):
        if hand.rules_version != game.rules_version or not is_installed(game):
            return None
        if hand.number == revealed and hand.status == HandStatus.SETTLED:
            last = hand_views(game, hand, table.warm_up)[None]
        elif hand.number > revealed and followed.step:
            then = hand_views(game, replace(hand, step=followed.step))[None]
            live = HandView(then.number, then.step, then.players, then.view)
    return Glimpse(table.id, last, live) if last or live else None


def hand_views(game: AnyGame, hand: Hand | None, warm_up: int = 0) -> dict[int | None, HandView]:
    """A hand as each person sees it, by member id, and under None as the public does."""
    if hand is None:
        return {}
    state = hand.state(game)
    step = game.next_step(state)
    players = tuple(hand.players)

    def seen_from(seat: int | None) -> HandView:
        view = hand.view(game, state, seat)
        if not isinstance(step, Step):
            timed_out = frozenset(at for at in range(len(players)) if game.is_by_default(view, at))
            finished = HandView(hand.number, hand.step, players, view, step, timed_out)
            return replace(finished, is_warm_up=hand.number <= warm_up)
        answers = hand.answers(hand.step, step)
        people_asked = {at for at in step.asks if not players[at].bot}
        asked = step.asks.keys() - answers if seat is None else people_asked
        return HandView(
            hand.number,
            hand.step,
            players,
            view,
            moved=frozenset(() if step.pace or seat is not None else answers),
            waiting=frozenset(() if step.pace or seat in step.asks else asked),
            paced=bool(step.pace),
            follows_a_reveal=hand.follows_a_reveal,
            ask=None if seat is None else step.asks.get(seat),
            move=None if seat is None else answers.get(seat),
            offer=Offer.of(next(iter(step.asks.values())))
            if seat is None and game.asks_are_public
            else None,
        )

    people = {each.member_id: seat for seat, each in enumerate(players) if each.member_id}
    return {member_id: seen_from(seat) for member_id, seat in (people | {None: None}).items()}


def _table_view(
    tx: Tx, table: Table, placed: dict[Place, Message], hand: HandView | None, last: HandView | None
) -> TableView:
    message = placed.get(PUBLIC)
    rows = tx.rows(_TOTALS, {"table": table.id, "warm_up": table.warm_up})
    totals = {from_row(Player, row): int(row.net) for row in rows}
    (guild,), is_closed = tx.rows(_GUILD, {"guild": table.guild_id}), table.phase == Phase.CLOSED
    story = _story(table, last, totals)
    wants_moment = table.is_public and last and not (story or is_closed)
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
        totals=totals,
        commitment=commitment(table.secret),
        hand=hand,
        last=last,
        story=story,
        is_drum_roll=table.phase != Phase.HAND and table.nudge_at is not None,
        moment=moments.at_table(tx, table.id) if wants_moment else None,
        summary=highlights.summary(tx, table) if is_closed and totals else None,
        rivalry=_rivalry(tx, table),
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
