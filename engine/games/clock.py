"""The clock: a price rises until someone drops.

Every move is a drop price, and stands until it is changed. To drop now is to name the price shown.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from engine import options
from engine.chance import Chance
from engine.drama import Feat, HandLook, MoveLook, Story
from engine.game import Ask, Game, Move, Result, Step, View
from engine.games import pots

RUNG_SECONDS = 3


class Climb(NamedTuple):
    hands: tuple[int, ...]
    orders: tuple[int, ...] = ()
    """Each seat's secret drop price. Empty until the ready check is over."""
    rung: int = 0
    dropped: tuple[int, ...] = ()


@dataclass(frozen=True)
class Clock(Game[Climb]):
    ante: int = options.number(10, "the first price")
    stack: int = options.number(100, "the last price: a showdown")
    step: int = options.number(10, "how much the price rises each time")

    key = "clock"
    title = "Clock"
    pitch = "The price climbs. The first to lose their nerve pays it."
    seat_range = range(2, 3)
    default_seats = 2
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
            asks = {seat: self._rung(state.rung, order) for seat, order in enumerate(state.orders)}
            return Step(asks, pace=RUNG_SECONDS)
        ranks = [(seat not in state.dropped, hand) for seat, hand in enumerate(state.hands)]
        winners = [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]
        return pots.award([self.ladder[state.rung]] * 2, winners, luck=0)

    def advance(self, state: Climb, moves: Mapping[int, Move]) -> Climb:
        orders = (int(moves[0]), int(moves[1]))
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
            quick={"Ready": self.stack},
            prompt=f"Say you are ready, or set a secret drop price {self._prices_from(0)}.",
            words=pots.end_words(self.ladder)
            | dict.fromkeys(("ready", "stay"), self.stack)
            | dict.fromkeys(("ante", "drop"), self.ante),
        )

    def _rung(self, rung: int, order: int) -> Ask:
        price = self.ladder[rung]
        return Ask(
            verb="bet",
            moves=self.ladder[rung:],
            default=order,
            # Staying comes first, where Ready was, so that a double tap cannot drop.
            quick={"Stay in": self.stack, f"Drop at {price:,}": price},
            prompt=f"Stay in, drop, or set a secret drop price {self._prices_from(rung)}.",
            words=pots.end_words(self.ladder[rung:])
            | {"drop": price, "stay": self.stack, "stay in": self.stack},
            standing=True,
        )

    def _prices_from(self, rung: int) -> str:
        return f"from {self.ladder[rung]:,} to {self.stack:,}{pots.gaps(self.ladder[rung:])}"

    def rules(self) -> tuple[str, str, str]:
        return (
            "You each get a secret hand from 0.0000 to 0.9999. High is good.",
            f"A price climbs from {self.ante:,} to {self.stack:,}, a step every few seconds. "
            "Drop out first, and you pay your rival that price.",
            f"If both drop at one price, or it reaches {self.stack:,}, the higher hand wins it.",
        )

    def example(self) -> str:
        price = self.ladder[:-1][:3][-1]
        return (
            f"At a price of {price:,}, you stay in and your rival drops. "
            f"They pay you {price:,}, even if their hand was higher."
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        if not view.stage:
            return [f"The price starts at {self.ante:,} once both players are ready."]
        return [f"The price is **{self.ladder[view.stage - 1]:,}**."]

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        price, winner = self.ladder[view.stage - 1], result.winners[0]
        if len(view.actions) == 1:
            why = f"{names[1 - winner]} dropped first, and pays that price"
            return f"{names[winner]} wins {price:,}: {why}."
        how = f"both dropped at {price:,}" if view.actions else "both stayed in to the end"
        if len(result.winners) > 1:
            return f"{pots.listed(names)} draw: {how}, and their hands are equal."
        return f"{names[winner]} wins {price:,}: {how}, so the higher hand takes it."

    def story(self, view: View, result: Result) -> Story | None:
        price, looks = self.ladder[view.stage - 1], pots.looks(self, view)
        if price == self.ante or len(result.winners) > 1:
            return None
        (winner,) = result.winners
        if len(view.actions) == 1:
            story = pots.bluff(winner, looks[winner], price, "stayed in, and won")
            if story or 3 * price < 2 * self.stack:
                return story
            detail = f"Still in when the rival dropped at {price:,}"
            return Story(Feat.NERVE, winner, f"Nerve holds to {price:,}", detail)
        if story := pots.photo_finish(winner, looks[winner], looks[1 - winner]):
            return story
        if view.actions:
            detail = f"The better hand took a double drop at {price:,}"
            return Story(Feat.COLLISION, None, "Both drop at once", detail)
        return Story(Feat.NERVE, winner, "Neither one blinks", f"All the way to {price:,}")

    def hand_look(self, hand: int) -> HandLook:
        return pots.meter(hand, hand)

    def move_look(self, view: View, seat: int) -> MoveLook:
        price = dict(view.actions).get(seat)
        return MoveLook("words", "stayed in" if price is None else f"out at {price:,}")

    def options_text(self) -> str:
        return f"Prices {self._prices_from(0)}"

    def hand_text(self, hand: int) -> str:
        return pots.decimal(hand)

    def hand_hint(self, hand: int) -> str:
        return pots.beats(hand, self.hand_values)

    def move_text(self, move: Move) -> str:
        return "chose to stay in" if move == self.stack else f"chose to drop at {move:,}"
