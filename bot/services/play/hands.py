"""A hand as stored: its seed, its seats and its moves. Its state is rebuilt by replay."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, func, insert, select, update

from bot.services.core.rows import from_row
from bot.services.core.transaction import Tx
from bot.services.core.wording import stored
from bot.storage.prepared import Prepared
from bot.storage.schema import hand_seats, hands, members, moves, people
from engine.chance import Chance
from engine.coach import decisions
from engine.drama import Story
from engine.game import AnyGame, Move, Step, View

MOST_SEARCHED = 5_000


class HandStatus(StrEnum):
    OPEN = "open"  # Its stakes are in escrow.
    SETTLED = "settled"
    REFUNDED = "refunded"
    VOID = "void"  # Settled, and then undone by a moderator.


class Player(NamedTuple):
    member_id: int | None
    bot: str | None = None
    bot_number: int = 0
    """Tells a table's bots apart. 0 if there is only one."""
    name: str | None = None
    user: str | None = None
    username: str | None = None


class Played(NamedTuple):
    text: str
    """The move as it is stored. Its ask restores it."""
    by_default: bool = False
    sent_at: float | None = None


class Replay(NamedTuple):
    states: list[Any]
    """From the deal on: one more than there are steps."""
    steps: list[dict[int, Move]]

    def moves_of(self, seat: int) -> list[Move]:
        return [moves[seat] for moves in self.steps if seat in moves]


@dataclass
class Hand:
    id: int
    table_id: int
    number: int
    rules_version: int
    seed: bytes = field(repr=False)
    status: HandStatus
    step: int
    stake: int
    for_chips: bool
    """False at a practice table, and in a warm-up."""
    house: int | None
    ended_at: float | None
    hero: int | None = None
    """The seat that has the credit for its story."""
    bluff_shown: bool = False
    """Whether that seat has chosen to show a hand that the rules kept hidden."""
    players: list[Player] = field(default_factory=list)
    payoffs: list[int] = field(default_factory=list)
    moves: defaultdict[int, dict[int, Played]] = field(
        default_factory=lambda: defaultdict(dict), repr=False
    )
    """By step, then seat."""
    _states: dict[int, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """By step: those that have been worked out."""

    def seat_of(self, member_id: int) -> int | None:
        seats = (seat for seat, each in enumerate(self.players) if each.member_id == member_id)
        return next(seats, None)

    def answers(self, number: int, step: Step) -> dict[int, Move]:
        """The moves made so far at the step with that number."""
        made = self.moves[number].items()
        return {seat: step.asks[seat].space.restore(played.text) for seat, played in made}

    def replay(self, game: AnyGame) -> Replay:
        """Its complete steps."""
        states, steps = [game.deal(len(self.players), Chance(self.seed))], []
        for number in range(self.step):
            step = game.next_step(states[-1])
            assert isinstance(step, Step)
            steps.append(self.answers(number, step))
            states.append(game.advance(states[-1], steps[-1]))
        return Replay(states, steps)

    def played_by(self, seat: int) -> list[Played]:
        return [self.moves[step][seat] for step in range(self.step) if seat in self.moves[step]]

    @property
    def lapses(self) -> frozenset[tuple[int, int]]:
        return frozenset(
            (step, seat)
            for step in range(self.step)
            for seat, played in self.moves[step].items()
            if played.by_default
        )

    @property
    def follows_a_reveal(self) -> bool:
        """Whether the last hand's reveal is still news: only bots have moved since."""
        movers = (seat for step in range(self.step) for seat in self.moves[step])
        return self.number > 1 and all(self.players[seat].bot for seat in movers)

    def timed_out(self, member_id: int) -> bool:
        seat = self.seat_of(member_id)
        return any(step[seat].by_default for step in self.moves.values() if seat in step)

    def has_moved_since(self, seat: int, time: float) -> bool:
        return any((step[seat].sent_at or 0) > time for step in self.moves.values() if seat in step)

    def side_of(self, game: AnyGame, member_id: int) -> decisions.Side:
        seat = self.seat_of(member_id)
        assert seat is not None and self.status == HandStatus.SETTLED
        replay = self.replay(game)
        side = decisions.side_of(game, replay.states, replay.moves_of(seat), seat)
        return side._replace(end=side.end._replace(lapses=self.lapses))

    def state(self, game: AnyGame) -> Any:
        if self.step not in self._states:
            self._states[self.step] = self.replay(game).states[-1]
        return self._states[self.step]

    def advance(self, game: AnyGame, step: Step) -> None:
        """Goes on from the current step, which must have all its answers."""
        self._states[self.step + 1] = game.advance(self.state(game), self.answers(self.step, step))
        self.step += 1

    def view(self, game: AnyGame, state: Any, seat: int | None) -> View:
        """What the rules show a seat or the public, with any lapses and any bluff shown since."""
        view = game.view(state, seat)
        if self.step and (lapses := self.lapses):
            view = view._replace(lapses=lapses)
        if not self.bluff_shown or self.hero is None:
            return view
        held = list(view.hands)
        held[self.hero] = game.view(state, self.hero).hand
        return view._replace(hands=tuple(held))


_SEATS = (
    select(hand_seats.c.hand_id, hand_seats.c.payoff)
    .add_columns(hand_seats.c.member_id, hand_seats.c.bot, hand_seats.c.bot_number)
    .add_columns(members.c.name, people.c.user, members.c.username)
    .select_from(hands.join(hand_seats).outerjoin(members).outerjoin(people))
    .order_by(hand_seats.c.seat)
)
_MOVES = select(moves).join(hands)
_IS_NUMBERED = (hands.c.table_id == bindparam("table")) & hands.c.number.between(
    bindparam("first"), bindparam("last")
)
_OUTLINES, _NUMBERED_SEATS, _NUMBERED_MOVES = (
    Prepared(query.where(_IS_NUMBERED))
    for query in (select(hands).order_by(hands.c.number), _SEATS, _MOVES)
)
_ADD = Prepared(insert(hands).returning(hands))
_ADD_SEAT = Prepared(insert(hand_seats))
_RECORD = Prepared.put(moves, "move", "by_default", "sent_at")
_SAVE = Prepared(update(hands).where(hands.c.id == bindparam("hand")))
_SAVE_PAYOFF = Prepared(
    update(hand_seats).where(
        hand_seats.c.hand_id == bindparam("hand"), hand_seats.c.seat == bindparam("at")
    )
)


def load(tx: Tx, query: Select[Any]) -> list[Hand]:
    """Loads hands with their seats and moves. `query` selects whole rows of `hands`."""
    rows = tx.run(query).all()
    these = hands.c.id.in_([row.id for row in rows])
    return _assemble(rows, tx.run(_SEATS.where(these)), tx.run(_MOVES.where(these)))


def seated_lately(member_id: int | None) -> ColumnElement[bool]:
    """A member's latest rows of `hand_seats`. It ends a search for a kind that they seldom play."""
    own = hand_seats.alias()
    newest = select(own.c.hand_id).filter_by(member_id=member_id).order_by(own.c.hand_id.desc())
    too_old = func.coalesce(newest.offset(MOST_SEARCHED).limit(1).scalar_subquery(), 0)
    return (hand_seats.c.member_id == member_id) & (hand_seats.c.hand_id > too_old)


def numbered(tx: Tx, table_id: int, first: int, last: int | None = None) -> list[Hand]:
    return filled_in(tx, outlines(tx, table_id, first, last or first))


def outlines(tx: Tx, table_id: int, first: int, last: int) -> list[Any]:
    """The rows of the hands with those numbers, which have no seats or moves."""
    return tx.rows(_OUTLINES, {"table": table_id, "first": first, "last": last})


def filled_in(tx: Tx, rows: Sequence[Any]) -> list[Hand]:
    if not rows:
        return []
    which = {"table": rows[0].table_id, "first": rows[0].number, "last": rows[-1].number}
    return _assemble(rows, tx.rows(_NUMBERED_SEATS, which), tx.rows(_NUMBERED_MOVES, which))


def in_play(tx: Tx, row: Any, players: list[Player]) -> Hand:
    """An open hand whose seats are known already."""
    which = {"table": row.table_id, "first": row.number, "last": row.number}
    (hand,) = _assemble([row], (), tx.rows(_NUMBERED_MOVES, which))
    hand.players = players
    return hand


def _assemble(rows: Iterable[Any], seats: Iterable[Any], played: Iterable[Any]) -> list[Hand]:
    found = {row.id: from_row(Hand, row) for row in rows}
    for row in seats:
        found[row.hand_id].players.append(from_row(Player, row))
        found[row.hand_id].payoffs.append(row.payoff or 0)
    for row in played:
        found[row.hand_id].moves[row.step][row.seat] = Played(row.move, row.by_default, row.sent_at)
    return list(found.values())


def create(
    tx: Tx,
    table_id: int,
    number: int,
    game: AnyGame,
    seed: bytes,
    players: Sequence[Player],
    for_chips: bool,
) -> Hand:
    (row,) = tx.rows(
        _ADD,
        {
            "table_id": table_id,
            "number": number,
            "rules_version": game.rules_version,
            "seed": seed,
            "status": HandStatus.OPEN,
            "step": 0,
            "stake": game.most_at_stake(),
            "for_chips": for_chips,
        },
    )
    hand = from_row(Hand, row, players=list(players))
    tx.rows(
        _ADD_SEAT,
        *[
            {"hand_id": hand.id, "seat": seat, "member_id": member, "bot": bot, "bot_number": nth}
            for seat, (member, bot, nth, *_) in enumerate(players)
        ],
    )
    return hand


def record(tx: Tx, hand: Hand, answers: Mapping[int, Played]) -> None:
    """Stores answers to the current step. A seat's later answer replaces its earlier one."""
    hand.moves[hand.step].update(answers)
    this_step = {"hand_id": hand.id, "step": hand.step}
    tx.rows(
        _RECORD,
        *(
            this_step | {"seat": seat, "move": text, "by_default": by_default, "sent_at": sent_at}
            for seat, (text, by_default, sent_at) in answers.items()
        ),
    )


def save_step(tx: Tx, hand: Hand) -> None:
    tx.rows(_SAVE, {"hand": hand.id, "step": hand.step})


def save_story(tx: Tx, hand: Hand, story: Story) -> None:
    told = {"headline": stored(story.headline), "hero": story.hero, "bluff_shown": hand.bluff_shown}
    tx.rows(_SAVE, {"hand": hand.id, **told})


def finish(tx: Tx, hand: Hand, status: HandStatus, payoffs: Sequence[int], house: int) -> None:
    """Stores a hand's end with its payoffs, so that a later change of rules never rewrites them."""
    hand.status, hand.payoffs, hand.house, hand.ended_at = status, list(payoffs), house, tx.now
    ending = {"status": status, "step": hand.step, "house": house, "ended_at": tx.now}
    tx.rows(_SAVE, {"hand": hand.id, **ending})
    tx.rows(
        _SAVE_PAYOFF,
        *[{"hand": hand.id, "at": seat, "payoff": payoff} for seat, payoff in enumerate(payoffs)],
    )
