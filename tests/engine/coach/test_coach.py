from functools import cache

import pytest

from engine.coach.decisions import Judge, side_of
from engine.game import Step
from engine.games import make_game
from engine.games.blinds import Betting
from engine.games.clairvoyant import Streets
from engine.games.clock import Climb
from engine.games.sealed_bets import Deal
from engine.games.smallest_number import Picks
from engine.solvers import solve

solved = cache(solve)


def play(game, state, me, decide, others):
    """`decide` and `others` each take (view, ask)."""
    states, mine = [state], []
    while isinstance(step := game.next_step(states[-1]), Step):
        moves = {
            seat: (decide if seat == me else others)(game.view(states[-1], seat), ask)
            for seat, ask in step.asks.items()
        }
        mine += [moves[me]] if me in moves else []
        states.append(game.advance(states[-1], moves))
    return side_of(game, states, mine, me)


def judged(name, state, mine, theirs, seats=2):
    game = make_game(*name.split(":"))
    mine, theirs = iter(mine), iter(theirs)
    side = play(game, state, 0, lambda *_: next(mine), lambda *_: next(theirs))
    return list(Judge(game, seats, solved(game, seats)).decisions(side))


def test_a_middling_hand_can_bet_almost_anything_for_free():
    (decision,) = judged("sealed-poker", Deal((2000, 1), 0), [37], [10])
    assert (decision.loss, len(decision.ties) > 80) == (0, True)


def test_the_best_hand_loses_by_not_going_all_in():
    (decision,) = judged("sealed-poker", Deal((9999, 1), 0), [10], [10])
    assert (decision.ties, decision.loss > 5) == ([100], True)


def test_a_far_pick_costs_nothing_at_three_seats_but_a_dear_bid_does():
    (pick,) = judged("smallest-number", Picks(3), [1000], [1, 2], seats=3)
    (bid,) = judged("unique-bid", Picks(3), [30], [1, 2], seats=3)
    both_tie = sum(solved(make_game("unique-bid"), 3)[""].rows[0] ** 2)
    assert (pick.loss, bid.worth[-1]) == (0, pytest.approx(-1))
    assert bid.worth[-2] == pytest.approx(-1 + both_tie * 2.5)


def test_folding_the_best_hand_costs_what_it_was_worth():
    (decision,) = judged("blinds:opens=limp reraise=false", Betting((0, 1)), ["fold"], [])
    assert decision.loss == pytest.approx(3, abs=0.01)


def test_each_decision_is_judged_with_the_card_held_at_the_time():
    first, second = judged("clairvoyant", Streets((1, 0)), ["check", "bet"], ["fold"])
    assert [(each.view.hand, each.loss > 0) for each in (first, second)] == [(1, True), (0, False)]


def test_staying_in_on_the_clock_is_not_judged_as_going_all_in():
    (decision,) = judged("clock", Climb((100, 1)), [100, 100], [10, 10])
    assert (decision.moves, decision.made, decision.loss) == ((10, 100), 100, 0)


def test_a_drop_is_weighed_at_its_price_against_a_rival_who_is_still_in():
    *stays, drop = judged("clock", Climb((9999, 1)), [100] * 9 + [90], [100] * 10)
    shares = solved(make_game("clock"), 2)[""].rows.mean(axis=0)
    at_90, at_100 = shares[-2:] / shares[-2:].sum()
    assert [each.loss for each in stays] == [0] * 8
    assert drop.worth == pytest.approx([9 * at_90 - 9 * at_100, 9 * at_90 + 10 * at_100], abs=0.01)
