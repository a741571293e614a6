from functools import cache
from itertools import product

import numpy as np
import pytest

from engine.game import Step
from engine.games import make_game
from engine.games.blinds import Betting, Blinds
from engine.policy import Node
from engine.solvers import measure, solve
from engine.solvers.tree import public_tree

VALUES = {
    ("limp", False): 1 / 8,
    ("limp", True): 0,
    ("min-raise", False): 0,
    ("min-raise", True): -1 / 9,
    ("triple", False): -5 / 32,
    ("triple", True): -1 / 4,
    ("all", False): 9 / 32,
    ("all", True): 0.0435,
}
solved = cache(solve)


@pytest.mark.parametrize(
    ("line", "payoff"),
    [
        ("fold", -5),
        ("limp check", 10),
        ("limp raise fold", -10),
        ("limp raise call", 30),
        ("min-raise fold", 10),
        ("min-raise call", 20),
        ("min-raise raise call", 60),
        ("triple raise fold", -30),
        ("triple raise call", 90),
    ],
)
def test_what_the_better_hand_makes_in_the_small_blind(line, payoff):
    state = Betting((1, 2), tuple(line.split()))
    assert Blinds().next_step(state).payoffs == (payoff, -payoff)
    assert Blinds().view(state, None).hands == ((None, None) if "fold" in line else (1, 2))


def test_equal_hands_split_and_the_default_is_check_else_fold():
    assert Blinds().next_step(Betting((5, 5), ("triple", "call"))).payoffs == (0, 0)
    asks = [Blinds().next_step(Betting((1, 2), (way,))).asks[1] for way in ("limp", "triple")]
    assert [(ask.moves, ask.default) for ask in asks] == [
        (("check", "raise"), "check"),
        (("fold", "call", "raise"), "fold"),
    ]


@pytest.mark.parametrize(("opens", "reraise"), VALUES)
def test_known_values_within_half_a_milli(opens, reraise):
    game = Blinds(opens=opens, reraise=reraise)
    value, exploitability = measure(game, 2, solved(game, 2))
    assert value == pytest.approx(VALUES[opens, reraise], abs=1e-4)
    assert exploitability < 0.5e-3
    assert set(solved(game, 2)) == {p.line for p in public_tree(game).points() if len(p.after) > 1}


@pytest.mark.parametrize(("opens", "reraise"), VALUES)
def test_no_better_hand_folds_where_a_worse_one_calls(opens, reraise):
    for node in solved(Blinds(opens=opens, reraise=reraise), 2).values():
        if "call" in node.actions:
            folds, calls = (
                np.flatnonzero(node.rows[:, node.actions.index(m)]) for m in ("fold", "call")
            )
            assert folds.min() >= calls.max()


def in_bands(game, **lines):
    """A policy from (move, up to this hand, move, up to, ..., last move) for each point."""
    hands, policy = (np.arange(10_000) + 0.5) / 10_000, {}
    for point, bands in zip(
        [p for p in public_tree(game).points() if len(p.after) > 1], lines.values(), strict=True
    ):
        moves = np.array([list(point.after).index(move) for move in bands[::2]])
        rows = np.eye(len(point.after))[moves[np.searchsorted(bands[1::2], hands)]]
        policy[point.line] = Node(tuple(point.after), rows)
    return policy


@pytest.mark.parametrize(
    ("opens", "reraise", "lines"),
    [
        ("limp", False, {"first": ("limp", 3 / 4, "fold")}),
        (
            "min-raise",
            False,
            {"first": ("min-raise", 2 / 3, "fold"), "reply": ("call", 1 / 2, "fold")},
        ),
        (
            "limp",
            True,
            {
                "first": ("limp", 2 / 3, "fold"),
                "reply": ("raise", 1 / 6, "check", 2 / 3, "raise", 3 / 4, "check"),
                "last": ("call", 1 / 3, "fold"),
            },
        ),
        (
            "min-raise",
            True,
            {
                "first": ("min-raise", 16 / 27, "fold"),
                "reply": ("raise", 1 / 9, "call", 4 / 9, "raise", 1 / 2, "fold"),
                "last": ("call", 2 / 9, "fold"),
            },
        ),
    ],
)
def test_known_lines_are_equilibria(opens, reraise, lines):
    game = Blinds(opens=opens, reraise=reraise)
    value, exploitability = measure(game, 2, in_bands(game, **lines))
    assert value == pytest.approx(VALUES[opens, reraise], abs=1e-4)
    assert exploitability < 0.5e-3


def test_the_best_response_finds_the_flaw_in_a_published_line():
    game = make_game("Min-raise")
    published = in_bands(
        game,
        first=("min-raise", 0.592, "fold"),
        reply=("raise", 1 / 9, "call", 4 / 9, "fold", 0.571, "raise", 0.592, "fold"),
        last=("call", 0.21, "fold"),
    )
    assert measure(game, 2, published) == (
        pytest.approx(-0.1044, abs=1e-4),
        pytest.approx(0.146, abs=1e-3),
    )


def test_the_solvers_value_is_that_of_the_rules():
    class FewHands(Blinds):
        hand_values = 4

    game, draws = FewHands(), np.random.default_rng(1)
    policy = {
        point.line: Node(tuple(point.after), draws.dirichlet([1] * len(point.after), size=4))
        for point in public_tree(game).points()
    }

    def expected(state):
        if not isinstance(step := game.next_step(state), Step):
            return step.payoffs[0] / game.unit
        ((seat, ask),) = step.asks.items()
        mix = policy[game.view(state, seat).line].rows[state.hands[seat]]
        return mix @ [expected(game.advance(state, {seat: move})) for move in ask.moves]

    by_play = np.mean([expected(Betting(hands)) for hands in product(range(4), repeat=2)])
    assert measure(game, 2, policy).value == pytest.approx(by_play)
