"""What every listed game must do, whatever its rules."""

import random
from collections import defaultdict

import pytest

from engine import options
from engine.chance import Chance
from engine.game import Step, replay
from engine.games import GAMES, PRESETS, make_game
from engine.solvers import solve

VARIANTS = {
    "sealed-poker": ["ante=1 stack=3", "ante=7 stack=100 step=13", "cards=3"],
    "blinds": ["opens=limp reraise=false", "opens=triple blind=1"],
    "clairvoyant": ["streets=1", "streets=3 chance=0.6", "streets=3 redraw=false"],
    "clock": ["ante=3 stack=10 step=4"],
    "duel": ["ante=1 stack=2"],
    "two-thirds": ["stake=1"],
    "unique-bid": ["stake=2"],
    "smallest-number": ["stake=1"],
}
TABLES = [
    pytest.param(make_game(key, given), seats, id=f"{key} {given} {seats}")
    for key, rules in GAMES.items()
    for given in ["", *VARIANTS[key]]
    for seats in sorted({rules.seat_range[0], rules.default_seats, rules.seat_range[-1]})
]
every_table = pytest.mark.parametrize(("game", "seats"), TABLES)


def random_hand(game, seats, number):
    """Plays mostly the usual moves, so that ties happen. Returns each state and its answers."""
    choices, seed = random.Random(number), number.to_bytes(32)
    states, steps = [game.deal(seats, Chance(seed))], []
    while isinstance(step := game.next_step(states[-1]), Step):
        assert step.asks
        assert len(steps) < 50, "the hand does not end"
        usual = choices.random() < 0.7
        steps.append(
            {
                seat: choices.choice(list(ask.quick.values()) if usual else ask.moves)
                for seat, ask in step.asks.items()
            }
        )
        states.append(game.advance(states[-1], steps[-1]))
    return seed, states, steps


@every_table
def test_a_hand_ends_conserves_chips_and_replays(game, seats):
    for number in range(150):
        seed, states, steps = random_hand(game, seats, number)
        result = game.next_step(states[-1])
        assert len(result.payoffs) == seats
        assert all(type(payoff) is int for payoff in result.payoffs)
        assert sum(result.payoffs) + result.house == 0
        assert result.house >= 0
        assert min(result.payoffs) >= -game.most_at_stake()
        assert replay(game, seats, seed, steps) == states[-1]


@every_table
def test_every_offered_move_is_legal_and_reads_back(game, seats):
    for number in range(10):
        for state in random_hand(game, seats, number)[1][:-1]:
            for ask in game.next_step(state).asks.values():
                assert 1 <= len(ask.quick) <= 5
                assert ask.default is None or ask.allows(ask.default)
                for move in [*ask.quick.values(), *ask.words.values(), ask.moves[0], ask.moves[-1]]:
                    assert ask.read(str(move)) == move


@every_table
def test_dealing_the_others_again_changes_nothing_that_a_seat_is_shown(game, seats):
    for number in range(20):
        _, states, steps = random_hand(game, seats, number)
        for done, state in enumerate(states[:-1]):
            shown = defaultdict(set)
            for redeal in range(12):
                other = replay(game, seats, bytes([redeal]) * 32, steps[:done])
                assert game.view(other, None) == game.view(state, None)
                for seat in range(seats):
                    view = game.view(other, seat)
                    assert all(hand is None for at, hand in enumerate(view.hands) if at != seat)
                    asked = game.next_step(other).asks.get(seat)
                    shown[seat, view.hand].add(repr((view, asked)))
            assert all(len(seen) == 1 for seen in shown.values())
            assert game.view(state, None).hands == (None,) * seats


@every_table
def test_a_verdict_names_every_winner(game, seats):
    names = [f"<{seat}>" for seat in range(seats)]
    for number in range(50):
        state = random_hand(game, seats, number)[1][-1]
        result = game.next_step(state)
        verdict = game.verdict(game.view(state, None), result, names)
        assert verdict.endswith(".")
        assert all(names[seat] in verdict for seat in result.winners)


@every_table
def test_options_survive_storage(game, seats):
    assert make_game(game.key, options.as_text(game)) == game
    assert make_game(game.key, options.values(game)) == game


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_a_game_whose_options_can_be_overridden(name):
    first = next(iter(options.declared(PRESETS[name])))
    assert getattr(make_game(name.upper(), f"{first}=12"), first) == 12


@pytest.mark.parametrize("rules", GAMES.values())
def test_a_listed_game_has_a_solver_whose_moves_are_legal(rules):
    game, seats = rules(), rules.default_seats
    policy = solve(game, seats)
    for number in range(30):
        for state in random_hand(game, seats, number)[1][:-1]:
            for seat, ask in game.next_step(state).asks.items():
                if ask.standing:
                    continue
                node = policy[game.view(state, seat).line]
                assert all(ask.allows(move) for move in node.actions)
                assert game.hand_values % len(node.rows) == 0
                assert node.rows.min() >= 0
                assert node.rows.sum(axis=1) == pytest.approx(1)
