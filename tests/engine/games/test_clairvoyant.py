from fractions import Fraction
from itertools import combinations, product
from math import prod
from statistics import mode

import numpy as np
import pytest

from engine.chance import Chance
from engine.game import Step
from engine.games import make_game
from engine.games.clairvoyant import Clairvoyant, Streets
from engine.policy import Node
from engine.solvers import measure, solve
from engine.solvers.best_response import evaluate
from engine.solvers.tree import hand_chances, public_tree

GAME = Clairvoyant()


def value_of(game):
    value, exploitability = measure(game, 2, solve(game, 2))
    assert exploitability < 0.001e-3
    return value


def play(game, cards, line):
    state = Streets(cards)
    for move in line.split():
        state = game.advance(state, dict.fromkeys(game.next_step(state).asks, move))
    return state


@pytest.mark.parametrize(
    ("cards", "line", "payoff", "shown"),
    [
        ((0, 1, 0), "bet fold", 10, None),
        ((0, 1, 0), "bet call check", -30, 0),
        ((0, 1, 0), "check bet call bet call", 90, 1),
        ((0, 0, 1), "check check check", 10, 1),
        ((0, 1, 1), "bet call bet call bet fold", 90, None),
        ((0, 1, 1), "bet call bet call bet call", -270, 0),
    ],
)
def test_three_streets_with_redraws(cards, line, payoff, shown):
    game = Clairvoyant(streets=3)
    state = play(game, cards, line)
    assert (game.next_step(state).payoffs[0], game.view(state, 1).hands[0]) == (payoff, shown)


def test_cards_come_with_the_stated_chance():
    cards = np.array([GAME.deal(2, Chance(seed.to_bytes(32))).cards for seed in range(4000)])
    assert cards.mean(axis=0) == pytest.approx([0.25, 0.25], abs=0.025)
    assert cards.prod(axis=1).mean() == pytest.approx(1 / 16, abs=0.015)


@pytest.mark.parametrize(
    ("redraw", "values"),
    [(True, (-1 / 4, 29 / 64, 1873 / 2048)), (False, (-1 / 4, 1 / 8, 11 / 16))],
)
def test_known_values(redraw, values):
    assert [value_of(Clairvoyant(streets=n, redraw=redraw)) for n in (1, 2, 3)] == pytest.approx(
        values
    )


@pytest.mark.parametrize("chance", ["1/999999999", "0.00001", "0.1", "0.5", "0.9", "0.99999999"])
@pytest.mark.parametrize("redraw", [True, False])
def test_the_value_follows_the_formula_at_any_chance(chance, redraw):
    value = -1
    for streets in (1, 2, 3):
        bets = min(1, float(Fraction(chance)) * 1.5**streets)
        value = bets + (1 - bets) * (value if redraw else -1)
        game = Clairvoyant(streets=streets, chance=Fraction(chance), redraw=redraw)
        assert value_of(game) == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(("streets", "even"), [(1, "1/3"), (2, "2/9"), (3, "4/27")])
def test_where_she_breaks_even_and_where_she_owns_the_pot(streets, even):
    def at(times):
        return Clairvoyant(streets=streets, chance=Fraction(even) * Fraction(times), redraw=False)

    assert [value_of(at(1)), value_of(at(2))] == pytest.approx([0, 1], abs=1e-7)
    assert solve(at("2.1"), 2)["bet"].rows.tolist() == [[1, 0]]


def aggression(policy):
    """How often a loser is bet, or a bet is called."""
    return {line: node.rows[0, 1] for line, node in policy.items()}


def test_the_default_games_frequencies():
    policy = solve(GAME, 2)
    bluffs = {"": 5 / 12, "bet call": 2 / 5, "check": 1 / 6}
    calls = {"bet": 5 / 16, "bet call bet": 1 / 2, "check bet": 1 / 2}
    assert aggression(policy) == pytest.approx(bluffs | calls, abs=1e-6)
    assert [policy[line].rows[1, 1] for line in bluffs] == pytest.approx([1] * 3)
    assert [len(policy[line].rows) for line in calls] == [1] * 3


def test_it_is_right_on_lines_that_it_never_takes():
    frequencies = aggression(solve(Clairvoyant(chance=Fraction(1, 2)), 2))
    assert (frequencies[""], frequencies["bet"]) == (1, 0)
    for line in ("check", "check bet", "bet call", "bet call bet"):
        assert frequencies[line] == pytest.approx(1 / 2, abs=1e-6)


def test_the_best_response_finds_the_flaws_in_a_published_line():
    his = solve(GAME, 2) | {"bet": Node(("fold", "call"), np.array([[0.5, 0.5]]))}
    assert measure(GAME, 2, his).exploitability == pytest.approx(15 / 64, abs=1e-6)
    hers = {"": Node(("check", "bet"), np.array([[5 / 9, 4 / 9], [0, 1]]))}
    hers["bet call"] = Node(("check", "bet"), np.array([[5 / 8, 3 / 8], [0, 1]]))
    assert measure(GAME, 2, his | hers) == pytest.approx((7 / 16, 1 / 4), abs=1e-6)


def test_how_often_holdem_brings_the_flush_threat():
    flops = list(combinations(range(52), 3))
    two_suited = [flop for flop in flops if len({card % 4 for card in flop}) == 2]
    suit = mode(card % 4 for card in two_suited[0])
    turns = [card % 4 == suit for card in range(52) if card not in two_suited[0]]
    assert (len(two_suited) / len(flops), np.mean(turns)) == pytest.approx((0.55, 0.22), abs=0.005)


def test_the_flush_threat():
    game = make_game("Flush threat")
    assert value_of(game) == pytest.approx(1)
    policy = solve(game, 2)
    worths = evaluate(public_tree(game), hand_chances(game, 2), 1, policy)[1]
    fold, call = worths["bet"][0]
    assert call <= fold + 1e-6
    assert aggression(policy)["bet"] == pytest.approx(0, abs=1e-6)
    assert aggression(policy)["bet call bet"] == pytest.approx(1 / 2, abs=1e-6)
    # Against someone whose bets are bluffs more than five times in nine, folding is wrong.
    looser = Clairvoyant(chance=Fraction(2, 5), redraw=False)
    fold, call = evaluate(public_tree(looser), hand_chances(looser, 2), 1, policy)[1]["bet"][0]
    assert call > fold


@pytest.mark.parametrize("redraw", [True, False])
def test_the_solvers_value_is_that_of_the_rules(redraw):
    game, draws = Clairvoyant(streets=3, redraw=redraw), np.random.default_rng(1)
    policy = {
        point.line: Node(tuple(point.after), draws.dirichlet([1, 1], size=2 - point.mover))
        for point in public_tree(game).points()
    }

    def expected(state):
        if not isinstance(step := game.next_step(state), Step):
            return step.payoffs[0] / game.unit
        ((seat, ask),) = step.asks.items()
        view = game.view(state, seat)
        mix = policy[view.line].mix(view.hand, 2)
        return mix @ [expected(game.advance(state, {seat: move})) for move in ask.moves]

    deals = product((0, 1), repeat=3)
    by_play = sum(
        prod((0.75, 0.25)[card] for card in cards) * expected(Streets(cards)) for cards in deals
    )
    assert measure(game, 2, policy).value == pytest.approx(by_play)
