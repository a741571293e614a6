from functools import cache
from itertools import product

import numpy as np
import pytest

from engine.chance import Chance
from engine.families import bettors
from engine.game import Step, View
from engine.games import GAMES, make_game
from engine.opponents import choose, opponents_for, policy_of, shark
from engine.policy import Node
from engine.solvers import lowest_unique, measure, sealed_bets, solve

POKER = make_game("sealed-poker")
PICKS = make_game("smallest-number")
HANDS = (np.arange(10_000) + 0.5) / 10_000
solved = cache(solve)


def policy(name, game, seats=2):
    return policy_of(name, game, seats, solved(game, seats))


def worths(name, seats=2):
    """Hands by bets, in antes, at the default table."""
    blocks = sealed_bets.payoffs(POKER, seats, policy(name, POKER, seats)[""])
    return np.concatenate([worth for _, worth in blocks])


@pytest.mark.parametrize(
    ("seats", "all_in_from", "middling_bet"),
    [
        (2, 0.683772, 0.4),
        (3, 0.774597, 0.222222),
        (4, 0.815942, 0.163265),
        (6, 0.858063, 0.119875),
        (10, 0.895528, 0.101960),
    ],
)
def test_the_textbook_curve(seats, all_in_from, middling_bet):
    hands = np.array([0, 0.5, all_in_from - 1e-6, all_in_from + 1e-6])
    worst, middling, just_under, just_over = bettors.curve(hands, 0.1, seats - 1)
    assert (worst, middling) == pytest.approx((0.1, middling_bet), abs=1e-6)
    assert just_under < just_over == 1


@pytest.mark.parametrize(
    ("options", "seats", "milli"),
    [("", 2, 32), ("", 3, 33), ("", 6, 26), ("ante=1 stack=10", 2, 215)],
)
def test_the_rounded_curve_is_no_equilibrium(options, seats, milli):
    game = make_game("sealed-poker", options)
    exploitability = measure(game, seats, policy_of("textbook", game, seats, {})).exploitability
    assert exploitability * 1000 == pytest.approx(milli, abs=0.6)


def test_the_counter_to_the_maniac():
    worth = worths("maniac")
    assert worth.argmax(axis=1).tolist() == [0] * 4500 + [90] * 5500
    assert worth.max(axis=1).mean() / 10 == pytest.approx(0.2025, abs=1e-6)


def test_the_counter_to_the_rock_with_bets_of_any_size():
    threshold = bettors.least_bad_threshold(0.1, rivals=1)
    assert threshold == pytest.approx(0.669421, abs=1e-6)
    hair = 0.1 * threshold - 0.1 * (1 - threshold)
    all_in = 0.1 * threshold + np.maximum(HANDS - threshold, 0) - (1 - np.maximum(HANDS, threshold))
    assert (all_in < hair).mean() == pytest.approx(9 / 11, abs=1e-4)
    assert np.maximum(hair, all_in).mean() == pytest.approx(0.066942, abs=1e-6)


def test_the_counter_to_the_rock_in_whole_chips():
    worth = worths("rock")
    assert worth[[0, -1]].argmax(axis=1).tolist() == [1, 90]
    assert worth.max(axis=1).mean() == pytest.approx(0.6476, abs=1e-4)


@pytest.mark.parametrize(
    ("key", "options", "seats", "shift"),
    [
        ("sealed-poker", "", 4, 200),
        ("sealed-poker", "", 10, 200),
        ("sealed-poker", "cards=13", 2, 1),
        ("duel", "", 4, 1),
    ],
)
def test_the_rock_has_the_least_bad_threshold(key, options, seats, shift):
    game = make_game(key, options)
    folds = int((bettors.rock(game, seats) == 0).sum())

    def flaw(threshold):
        rungs = (np.arange(game.hand_values) >= threshold) * (len(game.ladder) - 1)
        return measure(game, seats, bettors.as_policy(game, rungs)).exploitability

    assert flaw(folds) <= min(flaw(folds - shift), flaw(folds + shift))


@pytest.mark.parametrize(("name", "best", "gain"), [("patient", 0, 0.24), ("eager", -1, 2 / 7)])
def test_the_counters_to_geometric_pickers(name, best, gain):
    worth = lowest_unique.payoffs(PICKS, 3, np.append(policy(name, PICKS, 3)[""].rows[0], 0))
    assert (worth[best], worth.max()) == pytest.approx((gain, gain))


def test_the_halving_rule_holds_at_three_seats_only():
    three, four = (measure(PICKS, n, policy("textbook", PICKS, n)).exploitability for n in (3, 4))
    assert three < 1e-9 < 0.01 < four


def team_moves(game, hands, team):
    ask = game.next_step(game.deal(len(hands), Chance(b""))).asks[0]
    views = [
        View(seat, tuple(hand if n == seat else None for n, hand in enumerate(hands)))
        for seat in team
    ]
    return [
        choose("partner", game, len(hands), {}, view, ask, 0.5, [v for v in views if v != view])
        for view in views
    ]


def test_only_the_strongest_partner_goes_all_in():
    assert team_moves(POKER, (5, 9999, 70), team=(0, 2)) == [10, 100]
    assert team_moves(POKER, (0, 0, 0, 0), team=(1, 2, 3)) == [100, 10, 10]


def test_what_partners_take_from_a_third_seat():
    def loss(bets, all_in):
        """The third seat wins only all-in, and with a better hand than both partners."""
        return (bets - all_in * HANDS**2 * (10 + 10 + 1)).mean()

    curve = bettors.curve(HANDS, 0.1, rivals=2)
    assert loss(10 * curve, curve == 1) == pytest.approx(0.444, abs=1e-3)
    rows = solved(POKER, 3)[""].rows
    rows = rows.repeat(len(HANDS) // len(rows), axis=0)
    assert loss(rows @ POKER.ladder / 10, rows[:, -1]) == pytest.approx(0.432, abs=1e-3)


def test_partners_who_pick_one_and_two_always_win():
    assert team_moves(PICKS, (None,) * 3, team=(0, 2)) == [1, 2]
    for pick in (1, 2, 3, 1_000_000):
        state = PICKS.advance(PICKS.deal(3, Chance(b"")), {0: 1, 1: pick, 2: 2})
        assert PICKS.next_step(state).payoffs[1] == -PICKS.stake


def test_a_lone_partner_plays_as_nash():
    table = (POKER, 2, solved(POKER, 2))
    for hand, fraction in product((0, 3000, 6000), (0, 0.4, 0.99)):
        turn = (View(0, (hand, None)), POKER.ask, fraction)
        assert choose("partner", *table, *turn) == choose("nash", *table, *turn)


@pytest.mark.parametrize(
    ("key", "options", "value", "exploitability"),
    [
        ("blinds", "opens=limp reraise=false", 1 / 8, 0),
        ("blinds", "opens=min-raise reraise=false", 0, 0),
        ("blinds", "opens=limp", 0, 0),
        ("blinds", "opens=min-raise", -0.1044, 0.146),
        ("clairvoyant", "ante=3", 7 / 16, 1 / 4),
    ],
)
def test_the_published_lines(key, options, value, exploitability):
    game = make_game(key, options)
    assert measure(game, 2, policy_of("textbook", game, 2, {})) == (
        pytest.approx(value, abs=1e-4),
        pytest.approx(exploitability, abs=1e-3),
    )


@pytest.mark.parametrize(
    ("key", "options"),
    [("blinds", ""), ("clairvoyant", "streets=1"), ("duel", ""), ("unique-bid", "")],
)
def test_with_nothing_published_the_textbook_plays_the_equilibrium(key, options):
    game, equilibrium = make_game(key, options), {}
    assert policy_of("textbook", game, game.default_seats, equilibrium) is equilibrium


def test_the_maniac_and_the_rock_when_moving_in_turn():
    def moves(name, key, line, *hands):
        game = make_game(key)
        node = policy_of(name, game, 2, {})[line]
        return [node.draw(hand, game.hand_values, 0.5) for hand in hands]

    assert moves("maniac", "blinds", "", 0, 9999) == ["triple"] * 2
    assert moves("maniac", "clairvoyant", "bet", None) == ["call"]
    assert moves("rock", "blinds", "", 999, 1000, 2999, 3000) == ["triple", "limp", "limp", "fold"]
    assert moves("rock", "blinds", "limp", 999, 1000, 9999) == ["raise", "check", "check"]
    assert moves("rock", "clairvoyant", "", 0, 1) == ["check", "bet"]
    assert moves("rock", "clairvoyant", "bet", None) == ["fold"]


@pytest.mark.parametrize(
    ("key", "options", "seats"),
    [
        ("sealed-poker", "", 3),
        ("sealed-poker", "step=90", 2),
        ("sealed-poker", "cards=2", 10),
        ("duel", "", 3),
        ("clock", "step=25", 2),
        ("smallest-number", "", 6),
        ("unique-bid", "stake=2", 3),
        ("two-thirds", "", 4),
        ("blinds", "opens=limp reraise=false", 2),
        ("blinds", "opens=min-raise", 2),
        ("clairvoyant", "", 2),
        ("clairvoyant", "streets=3 redraw=false", 2),
    ],
)
def test_every_bot_moves_legally(key, options, seats):
    game = make_game(key, options)
    table = (game, seats, solved(game, seats))
    for name, (number, fraction) in product(opponents_for(game), enumerate((0, 0.6, 1 - 2**-53))):
        state = game.deal(seats, Chance(bytes(number)))
        while isinstance(step := game.next_step(state), Step):
            views, moves = [game.view(state, seat) for seat in range(seats)], {}
            for seat, ask in step.asks.items():
                others = views[:seat] + views[seat + 1 :]
                reads = {view.seat: shark.Read() for view in others}
                moves[seat] = choose(name, *table, views[seat], ask, fraction, others, reads)
                assert ask.allows(moves[seat]), name
                assert not ask.standing or moves[seat] == ask.default, name
            state = game.advance(state, moves)


@pytest.mark.parametrize("key", sorted(GAMES.keys() - {"two-thirds"}))
def test_every_fixed_policy_can_be_measured(key):
    game = make_game(key)
    for name in {name for name, bot in opponents_for(game).items() if bot.policy} - {"textbook"}:
        fixed = policy_of(name, game, game.default_seats, {})
        assert all(np.allclose(node.rows.sum(axis=1), 1) for node in fixed.values())
        flawless = (key, name) == ("duel", "rock")  # That table's equilibrium is all or ante.
        assert (measure(game, game.default_seats, fixed).exploitability < 0.01) == flawless


def test_who_plays_what():
    offered = {key: set(opponents_for(make_game(key))) for key in GAMES}
    assert set.union(*offered.values()) == {
        *("nash", "shark", "textbook", "maniac", "rock", "eager", "patient", "partner", "random"),
        *("timid", "reckless"),
        *("honest", "fibber", "wary"),
        *("sentry", "besieger"),
        "crowd",
    }
    assert set.intersection(*offered.values()) == {"nash", "textbook", "random"}
    assert [key for key in offered if "shark" not in offered[key]] == ["two-thirds"]
    with pytest.raises(ValueError, match="does not play"):
        policy_of("eager", POKER, 2, {})


@pytest.mark.parametrize("name", ["textbook", "rock"])
def test_a_long_ladder_has_a_small_policy_that_agrees_with_the_moves(name):
    game = make_game("sealed-poker", "ante=5 stack=1000")
    node = policy_of(name, game, 2, {})[""]
    assert node.rows.nbytes <= 8_000_000
    for hand in range(0, 10_000, 97):
        bet = choose(name, game, 2, {}, View(0, (hand, None)), game.ask, 0.5)
        assert node.mix(hand, 10_000)[game.ladder.index(bet)] > 0


@pytest.mark.parametrize("ranges", [2, 10_000])
def test_a_draw_skips_moves_with_no_chance_in_small_nodes_and_large(ranges):
    node = Node(("a", "b", "c", "d"), np.tile([[1, 0, 0, 0], [0, 0.25, 0.75, 0]], (ranges // 2, 1)))
    assert [node.draw(1, ranges, fraction) for fraction in (0, 0.24, 0.25, 1 - 2**-53)] == [*"bbcc"]
