"""A hand as each seat may see it, and as the public may."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.services.core.transaction import Tx
from bot.services.party.progress import Followed
from bot.services.play import hands, tables
from bot.services.play.hands import Hand, HandStatus, Player
from engine.game import AnyGame, Ask, Move, Result, Step, View
from engine.outside import is_installed


class Offer(NamedTuple):
    """As much of an ask as its buttons show."""

    quick: tuple[tuple[str, Move], ...]
    has_others: bool
    spent: tuple[tuple[str, Move], ...]

    @staticmethod
    def of(ask: Ask) -> "Offer":
        has_others = len(ask.moves) > len(ask.quick)
        return Offer(tuple(ask.quick.items()), has_others, tuple(ask.spent.items()))


class HandView(NamedTuple):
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
    seats: dict[int | None, int | None] = {
        each.member_id: seat for seat, each in enumerate(players) if each.member_id
    }
    views = {who: hand.view(game, state, seat) for who, seat in (seats | {None: None}).items()}
    if not isinstance(step, Step):
        return {
            who: HandView(
                *(hand.number, hand.step, players, view, step),
                timed_out=frozenset(
                    at for at in range(len(players)) if game.is_by_default(view, at)
                ),
                is_warm_up=hand.number <= warm_up,
            )
            for who, view in views.items()
        }
    answers, public = hand.answers(hand.step, step), views.pop(None)
    sealed = {} if step.pace else step.asks
    people_asked = frozenset(at for at in sealed if not players[at].bot)
    seen_as = partial(
        HandView,
        *(hand.number, hand.step, players),
        paced=bool(step.pace),
        follows_a_reveal=hand.follows_a_reveal,
    )
    seen = {
        who: seen_as(view, ask=step.asks[seat], move=answers.get(seat))
        if (seat := seats[who]) is not None and seat in step.asks
        else seen_as(view, waiting=people_asked)
        for who, view in views.items()
    }
    seen[None] = seen_as(
        public,
        moved=frozenset(sealed.keys() & answers),
        waiting=frozenset(sealed.keys() - answers),
        offer=Offer.of(next(iter(step.asks.values()))) if game.asks_are_public else None,
    )
    return seen
