"""The clock: a price rises until someone drops.

Every move is a drop price, and stands until it is changed. To drop now is to name the price shown.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from engine import options
from engine.chance import Chance
from engine.drama import Feat, HandLook, MoveLook, Story
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games import pots
from engine.moves import as_number
from engine.phrases import listed, phrase

RUNG_SECONDS = 3


class Climb(NamedTuple):
    hands: tuple[int, ...]
    orders: tuple[int, ...] = ()
    """Each seat's secret drop price. Empty until the ready check is over."""
    rung: int = 0
    dropped: tuple[int, ...] = ()


@dataclass(frozen=True)
class Clock(Game[Climb]):
    ante: int = options.number(10, phrase("the first price"))
    stack: int = options.number(100, phrase("the last price: a showdown"))
    step: int = options.number(10, phrase("how much the price rises each time"))

    key = "clock"
    title = phrase("Clock")
    pitch = phrase("The price climbs. The first to lose their nerve pays it.")
    seat_range = range(2, 3)
    default_seats = 2
    kind = "nerve"
    unit_name = "ante"
    family = "engine.families.ladders:clock"
    asks_are_public = True
    usual_seconds = 28

    def __post_init__(self) -> None:
        _ = self.ladder  # Refuses options that make no game.

    @cached_property
    def ladder(self) -> tuple[int, ...]:
        return pots.ladder(self.ante, self.stack, self.step, most_antes=200, most_bets=20)

    @property
    def unit(self) -> int:
        return self.ante

    @property
    def hand_values(self) -> int:
        return pots.HAND_VALUES

    def most_at_stake(self) -> int:
        return self.stack

    def deal(self, seats: int, chance: Chance) -> Climb:
        return Climb(pots.deal_hands(seats, self.hand_values, chance))

    def next_step(self, state: Climb) -> Step | Result:
        if not state.orders:
            return Step(dict.fromkeys((0, 1), self._ready_check))
        if not self._is_over(state):
            asks = {seat: _ask(self, state.rung, order) for seat, order in enumerate(state.orders)}
            return Step(asks, pace=RUNG_SECONDS)
        ranks = [(seat not in state.dropped, hand) for seat, hand in enumerate(state.hands)]
        winners = [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]
        return pots.award([self.ladder[state.rung]] * 2, winners, luck=0)

    def advance(self, state: Climb, moves: Mapping[int, Move]) -> Climb:
        orders = (as_number(moves[0]), as_number(moves[1]))
        if not state.orders:
            return Climb(state.hands, orders)
        dropped = tuple([seat for seat in (0, 1) if orders[seat] == self.ladder[state.rung]])
        return Climb(state.hands, orders, state.rung + (not dropped), dropped)

    def view(self, state: Climb, seat: int | None) -> View:
        showdown = self._is_over(state) and len(state.dropped) != 1
        return View(
            seat,
            state.hands if showdown else pots.own_hand(state.hands, seat),
            tuple([(who, self.ladder[state.rung]) for who in state.dropped]),
            stage=state.rung + bool(state.orders),
        )

    def _is_over(self, state: Climb) -> bool:
        return bool(state.dropped) or self.ladder[state.rung] == self.stack

    @cached_property
    def _ready_check(self) -> Ask:
        return Ask(
            verb="bet",
            moves=self.ladder,
            default=self.ante,
            quick={phrase("Ready"): self.stack},
            prompt=phrase(
                "Say you are ready, or set a secret drop price {span}.", span=pots.span(self.ladder)
            ),
            words=pots.end_words(self.ladder)
            | dict.fromkeys(("ready", "stay"), self.stack)
            | dict.fromkeys(("ante", "drop"), self.ante),
        )

    def rules(self) -> tuple[str, str, str]:
        return (
            phrase(
                "You each get a secret hand from {lowest:.4f} to {highest:.4f}. High is good.",
                **pots.SPAN,
            ),
            phrase(
                "A price climbs from {ante:,} to {stack:,}, a step every few seconds. Drop out "
                "first, and you pay your rival that price.",
                ante=self.ante,
                stack=self.stack,
            ),
            phrase(
                "If both drop at one price, or it reaches {stack:,}, the higher hand wins it.",
                stack=self.stack,
            ),
        )

    def example(self) -> str:
        price = self.ladder[:-1][:3][-1]
        return phrase(
            "At a price of {price:,}, you stay in and your rival drops. They pay you {price:,}, "
            "even if their hand was higher.",
            price=price,
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        if not view.stage:
            return [
                phrase("The price starts at {ante:,} once both players are ready.", ante=self.ante)
            ]
        return [phrase("The price is **{price:,}**.", price=self.ladder[view.stage - 1])]

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        price, winner = self.ladder[view.stage - 1], result.winners[0]
        name, rival, both = names[winner], names[1 - winner], listed(names)
        if len(view.actions) == 1:
            return phrase(
                "{name} wins {price:,}: {rival} dropped first, and pays that price.",
                name=name,
                price=price,
                rival=rival,
            )
        if len(result.winners) > 1 and view.actions:
            return phrase(
                "{both} draw: both dropped at {price:,}, and their hands are equal.",
                both=both,
                price=price,
            )
        if len(result.winners) > 1:
            return phrase(
                "{both} draw: both stayed in to the end, and their hands are equal.", both=both
            )
        if view.actions:
            return phrase(
                "{name} wins {price:,}: both dropped at {price:,}, so the higher hand takes it.",
                name=name,
                price=price,
            )
        return phrase(
            "{name} wins {price:,}: both stayed in to the end, so the higher hand takes it.",
            name=name,
            price=price,
        )

    def story(self, view: View, result: Result) -> Story | None:
        price, looks = self.ladder[view.stage - 1], pots.looks(self, view)
        if price == self.ante or len(result.winners) > 1:
            return None
        (winner,) = result.winners
        if len(view.actions) == 1:
            story = pots.bluff(
                winner,
                looks[winner],
                price,
                lambda hand: phrase("{hand} stayed in, and won", hand=hand),
            )
            if story or 3 * price < 2 * self.stack:
                return story
            detail = phrase("Still in when the rival dropped at {price:,}", price=price)
            return Story(
                Feat.NERVE, winner, phrase("Nerve holds to {price:,}", price=price), detail
            )
        if story := pots.photo_finish(winner, looks[winner], looks[1 - winner]):
            return story
        if view.actions:
            detail = phrase("The better hand took a double drop at {price:,}", price=price)
            return Story(Feat.COLLISION, None, phrase("Both drop at once"), detail)
        return Story(
            Feat.NERVE,
            winner,
            phrase("Neither one blinks"),
            phrase("All the way to {price:,}", price=price),
        )

    def hand_look(self, hand: int) -> HandLook:
        return pots.meter(hand, hand)

    def move_look(self, view: View, seat: int) -> MoveLook:
        price = dict(view.actions).get(seat)
        return MoveLook(
            "words",
            phrase("stayed in") if price is None else phrase("out at {price:,}", price=price),
        )

    def options_text(self) -> str:
        return phrase("Prices {span}", span=pots.span(self.ladder))

    def hand_text(self, hand: int) -> str:
        return pots.decimal(hand)

    def hand_hint(self, hand: int) -> str:
        return pots.beats(hand, self.hand_values)

    def move_text(self, move: Move) -> str:
        return (
            phrase("chose to stay in")
            if move == self.stack
            else phrase("chose to drop at {move:,}", move=move)
        )


@lru_cache(maxsize=1_024)
def _ask(game: Clock, rung: int, order: int) -> Ask:
    price = game.ladder[rung]
    return Ask(
        verb="bet",
        moves=game.ladder[rung:],
        default=order,
        # Staying comes first, where Ready was, so that a double tap cannot drop.
        quick={phrase("Stay in"): game.stack, phrase("Drop at {price:,}", price=price): price},
        prompt=phrase(
            "Stay in, drop, or set a secret drop price {span}.", span=pots.span(game.ladder[rung:])
        ),
        words=pots.end_words(game.ladder[rung:])
        | {"drop": price, "stay": game.stack, "stay in": game.stack},
        standing=True,
    )
