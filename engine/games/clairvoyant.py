"""The clairvoyant knows whether she has won. The defender can only guess."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from engine import options
from engine.chance import Chance
from engine.drama import Feat, HandLook, Story
from engine.game import Move, Result, Step, TurnBased, View
from engine.games import pots, turns

CLAIRVOYANT, DEFENDER = 0, 1
LOSER, WINNER = 0, 1


class Streets(NamedTuple):
    cards: tuple[int, ...]
    """The one that she holds, then those that redraws would bring."""
    actions: tuple[tuple[int, Move], ...] = ()


def _count(actions: Sequence[tuple[int, Move]], *kinds: str) -> int:
    return sum([move in kinds for _, move in actions])


@dataclass(frozen=True)
class Clairvoyant(TurnBased[Streets]):
    ante: int = options.number(10, "what each player puts in first")
    streets: int = options.number(2, "rounds of betting", most=3)
    chance: Fraction = options.probability(Fraction(1, 4), "how often a card is a winner")
    redraw: bool = options.switch(True, "whether an early check brings a fresh card")

    key = "clairvoyant"
    title = "Clairvoyant"
    pitch = "One of you knows who has won. The other must spot the bluff."
    seat_range = range(2, 3)
    default_seats = 2
    unit_name = "ante"
    family = "engine.families.clairvoyant:family"
    asks_are_public = True
    usual_seconds = 26
    round_hands = 2
    roles = ("clairvoyant", "defender")
    presets = {
        "One street": "streets=1",
        "Two streets": "streets=2",
        "Flush threat": "streets=2 chance=4/9 redraw=false",
    }

    @property
    def unit(self) -> int:
        return self.ante

    @property
    def hand_values(self) -> int:
        return 2

    def most_at_stake(self) -> int:
        return self._each_has_in(calls=self.streets)

    def deal(self, seats: int, chance: Chance) -> Streets:
        winners, cards = self.chance.as_integer_ratio()
        draws = range(self.streets if self.redraw else 1)
        return Streets(tuple([int(chance.below(cards, f"card {n}") < winners) for n in draws]))

    def hand_chances(self, seat: int) -> Sequence[float]:
        return [float(1 - self.chance), float(self.chance)] if seat == CLAIRVOYANT else [1]

    def dealt(self, hands: tuple[int, int]) -> Streets:
        return Streets((hands[CLAIRVOYANT],) * self.streets)

    def just_redrew(self, state: Streets) -> bool:
        checked = bool(state.actions) and state.actions[-1][1] == "check"
        return self.redraw and checked and not self._is_showdown(state.actions)

    def next_step(self, state: Streets) -> Step | Result:
        actions = state.actions
        each, last = self._each_has_in(_count(actions, "call")), actions[-1][1] if actions else None
        if last == "fold":
            return pots.award([each, each], [CLAIRVOYANT], luck=0)
        if self._is_showdown(actions):
            winner = CLAIRVOYANT if state.cards[0] == WINNER else DEFENDER
            return pots.award([each, each], [winner], luck=0)
        if last == "bet":
            labels = {"fold": "Fold", "call": f"Call {2 * each:,}"}
            return Step({DEFENDER: turns.ask(labels, {str(2 * each): "call"})})
        labels = {"check": "Check", "bet": f"Bet {2 * each:,}"}
        return Step({CLAIRVOYANT: turns.ask(labels, {str(2 * each): "bet", "pot": "bet"})})

    def advance(self, state: Streets, moves: Mapping[int, Move]) -> Streets:
        after = Streets(state.cards, (*state.actions, *moves.items()))
        return Streets(after.cards[1:], after.actions) if self.just_redrew(after) else after

    def view(self, state: Streets, seat: int | None) -> View:
        shown = seat == CLAIRVOYANT or self._is_showdown(state.actions)
        return View(seat, (state.cards[0] if shown else None, None), state.actions)

    def _each_has_in(self, calls: int) -> int:
        return int(self.ante * 3**calls)

    def _is_showdown(self, actions: Sequence[tuple[int, Move]]) -> bool:
        gave_up = bool(actions) and actions[-1][1] == "check" and _count(actions, "call") > 0
        return gave_up or _count(actions, "check", "call") == self.streets

    def rules(self) -> tuple[str, str, str]:
        rounds = "Once" if self.streets == 1 else f"In up to {self.streets} rounds"
        fresh = " A check before any call brings a fresh card." * (self.redraw and self.streets > 1)
        return (
            f"You each put in {self.ante:,}. Only the clairvoyant sees the card, which is a winner "
            f"{self.chance} of the time. You swap roles each hand.",
            f"{rounds}, the clairvoyant checks (passes) or bets as much as the pot. "
            f"The defender folds, or calls (matches the bet).{fresh}",
            "If nobody folds, the card is shown at the end"
            + ", or at a check after a call" * (self.streets > 2)
            + ". A winner takes the pot; a loser gives it to the defender.",
        )

    def example(self) -> str:
        return (
            f"You see a loser, and bet {2 * self.ante:,} anyway. "
            f"The defender folds, so your bluff wins their {self.ante:,}."
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        pot = 2 * self._each_has_in(_count(view.actions, "call"))
        bet = pot if view.line.endswith("bet") else 0
        street = _count(view.actions, "check", "call") + 1
        fresh = " The card is a fresh one." if self.redraw and view.line.endswith("check") else ""
        return [
            f"Betting round {street} of {self.streets}. "
            f"A card wins {self.chance} of the time.{fresh}",
            *turns.situation(self, view, names, pot + bet, DEFENDER, bet),
        ]

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        (winner,) = result.winners
        if view.line.endswith("fold"):
            why = f"{names[DEFENDER]} folded"
            why += ", so the card stays hidden" * (view.hands[CLAIRVOYANT] is None)
        elif winner == CLAIRVOYANT:
            why = "nobody folded, and their card was a winner"
        elif "call" in view.line:
            why = f"they called a bluff, since {names[CLAIRVOYANT]} held a loser"
        else:
            why = f"nobody bet, and {names[CLAIRVOYANT]} held a loser"
        return f"{names[winner]} wins {result.payoffs[winner]:,}: {why}."

    def story(self, view: View, result: Result) -> Story | None:
        (winner,) = result.winners
        prize = result.payoffs[winner]
        if view.line.endswith("fold"):
            return pots.bluff(winner, pots.looks(self, view)[winner], prize, "bet, and got a fold")
        if winner == DEFENDER and "call" in view.line:
            detail = f"The defender called, and won {prize:,}"
            return Story(Feat.CAUGHT_A_BLUFF, winner, "A bluff is caught", detail)
        return None

    def holds_a_hand(self, seat: int) -> bool:
        return seat == CLAIRVOYANT

    def hand_look(self, hand: int) -> HandLook:
        return HandLook("word", "a winning card" if hand == WINNER else "a losing card", hand)

    def options_text(self) -> str:
        rounds = f"{self.streets} betting round{'s' * (self.streets > 1)}"
        redraw = "" if self.redraw else " · no fresh cards"
        return f"Ante {self.ante:,} · {rounds} · {self.chance} of cards win{redraw}"

    def hand_text(self, hand: int) -> str:
        return "winner" if hand == WINNER else "loser"

    def hand_hint(self, hand: int) -> str:
        return "you win if it is shown" if hand == WINNER else "you win only if they fold"

    def move_text(self, move: Move) -> str:
        return turns.PAST[str(move)]
