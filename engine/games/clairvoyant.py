"""The clairvoyant knows whether she has won. The defender can only guess."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from engine import options
from engine.chance import Chance
from engine.drama import Feat, HandLook, Story
from engine.game import Move, Result, Step, TurnBased, View
from engine.games import pots, turns
from engine.phrases import joined, opening, phrase, phrase_as, plural, sentences

CLAIRVOYANT, DEFENDER = 0, 1
LOSER, WINNER = 0, 1


class Streets(NamedTuple):
    cards: tuple[int, ...]
    """The one that she holds, then those that redraws would bring."""
    actions: tuple[tuple[int, Move], ...] = ()


def _count(actions: Sequence[tuple[int, Move]], *kinds: str) -> int:
    return sum([move in kinds for _, move in actions])


@lru_cache(maxsize=256)
def _step(mover: int, pot: int) -> Step:
    if mover == DEFENDER:
        labels = {"fold": opening(turns.name("fold")), "call": phrase("Call {pot:,}", pot=pot)}
        return Step({DEFENDER: turns.ask(labels, {str(pot): "call"})})
    labels = {"check": opening(turns.name("check")), "bet": phrase("Bet {pot:,}", pot=pot)}
    return Step({CLAIRVOYANT: turns.ask(labels, {str(pot): "bet", "pot": "bet"})})


@dataclass(frozen=True)
class Clairvoyant(TurnBased[Streets]):
    ante: int = options.number(10, phrase("what each player puts in first"))
    streets: int = options.number(2, phrase("rounds of betting"), most=3)
    chance: Fraction = options.probability(Fraction(1, 4), phrase("how often a card is a winner"))
    redraw: bool = options.switch(True, phrase("whether an early check brings a fresh card"))

    key = "clairvoyant"
    title = phrase("Clairvoyant")
    pitch = phrase("One of you knows who has won. The other must spot the bluff.")
    seat_range = range(2, 3)
    default_seats = 2
    kind = "betting"
    unit_name = "ante"
    family = "engine.families.clairvoyant:family"
    asks_are_public = True
    usual_seconds = 26
    round_hands = 2
    roles = (phrase("clairvoyant"), phrase("defender"))
    presets = {
        phrase("One street"): "streets=1",
        phrase("Two streets"): "streets=2",
        phrase("Flush threat"): "streets=2 chance=4/9 redraw=false",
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
        return _step(DEFENDER if last == "bet" else CLAIRVOYANT, 2 * each)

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
        betting = [
            phrase("Once, the clairvoyant checks (passes) or bets as much as the pot.")
            if self.streets == 1
            else phrase(
                "In up to {streets} rounds, the clairvoyant checks (passes) or bets as much as "
                "the pot.",
                streets=self.streets,
            ),
            phrase("The defender folds, or calls (matches the bet)."),
        ]
        if self.redraw and self.streets > 1:
            betting.append(phrase("A check before any call brings a fresh card."))
        shown = phrase("If nobody folds, the card is shown at the end.")
        if self.streets > 2:
            shown = phrase(
                "If nobody folds, the card is shown at the end, or at a check after a call."
            )
        return (
            phrase(
                "You each put in {ante:,}. Only the clairvoyant sees the card, which is a winner "
                "{chance} of the time. You swap roles each hand.",
                ante=self.ante,
                chance=self.chance,
            ),
            sentences(*betting),
            sentences(shown, phrase("A winner takes the pot; a loser gives it to the defender.")),
        )

    def example(self) -> str:
        return phrase(
            "You see a loser, and bet {bet:,} anyway. The defender folds, so your bluff wins "
            "their {ante:,}.",
            bet=2 * self.ante,
            ante=self.ante,
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        pot = 2 * self._each_has_in(_count(view.actions, "call"))
        bet = pot if view.line.endswith("bet") else 0
        street = _count(view.actions, "check", "call") + 1
        is_fresh = self.redraw and view.line.endswith("check")
        return [
            sentences(
                phrase(
                    "Betting round {street} of {streets}. A card wins {chance} of the time.",
                    street=street,
                    streets=self.streets,
                    chance=self.chance,
                ),
                phrase("The card is a fresh one.") if is_fresh else "",
            ),
            *turns.situation(self, view, names, pot + bet, DEFENDER, bet),
        ]

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        (winner,) = result.winners
        name, rival, chips = names[winner], names[1 - winner], result.payoffs[winner]
        if view.line.endswith("fold") and view.hands[CLAIRVOYANT] is None:
            return phrase(
                "{name} wins {chips:,}: {rival} folded, so the card stays hidden.",
                name=name,
                chips=chips,
                rival=rival,
            )
        if view.line.endswith("fold"):
            return phrase(
                "{name} wins {chips:,}: {rival} folded.", name=name, chips=chips, rival=rival
            )
        if winner == CLAIRVOYANT:
            return phrase(
                "{name} wins {chips:,}: nobody folded, and their card was a winner.",
                name=name,
                chips=chips,
            )
        if "call" in view.line:
            return phrase(
                "{name} wins {chips:,}: they called a bluff, since {rival} held a loser.",
                name=name,
                chips=chips,
                rival=rival,
            )
        return phrase(
            "{name} wins {chips:,}: nobody bet, and {rival} held a loser.",
            name=name,
            chips=chips,
            rival=rival,
        )

    def story(self, view: View, result: Result) -> Story | None:
        (winner,) = result.winners
        prize = result.payoffs[winner]
        if view.line.endswith("fold"):
            look = pots.looks(self, view)[winner]
            return pots.bluff(
                winner, look, prize, lambda hand: phrase("{hand} bet, and got a fold", hand=hand)
            )
        if winner == DEFENDER and "call" in view.line:
            detail = phrase("The defender called, and won {prize:,}", prize=prize)
            return Story(Feat.CAUGHT_A_BLUFF, winner, phrase("A bluff is caught"), detail)
        return None

    def holds_a_hand(self, seat: int) -> bool:
        return seat == CLAIRVOYANT

    def hand_look(self, hand: int) -> HandLook:
        return HandLook(
            "word", phrase("a winning card") if hand == WINNER else phrase("a losing card"), hand
        )

    def options_text(self) -> str:
        rounds = plural("{n} betting round", "{n} betting rounds", self.streets)
        parts = [
            phrase("Ante {ante:,}", ante=self.ante),
            rounds,
            phrase("{chance} of cards win", chance=self.chance),
        ]
        return joined(" · ", parts + [phrase("no fresh cards")] * (not self.redraw))

    def hand_text(self, hand: int) -> str:
        return phrase_as("card", "winner") if hand == WINNER else phrase_as("card", "loser")

    def held_text(self, hand: int) -> str:
        return phrase("a winning card") if hand == WINNER else phrase("a losing card")

    def hand_hint(self, hand: int) -> str:
        return (
            phrase("you win if it is shown")
            if hand == WINNER
            else phrase("you win only if they fold")
        )

    def move_text(self, move: Move) -> str:
        return turns.PAST[str(move)]
