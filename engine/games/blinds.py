"""Blinds: heads-up poker before the flop, with one number for a hand. Low is best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine import options
from engine.chance import Chance
from engine.drama import WEAK, Feat, HandLook, Story
from engine.game import Ask, Move, Result, Step, TurnBased, View
from engine.games import pots, turns

OPENS = {"limp": 2, "min-raise": 4, "triple": 6}
"""What each way in brings the small blind's bet to, in small blinds."""
POT_RAISE = 3


class Betting(NamedTuple):
    hands: tuple[int, ...]
    moves: tuple[Move, ...] = ()
    """The seats take turns, the small blind first."""


@dataclass(frozen=True)
class Blinds(TurnBased[Betting]):
    blind: int = options.number(5, "the small blind; the big blind is twice that")
    opens: str = options.choice(("all", *OPENS), "the small blind's ways in")
    reraise: bool = options.switch(True, "whether the big blind may raise")

    key = "blinds"
    title = "Blinds"
    pitch = "One round of poker for two: fold, call or raise. Low hands win."
    seat_range = range(2, 3)
    default_seats = 2
    unit_name = "small blind"
    family = "engine.families.blinds:family"
    asks_are_public = True
    usual_seconds = 19
    round_hands = 2
    roles = ("small blind", "big blind")
    presets = {
        "Limp or fold": "opens=limp reraise=false",
        "Min-raise": "opens=min-raise",
        "Triple or fold": "opens=triple reraise=false",
    }

    @property
    def unit(self) -> int:
        return self.blind

    @property
    def hand_values(self) -> int:
        return pots.HAND_VALUES

    def most_at_stake(self) -> int:
        return self.blind * OPENS[self._ways_in()[-1]] * (POT_RAISE if self.reraise else 1)

    def deal(self, seats: int, chance: Chance) -> Betting:
        return Betting(pots.deal_hands(seats, self.hand_values, chance))

    def hand_chances(self, seat: int) -> Sequence[float]:
        return [1 / self.hand_values] * self.hand_values

    def dealt(self, hands: tuple[int, int]) -> Betting:
        return Betting(hands)

    def next_step(self, state: Betting) -> Step | Result:
        hands, moves = state
        bets, mover = self._bets(moves), len(moves) % 2
        if moves[-1:] == ("fold",):
            return pots.award(bets, [mover], luck=0)
        if _is_showdown(moves):
            return pots.award(bets, [seat for seat in (0, 1) if hands[seat] == min(hands)], luck=0)
        if not moves:
            legal = ["fold", *self._ways_in()]
        else:
            legal = ["check"] if bets[0] == bets[1] else ["fold", "call"]
            legal += ["raise"] if self.reraise and mover == 1 else []
        totals = {move: self._bets((*moves, move))[mover] for move in legal}
        return Step({mover: self._ask(totals, bets[mover])})

    def advance(self, state: Betting, moves: Mapping[int, Move]) -> Betting:
        return Betting(state.hands, (*state.moves, *moves.values()))

    def view(self, state: Betting, seat: int | None) -> View:
        hands = state.hands if _is_showdown(state.moves) else pots.own_hand(state.hands, seat)
        return View(seat, hands, tuple([(n % 2, move) for n, move in enumerate(state.moves)]))

    def _ways_in(self) -> list[str]:
        return list(OPENS) if self.opens == "all" else [self.opens]

    def _bets(self, moves: Sequence[Move]) -> list[int]:
        bets = [self.blind, 2 * self.blind]
        for turn, move in enumerate(moves):
            if move in OPENS:
                bets[0] = self.blind * OPENS[str(move)]
            elif move in ("call", "raise"):
                bets[turn % 2] = max(bets) * (POT_RAISE if move == "raise" else 1)
        return bets

    def _ask(self, totals: dict[str, int], already_in: int) -> Ask:
        labels, words = {}, {}
        for move, total in totals.items():
            labels[move] = move.capitalize()
            if move in ("call", "limp"):
                labels[move] += f" (+{total - already_in:,})"
                words["call"] = move
            elif total > already_in:
                labels[move] += f" to {total:,}"
                words[str(total)] = move
        if self.opens in totals and self.opens != "limp":
            words["raise"] = self.opens
        return turns.ask(labels, words)

    def rules(self) -> tuple[str, str, str]:
        ways = [
            "limp (match it)" if way == "limp" else f"raise to {self.blind * OPENS[way]:,}"
            for way in self._ways_in()
        ]
        if self.opens == "limp":
            reply = " The big blind may then triple it." if self.reraise else ""
        else:
            triple = ", match that or triple it" if self.reraise else " or match that"
            reply = f" After a raise, the big blind may fold{triple}."
            reply += " They may triple a limp too." * (self.opens == "all" and self.reraise)
        return (
            "You each get a secret hand from 0.0000 to 0.9999. **Low** is good.",
            f"The big blind puts in {2 * self.blind:,}. The small blind puts in {self.blind:,}, "
            f"and may {', '.join(['fold', *ways[:-1]])} or {ways[-1]}.{reply}",
            "Fold, and you lose what you put in. If nobody folds, the lower hand takes the pot. "
            "Then you swap roles.",
        )

    def example(self) -> str:
        bet = self.blind * OPENS[self._ways_in()[-1]]
        move = "match their" if self.opens == "limp" else "raise to"
        return (
            f"You {move} {bet:,} with 0.1500. They stay in with 0.4000. "
            f"Yours is lower, so you win their {bet:,}."
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        bets = self._bets([move for _, move in view.actions])
        can_call = bool(view.actions) or "limp" in self._ways_in()
        to_call = max(bets) - min(bets) if can_call else 0
        return turns.situation(self, view, names, sum(bets), len(view.actions) % 2, to_call)

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        if len(result.winners) > 1:
            return f"{pots.listed(names)} split the pot: their hands are equal."
        winner = result.winners[0]
        folded = view.actions[-1][1] == "fold"
        why = f"{names[1 - winner]} folded" if folded else "nobody folded, so the lower hand wins"
        return f"{names[winner]} wins {result.payoffs[winner]:,}: {why}."

    def story(self, view: View, result: Result) -> Story | None:
        if len(result.winners) > 1 or len(view.actions) < 2:
            return None
        (winner,), looks = result.winners, pots.looks(self, view)
        own, other, prize = looks[winner], looks[1 - winner], result.payoffs[winner]
        answerer, answer = view.actions[-1]
        if answer == "fold":
            return pots.bluff(winner, own, prize, "raised, and got a fold")
        if own and other and (answerer, answer) == (winner, "call") and other.strength < WEAK:
            detail = f"{own.name} called the raise, and won {prize:,}"
            return Story(Feat.CAUGHT_A_BLUFF, winner, "A bluff is caught", detail)
        return pots.photo_finish(winner, own, other)

    def hand_look(self, hand: int) -> HandLook:
        return pots.meter(hand, self.hand_values - 1 - hand)

    def options_text(self) -> str:
        return (
            f"Blinds of {self.blind:,} and {2 * self.blind:,}"
            + f" · open with a {self.opens} or fold" * (self.opens != "all")
            + " · the big blind cannot raise" * (not self.reraise)
        )

    def hand_text(self, hand: int) -> str:
        return pots.decimal(hand)

    def hand_hint(self, hand: int) -> str:
        return f"low is good: it {pots.beats(self.hand_values - 1 - hand, self.hand_values)}"

    def move_text(self, move: Move) -> str:
        if move in OPENS and move != "limp":
            return f"raised to {self.blind * OPENS[str(move)]:,}"
        return turns.PAST[str(move)]


def _is_showdown(moves: Sequence[Move]) -> bool:
    return bool(moves) and moves[-1] in ("check", "call")
