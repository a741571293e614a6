"""What every game must do, whatever its rules. A package's tests call `check` on its own game."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

from engine import options
from engine.chance import Chance, Deck
from engine.family import family_of
from engine.game import AnyGame, Ask, Move, Result, Step, replay
from engine.moves import written
from engine.solvers import solve

MOST_STEPS = 200


class Played(NamedTuple):
    seed: bytes
    states: list[Any]
    steps: list[Mapping[int, Move]]
    result: Result


@dataclass(frozen=True, slots=True)
class _Mixed(Chance):
    """Takes the draws with these labels from another seed."""

    labels: frozenset[str]
    source: Chance

    def draw(self, label: str) -> int:
        return self.source.draw(label) if label in self.labels else Chance.draw(self, label)


def check(rules: type[AnyGame], *variants: str) -> None:
    """Raises `AssertionError` at the first fault. `variants` are options to try, like `stake=1`."""
    for game, seats in tables(rules, *variants):
        for rule in RULES:
            rule(game, seats)
    solver_moves_legally(rules(), rules.default_seats)


def tables(rules: type[AnyGame], *variants: str) -> Iterator[tuple[AnyGame, int]]:
    for given in ("", *variants, *rules.presets.values()):
        for seats in sorted({rules.seat_range[0], rules.default_seats, rules.seat_range[-1]}):
            yield options.configure(rules, options.split(given)), seats


def redealt(state: Any, seed: bytes, other: bytes) -> Chance:
    """Deals from the `other` seed all but the cards that `state`, dealt from `seed`, has turned."""
    return _Mixed(other, _labels(state, turned=True), Chance(seed))


def hands_end_conserve_chips_and_replay(game: AnyGame, seats: int) -> None:
    for seed, states, steps, (payoffs, winners, house) in _hands(game, seats, 150):
        assert type(payoffs) is type(winners) is tuple, "payoffs and winners must be tuples"
        assert [type(each) for each in payoffs] == [int] * seats, "each seat needs a whole payoff"
        assert sum(payoffs) + house == 0 <= house, "the payoffs and the house must sum to 0"
        assert min(payoffs) >= -game.most_at_stake(), "a seat lost more than most_at_stake()"
        assert replay(game, seats, seed, steps) == states[-1], "a hand must replay the same"
        assert hasattr(states[0], "_asdict"), "a state must be a NamedTuple, for receipts"


def offered_moves_are_legal_and_read_back(game: AnyGame, seats: int) -> None:
    for _, _, ask in _asks(game, seats, 10):
        assert ask.verb in ("bet", "pick"), "an ask's verb must be bet or pick"
        assert 1 <= len(set(ask.quick.values())) == len(ask.quick) <= 5, "give 1 to 5 quick moves"
        assert ask.default is None or ask.allows(ask.default), "the default must be legal"
        for move in [*ask.quick.values(), *ask.words.values(), ask.moves[0], ask.moves[-1]]:
            assert ask.allows(move) and ask.read(written(move)) == move, f"{move} is misread"
            assert ask.space.restore(written(move)) == move, f"{move!r} is stored as another move"


def no_seat_is_shown_anothers_deal(game: AnyGame, seats: int) -> None:
    """Deals again, with the same moves and turned cards. Only a seat's hand may change its view."""
    for seed, states, steps, _ in _hands(game, seats, 20):
        for done, state in enumerate(states[:-1]):
            public, shown = game.view(state, None), defaultdict(set)
            assert public.hands == (None,) * seats, "the public sees a hand before the end"
            for redeal in range(12):
                chance = redealt(state, seed, bytes([redeal]) * 32)
                other = _replay(game, seats, chance, steps[:done])
                step = game.next_step(other)
                assert isinstance(step, Step), "the length of a hand gives its deal away"
                assert game.view(other, None) == public, "the public view gives the deal away"
                for seat in range(seats):
                    view = game.view(other, seat)
                    others = [hand for at, hand in enumerate(view.hands) if at != seat]
                    assert others == [None] * (seats - 1), "a seat sees another's hand"
                    shown[seat, view.hand].add(repr((view, step.asks.get(seat))))
            assert all(len(each) == 1 for each in shown.values()), "a seat can tell another's hand"


def no_card_shows_before_it_is_turned(game: AnyGame, seats: int) -> None:
    """Shuffles the rest of each deck. Nothing may change, even once the hand is over."""
    for seed, states, steps, _ in _hands(game, seats, 20):
        for done, state in enumerate(states):
            unturned = _labels(state, turned=False)
            for redeal in range(4 if unturned else 0):
                chance = _Mixed(seed, unturned, Chance(bytes([redeal])))
                other = _replay(game, seats, chance, steps[:done])
                for seat in (None, *range(seats)):
                    is_same = game.view(other, seat) == game.view(state, seat)
                    assert is_same, "a view gives away a card that is not turned"
                is_same = game.next_step(other) == game.next_step(state)
                assert is_same, "a step gives away a card that is not turned"


def public_asks_are_alike(game: AnyGame, seats: int) -> None:
    """The public table shows one seat's buttons to all."""
    for hand in _hands(game, seats, 20 if game.asks_are_public else 0):
        for step in map(game.next_step, hand.states[:-1]):
            assert isinstance(step, Step)
            buttons = {repr((ask.quick, ask.spent)) for ask in step.asks.values()}
            assert len(buttons) == 1, "asks_are_public, but the seats' quick moves differ"


def views_can_be_shown(game: AnyGame, seats: int) -> None:
    names = [f"<{seat}>" for seat in range(seats)]
    for _, states, _, _ in _hands(game, seats, 10):
        for state in states:
            view, step = game.view(state, None), game.next_step(state)
            hash(view)  # Screens are cached by view, so its facts hold no list or dict.
            assert "Deck(" not in repr(view), "a view holds a deck: give it `Deck.shown`"
            if isinstance(step, Step):
                assert step.out.isdisjoint(step.asks), "a seat that is out is asked to move"
                assert all(game.situation(view, names)), "a line of the situation is empty"


def a_verdict_names_every_winner(game: AnyGame, seats: int) -> None:
    names = [f"<{seat}>" for seat in range(seats)]
    for _, states, _, result in _hands(game, seats, 50):
        verdict = game.verdict(game.view(states[-1], None), result, names)
        assert verdict.endswith("."), "a verdict must be a sentence"
        assert all(names[seat] in verdict for seat in result.winners), "a winner is not named"


def options_survive_storage(game: AnyGame, seats: int) -> None:
    for stored in (options.split(options.as_text(game)), options.values(game)):
        assert options.configure(type(game), stored) == game, "the options do not read back"


def solver_moves_legally(game: AnyGame, seats: int) -> None:
    policy = solve(game, seats) if family_of(game).solver else None
    for state, seat, ask in _asks(game, seats, 30):
        if policy is not None and len(ask.moves) > 1 and not ask.standing:
            node = policy[game.view(state, seat).line]
            assert all(map(ask.allows, node.actions)), "the solver makes an illegal move"
            assert game.hand_values % len(node.rows) == 0, "its rows must divide the hands evenly"
            is_mix = node.rows.min() >= 0 and abs(node.rows.sum(axis=1) - 1).max() < 1e-6
            assert is_mix, "each of its rows must be chances that sum to 1"


RULES = (
    hands_end_conserve_chips_and_replay,
    offered_moves_are_legal_and_read_back,
    no_seat_is_shown_anothers_deal,
    no_card_shows_before_it_is_turned,
    public_asks_are_alike,
    views_can_be_shown,
    a_verdict_names_every_winner,
    options_survive_storage,
)


def _hands(game: AnyGame, seats: int, count: int) -> Iterator[Played]:
    """Played mostly with the quick moves, so that ties happen."""
    for seed in (number.to_bytes(32) for number in range(count)):
        chance, steps = Chance(seed), list[Mapping[int, Move]]()
        states = [game.deal(seats, chance)]
        while isinstance(step := game.next_step(states[-1]), Step):
            assert step.asks and len(steps) < MOST_STEPS, "the hand does not end"
            usual, moves = chance.fraction(f"usual {len(steps)}") < 0.7, {}
            for seat, ask in step.asks.items():
                offered = list(ask.quick.values()) if usual and ask.quick else ask.moves
                moves[seat] = offered[chance.below(len(offered), f"try {len(steps)} {seat}")]
            steps.append(moves)
            states.append(game.advance(states[-1], moves))
        yield Played(seed, states, steps, step)


def _labels(state: Any, turned: bool) -> frozenset[str]:
    """Of the draws behind a state's decks: those of the cards turned, or of the others."""
    return frozenset(
        deck.label(place)
        for deck in state
        if isinstance(deck, Deck)
        for place in range(len(deck.cards))
        if (place < deck.turned) == turned
    )


def _replay(game: AnyGame, seats: int, chance: Chance, steps: Sequence[Mapping[int, Move]]) -> Any:
    return reduce(game.advance, steps, game.deal(seats, chance))


def _asks(game: AnyGame, seats: int, hands: int) -> Iterator[tuple[Any, int, Ask]]:
    for hand in _hands(game, seats, hands):
        for state in hand.states:
            if isinstance(step := game.next_step(state), Step):
                yield from ((state, seat, ask) for seat, ask in step.asks.items())
