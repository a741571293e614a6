from itertools import product
from math import prod

import numpy as np
import pytest

from benchmarks.shark import Table
from benchmarks.support import promises
from engine.drama import Feat
from engine.games.split_or_steal import MOVES, Bargain, SplitOrSteal
from engine.opponents import shark
from engine.policy import Node
from engine.solvers import lone_thief, measure, solve

GAME = SplitOrSteal()
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed"]


def played(said, did, lapses=(), luck=0):
    """A `$` is a steal, and a `-` a split."""
    moves = [tuple(MOVES[each == "$"] for each in marks) for marks in (said, did)]
    state = Bargain(len(said), luck, *moves)
    return GAME.view(state, None)._replace(lapses=frozenset(lapses)), GAME.next_step(state)


@pytest.mark.parametrize(
    ("did", "payoffs"),
    [
        ("----", (0, 0, 0, 0)),
        ("$$$$", (0, 0, 0, 0)),
        ("-$--", (-10, 30, -10, -10)),
        ("$$--", (-10, -10, 10, 10)),
        ("$$$-", (-10, -10, -10, 30)),
    ],
)
def test_the_pot_goes_by_the_choices_whatever_was_promised(did, payoffs):
    assert {played(said, did)[1].payoffs for said in product("-$", repeat=4)} == {payoffs}


def test_odd_chips_go_by_lot_among_those_who_split():
    drawn = {played("-----", "$$---", luck=luck)[1].payoffs[2:] for luck in range(6)}
    assert drawn == {(6, 7, 7), (7, 6, 7), (7, 7, 6)}


@pytest.mark.parametrize(
    ("seats", "chance"),
    [(3, 0.5), (4, 0.381966), (5, 0.333333), (6, 0.301522), (8, 0.257011), (12, 0.202203)],
)
def test_the_equilibrium_has_its_known_chance_and_cannot_be_beaten(seats, chance):
    policy = solve(GAME, seats)
    assert policy.keys() == {"promise", "choice"}
    assert lone_thief.steal_chance(policy) == pytest.approx(chance, abs=1e-6)
    assert measure(GAME, seats, policy) == pytest.approx((0, 0), abs=1e-9)


def test_a_table_that_always_splits_loses_every_stake_to_a_thief():
    policy = dict.fromkeys(("promise", "choice"), Node(MOVES, np.array([[1.0, 0.0]])))
    assert measure(GAME, 4, policy) == (0, 3)


def test_what_a_choice_is_worth_agrees_with_playing_every_case():
    chances, expected = (0.1, 0.5, 0.8), np.zeros(2)
    for own, *theirs in product((0, 1), repeat=4):
        likelihood = prod(p if steals else 1 - p for p, steals in zip(chances, theirs, strict=True))
        _, result = played("----", ["-$"[each] for each in (own, *theirs)])
        expected[own] += likelihood * result.payoffs[0] / GAME.stake
    assert lone_thief.worth(chances) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("said", "did", "lapses", "verdict", "feat"),
    [
        ("---", "$--", [], "Ann stole alone, and takes the pot. 🤥 Ann lied.", Feat.BETRAYAL),
        ("---", "$--", [(0, 0)], "Ann stole alone, and takes the pot. Nobody lied.", None),
        ("$--", "$--", [], "Ann stole alone, and takes the pot. Nobody lied.", Feat.NERVE),
        ("$--", "---", [(1, 0)], "Everyone split, so no chips move. Nobody lied.", None),
        ("---", "---", [], "Everyone split, so no chips move. Nobody lied.", Feat.KEPT_FAITH),
        ("---", "$$$", [], "Everyone stole, so no chips move. 🤥 Everyone lied.", Feat.DISASTER),
        ("---", "$$-", [], "2 stole, so Cy takes the pot. 🤥 Ann and Bob lied.", Feat.KEPT_FAITH),
        ("$$$-", "$$--", [], "2 stole, so Cy and Di share the pot. 🤥 Cy lied.", None),
    ],
)
def test_the_reveal_names_who_lied_and_a_lapse_is_no_lie(said, did, lapses, verdict, feat):
    view, result = played(said, did, lapses)
    story = GAME.story(view, result)
    assert GAME.verdict(view, result, NAMES) == verdict.replace(". ", ".\n")
    assert (story and story.feat) == feat


@pytest.mark.parametrize("lapse", [(0, 1), (1, 1)])
def test_the_shark_learns_nothing_from_a_lapse(lapse):
    view, _ = played("---", "---", [lapse])
    reads = [shark.observe(GAME, 3, solve(GAME, 3), {}, view, rival) for rival in (1, 2)]
    assert [bool(read) for read in reads] == [False, True]


@pytest.mark.parametrize(("bot", "most"), [("honest", 66 / 64), ("fibber", 7 / 9), ("wary", 3)])
def test_the_shark_soon_takes_most_of_what_a_character_gives_away(bot, most):
    (gain,), best = promises.gain(Table(GAME.key, "", 4), bot, 150, seeds=1)
    assert best == pytest.approx(most) and gain > 0.7 * best


@pytest.mark.parametrize(
    ("bot", "habit"),
    [
        ("honest", "You do what you promise, so all can see it coming."),
        ("fibber", "You do the opposite of what you promise."),
        ("wary", "You steal when all is calm, and back down when someone threatens to."),
        ("nash", None),
    ],
)
def test_the_shark_names_a_habit_only_where_there_is_one(bot, habit):
    table, read = Table(GAME.key, "", 3), {}
    for view in table.views(bot, "nash", 80, seed=0):
        read = shark.observe(*table.rules, read, view, 0)
    assert shark.noticed(*table.rules, read) == habit
