import random
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.shark import Table
from benchmarks.support import castles
from engine.coach.habits import find_leak
from engine.family import family_of
from engine.formats import open_round
from engine.games import make_game
from engine.games.castles import Castles, Plans
from engine.policy import Node
from engine.reading import BadInput
from engine.solvers import measure, solve

GAME, EVEN = Castles(), (4,) * 5


def always(plan):
    return {"": Node((plan,), np.ones((1, 1)))}


def test_every_pair_meets_and_a_tie_takes_nothing():
    plans = (EVEN, (0, 5, 5, 5, 5), (4, 0, 0, 8, 8))
    result = Castles(stake=2).next_step(Plans(3, plans))
    assert (result.payoffs, result.winners) == ((-34, 16, 18), (2,))


@pytest.mark.parametrize(("plan", "gain"), [(EVEN, 13), ((1, 3, 4, 5, 7), 10)])
def test_a_fixed_plan_is_beaten_by_a_known_amount(plan, gain):
    assert measure(GAME, 2, always(plan)).exploitability == gain
    assert measure(GAME, 4, always(plan)).exploitability == 3 * gain


@pytest.mark.parametrize("options", ["", "troops=9 worth=7,1,1,3", "troops=5 worth=1,100"])
def test_no_plan_of_all_beats_the_equilibrium(options):
    game = make_game("castles", options)
    node = (policy := solve(game, 4))[""]
    assert (game.margins(list(game.entry.moves), node.actions) @ node.rows[0]).max() < 1e-6
    assert abs(measure(game, 12, policy).exploitability) < 1e-6


def test_the_equilibrium_on_three_equal_castles():
    node = solve(Castles(troops=12, worth=(1, 1, 1)), 2)[""]
    assert np.max(node.actions) <= 8
    assert node.rows[0] @ np.array(node.actions) == pytest.approx([4, 4, 4])


def test_a_round_takes_more_than_a_table_and_scores_as_one_does():
    largest = f"troops=100 worth={'100,' * 12}99"
    with pytest.raises(BadInput, match="at most 33 troops on 13 castles"):
        make_game("castles", largest)
    game, draws = open_round.read("castles", largest), random.Random(0)
    plans = [game.entry.space.sample(draws.random()) for _ in range(20)] + [game.entry.moves[0]]
    assert game.margins(plans, plans).tolist() == [
        [game.margin(a, b) for b in plans] for a in plans
    ]


def test_each_day_is_small_and_unlike_the_last():
    days = [Castles.for_day(7, day) for day in range(200)]
    assert {len(each.worth) for each in days} == {4, 5, 6} and len(set(days)) > 150
    for before, game in pairwise(days):
        assert game.troops != before.troops and game.troops <= 30
        assert open_round.restored(open_round.terms_of(game)) == game


@pytest.mark.parametrize(
    ("plans", "headline"),
    [
        (((0, 5, 5, 5, 5), EVEN), "A rout"),
        (((0, 6, 7, 7, 0), (3, 3, 4, 4, 6)), "The back door"),
        (((0, 0, 5, 5, 10), EVEN), "Not a troop wasted"),
        (((0, 0, 6, 7, 7), *[EVEN] * 4), "A clean sweep"),
        (((0, 0, 6, 7, 7), EVEN), None),
    ],
)
def test_stories(plans, headline):
    state = Plans(len(plans), plans)
    story = GAME.story(GAME.view(state, None), GAME.next_step(state))
    assert (story and story.headline) == headline


@pytest.mark.parametrize("bot", castles.CHARACTERS)
def test_the_shark_soon_punishes_each_character_and_the_coach_names_it(bot):
    table = Table("castles", "", 2)
    (gain,), best = castles.gain(table, bot, 60, 1)
    assert gain > 0.7 * best > 3
    assert "easy to guess" in find_leak(*table.rules, table.sides(bot, "nash", 20, 0)).habit


def test_the_coach_finds_no_habit_in_the_equilibrium():
    table = Table("castles", "", 2)
    assert not any(find_leak(*table.rules, table.sides("nash", "nash", 40, n)) for n in range(10))


def test_a_review_names_each_castle_and_the_best_change():
    ours, end = (20, 0, 0, 0, 0), GAME.view(Plans(2, ((20, 0, 0, 0, 0), EVEN)), 0)
    values = family_of(GAME).move_values(2, solve(GAME, 2))(end, ours)
    lines = family_of(GAME).pages.review([(end, ours, values)], end)
    assert "A\u00a0+1 · B\u00a0-2" in lines[2]
    assert lines[3] == "Moving 5 troops from castle A to castle E would have done **10** better."
    assert "your plan loses" in lines[1]
