"""What every game must do, whatever its rules. A package's tests call `check` on its own game."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from engine import options
from engine.chance import Chance
from engine.family import family_of
from engine.game import AnyGame, Ask, Move, Result, Step, replay
from engine.solvers import solve

MOST_STEPS = 200


class Played(NamedTuple):
    seed: bytes
    states: list[Any]
    steps: list[Mapping[int, Move]]
    result: Result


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
            assert ask.allows(move) and ask.read(str(move)) == move, f"{move} does not read back"
            is_number = str(move).removeprefix("-").isdecimal()
            assert is_number == isinstance(move, int), f"{move!r} would be stored as a number"


def no_seat_is_shown_anothers_deal(game: AnyGame, seats: int) -> None:
    """Deals again, and makes the same moves. Only a seat's own hand may change what it sees."""
    for _, states, steps, _ in _hands(game, seats, 20):
        for done, state in enumerate(states[:-1]):
            public, shown = game.view(state, None), defaultdict(set)
            assert public.hands == (None,) * seats, "the public sees a hand before the end"
            for redeal in range(12):
                other = replay(game, seats, bytes([redeal]) * 32, steps[:done])
                step = game.next_step(other)
                assert isinstance(step, Step), "the length of a hand gives its deal away"
                assert game.view(other, None) == public, "the public view gives the deal away"
                for seat in range(seats):
                    view = game.view(other, seat)
                    others = [hand for at, hand in enumerate(view.hands) if at != seat]
                    assert others == [None] * (seats - 1), "a seat sees another's hand"
                    shown[seat, view.hand].add(repr((view, step.asks.get(seat))))
            assert all(len(each) == 1 for each in shown.values()), "a seat can tell another's hand"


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


def _asks(game: AnyGame, seats: int, hands: int) -> Iterator[tuple[Any, int, Ask]]:
    for hand in _hands(game, seats, hands):
        for state in hand.states:
            if isinstance(step := game.next_step(state), Step):
                yield from ((state, seat, ask) for seat, ask in step.asks.items())
