"""Blinds: heads-up poker before the flop, with one number for a hand. Low is best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine import options
from engine.chance import Chance
from engine.drama import WEAK, Feat, HandLook, Story
from engine.game import Ask, Move, Result, Step, TurnBased, View
from engine.games import pots, turns
from engine.phrases import either, figure, joined, listed, opening, phrase, phrase_as, sentences

OPENS = {"limp": 2, "min-raise": 4, "triple": 6}
"""What each way in brings the small blind's bet to, in small blinds."""
POT_RAISE = 3


class Betting(NamedTuple):
    hands: tuple[int, ...]
    moves: tuple[Move, ...] = ()
    """The seats take turns, the small blind first."""


@dataclass(frozen=True)
class Blinds(TurnBased[Betting]):
    blind: int = options.number(5, phrase("the small blind; the big blind is twice that"))
    opens: str = options.choice(("all", *OPENS), phrase("the small blind's ways in"))
    reraise: bool = options.switch(True, phrase("whether the big blind may raise"))

    key = "blinds"
    title = phrase("Blinds")
    pitch = phrase("One round of poker for two: fold, call or raise. Low hands win.")
    seat_range = range(2, 3)
    default_seats = 2
    kind = "betting"
    unit_name = "small blind"
    family = "engine.families.blinds:family"
    asks_are_public = True
    usual_seconds = 19
    round_hands = 2
    roles = (phrase("small blind"), phrase("big blind"))
    presets = {
        phrase("Limp or fold"): "opens=limp reraise=false",
        phrase("Min-raise"): "opens=min-raise",
        phrase("Triple or fold"): "opens=triple reraise=false",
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
        return Step({mover: _ask(self.opens, tuple(totals.items()), bets[mover])})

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

    def rules(self) -> tuple[str, str, str]:
        ways = either([turns.name("fold"), *map(self._way_in, self._ways_in())])
        small, big = self.blind, 2 * self.blind
        return (
            phrase(
                "You each get a secret hand from {lowest:.4f} to {highest:.4f}. **Low** is good.",
                **pots.SPAN,
            ),
            sentences(
                phrase(
                    "The big blind puts in {big:,}. The small blind puts in {small:,}, and may "
                    "{ways}.",
                    big=big,
                    small=small,
                    ways=ways,
                ),
                *self._replies(),
            ),
            phrase(
                "Fold, and you lose what you put in. If nobody folds, the lower hand takes the "
                "pot. Then you swap roles."
            ),
        )

    def _way_in(self, way: str) -> str:
        bet = self.blind * OPENS[way]
        return phrase("limp (match it)") if way == "limp" else phrase("raise to {bet:,}", bet=bet)

    def _replies(self) -> list[str]:
        if self.opens == "limp":
            return [phrase("The big blind may then triple it.")] * self.reraise
        if not self.reraise:
            return [phrase("After a raise, the big blind may fold or match that.")]
        reply = phrase("After a raise, the big blind may fold, match that or triple it.")
        return [reply, phrase("They may triple a limp too.")] if self.opens == "all" else [reply]

    def example(self) -> str:
        bet = self.blind * OPENS[self._ways_in()[-1]]
        yours, theirs = self.hand_text(1_500), self.hand_text(4_000)
        return sentences(
            phrase("You match their {bet:,} with {yours}.", bet=bet, yours=yours)
            if self.opens == "limp"
            else phrase("You raise to {bet:,} with {yours}.", bet=bet, yours=yours),
            phrase(
                "They stay in with {theirs}. Yours is lower, so you win their {bet:,}.",
                theirs=theirs,
                bet=bet,
            ),
        )

    def situation(self, view: View, names: Sequence[str]) -> list[str]:
        bets = self._bets([move for _, move in view.actions])
        can_call = bool(view.actions) or "limp" in self._ways_in()
        to_call = max(bets) - min(bets) if can_call else 0
        return turns.situation(self, view, names, sum(bets), len(view.actions) % 2, to_call)

    def verdict(self, view: View, result: Result, names: Sequence[str]) -> str:
        if len(result.winners) > 1:
            return phrase("{names} split the pot: their hands are equal.", names=listed(names))
        winner = result.winners[0]
        name, rival, chips = names[winner], names[1 - winner], result.payoffs[winner]
        if view.actions[-1][1] == "fold":
            return phrase(
                "{name} wins {chips:,}: {rival} folded.", name=name, chips=chips, rival=rival
            )
        return phrase(
            "{name} wins {chips:,}: nobody folded, so the lower hand wins.", name=name, chips=chips
        )

    def story(self, view: View, result: Result) -> Story | None:
        if len(result.winners) > 1 or len(view.actions) < 2:
            return None
        (winner,), looks = result.winners, pots.looks(self, view)
        own, other, prize = looks[winner], looks[1 - winner], result.payoffs[winner]
        answerer, answer = view.actions[-1]
        if answer == "fold":
            return pots.bluff(
                winner, own, prize, lambda hand: phrase("{hand} raised, and got a fold", hand=hand)
            )
        if own and other and (answerer, answer) == (winner, "call") and other.strength < WEAK:
            detail = phrase(
                "{hand} called the raise, and won {prize:,}", hand=own.name, prize=prize
            )
            return Story(Feat.CAUGHT_A_BLUFF, winner, phrase("A bluff is caught"), detail)
        return pots.photo_finish(winner, own, other)

    def hand_look(self, hand: int) -> HandLook:
        return pots.meter(hand, self.hand_values - 1 - hand)

    def options_text(self) -> str:
        small, big, move = self.blind, 2 * self.blind, turns.name(self.opens)
        parts = [phrase("Blinds of {small:,} and {big:,}", small=small, big=big)]
        parts += [phrase("open with a {move} or fold", move=move)] * (self.opens != "all")
        parts += [phrase("the big blind cannot raise")] * (not self.reraise)
        return joined(" · ", parts)

    def hand_text(self, hand: int) -> str:
        return pots.decimal(hand)

    def hand_hint(self, hand: int) -> str:
        percent = 100 * (self.hand_values - 1 - hand) // self.hand_values
        return phrase("low is good: it beats {percent}% of hands", percent=percent)

    def move_text(self, move: Move) -> str:
        if move in OPENS and move != "limp":
            return phrase("raised to {bet:,}", bet=self.blind * OPENS[str(move)])
        return turns.PAST[str(move)]


@lru_cache(maxsize=256)
def _ask(opens: str, totals: tuple[tuple[str, int], ...], already_in: int) -> Ask:
    """`totals` has each legal move, with the bet that it makes."""
    labels, words = {}, {}
    for move, total in totals:
        labels[move] = name = opening(turns.name(move))
        if move in ("call", "limp"):
            labels[move] = joined("", [name, " (", figure(total - already_in, "+,"), ")"])
            words["call"] = move
        elif total > already_in:
            labels[move] = phrase_as("a raise", "{move} to {total:,}", move=name, total=total)
            words[str(total)] = move
    if opens in labels and opens != "limp":
        words["raise"] = opens
    return turns.ask(labels, words)


def _is_showdown(moves: Sequence[Move]) -> bool:
    return bool(moves) and moves[-1] in ("check", "call")
