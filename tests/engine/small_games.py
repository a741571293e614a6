"""Small games that use what the listed ones do not: a deck, and seats that only watch."""

from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from engine.chance import Deck
from engine.game import Ask, Game, Result, Step, View
from engine.games import GAMES
from engine.moves import written
from engine.outside import register, stored_game


@contextmanager
def listed(*games):
    for rules in games:
        register(rules)
    try:
        yield
    finally:
        for rules in games:
            del GAMES[rules.key]
        stored_game.cache_clear()


class Small(Game):
    seat_range, default_seats, unit_name, unit = range(2, 13), 3, "chip", 1
    pitch, asks_are_public = "A game for tests.", True

    def most_at_stake(self):
        return 200

    def rules(self):
        return "One.", "Two.", "Three."

    def example(self):
        return "An example."

    def verdict(self, view, result, names):
        return f"Best: {', '.join(names[seat] for seat in result.winners)}."

    def paying(self, gains):
        payoffs = tuple(len(gains) * gain - sum(gains) for gain in gains)
        return Result(payoffs, tuple(n for n, gain in enumerate(gains) if gain == max(gains)))


class Run(NamedTuple):
    deck: Deck
    kept: tuple
    actions: tuple = ()


class Turned(NamedTuple):
    cards: tuple
    kept: tuple


@dataclass(frozen=True)
class Stick(Small):
    """Cards turn one by one. Keep the one on show, or wait. Its moves are words like numbers."""

    key, title = "stick", "Stick"
    ask = Ask("pick", ("0", "1"), "1", {"Wait": "0", "Keep": "1"}, "Wait, or keep it.")

    def deal(self, seats, chance):
        return Run(chance.shuffled(range(1, 13), "card").turn(), (0,) * seats)

    def next_step(self, state):
        out = frozenset(seat for seat, card in enumerate(state.kept) if card)
        if all(state.kept) or state.deck.turned == 10:
            return self.paying(state.kept)
        asked = (seat for seat in range(len(state.kept)) if seat not in out)
        return Step(dict.fromkeys(asked, self.ask), out=out)

    def advance(self, state, moves):
        card = state.deck.shown[-1]
        kept = tuple(card if moves.get(n) == "1" else old for n, old in enumerate(state.kept))
        return Run(state.deck.turn(), kept, (*state.actions, *sorted(moves.items())))

    def view(self, state, seat):
        facts = Turned(state.deck.shown, state.kept)
        hands = (None,) * len(state.kept)
        return View(seat, hands, state.actions, facts=facts, point=str(facts.cards[-1]))

    def situation(self, view, names):
        return [f"Turned: {written(view.facts.cards)}."]

    def move_text(self, move):
        return "kept it" if move == "1" else "waited"

    def seat_text(self, view, seat):
        return f"kept {view.facts.kept[seat]}"
