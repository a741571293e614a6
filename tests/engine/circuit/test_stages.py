"""Every stage can be won with its buttons by following what it says, and not by carelessness."""

from math import inf
from statistics import fmean

import pytest

from engine.chance import Chance
from engine.circuit.stages import STAGES
from engine.circuit.stars import grade
from engine.games.cave_trail import Point
from engine.moves import Lists
from tests.engine.circuit.circuit_runs import at_random, one_button, run

ONE_RIGHT_BUTTON = {"first-hand": 3, "find-the-target": 2, "make-a-threat": 1}
"""By its place."""
EIGHT, QUEEN = 6, 10
# In seconds. A plan takes a press for each castle, and two to open and send it.
TO_READ_THE_CLUE, A_PRESS, A_PLAN, A_PAUSE = 20, 5, 15, 4


def all_in_from(card, view):
    return 100 if view.hand >= card else 10


def steal_if_all_say(word):
    return lambda view, last: (
        "steal" if {move for _, move in view.actions[1:]} == {word} else "split"
    )


def home_with(*gems):
    """By the number of dangers that show."""

    def move(view, last):
        point = Point.of(view.line)
        is_enough = point.carried + point.floor >= gems[point.dangers]
        return "home" if is_enough else "deeper"

    return move


def beat(plan):
    game = STAGES["beat-yourself"].game
    return max(game.entry.moves, key=lambda ours: game.margin(ours, plan))


def lead_the_parrot(view, last):
    theirs = last[0] if last else 20
    return all_in_from(EIGHT, view) if theirs == 100 else 100


# Each is the stage's own account of its leak, and asks nothing of the grader.
ADVICE = {
    "first-hand": lambda view, last: 70,
    "beat-the-maniac": lambda view, last: all_in_from(EIGHT, view),
    "take-their-word": steal_if_all_say("split"),
    "storm-the-walls": lambda view, last: (0, 3, 3),
    "bluff-five-for-four": lambda view, last: (
        "call" if view.seat else "bet" if view.hand else "check"
    ),
    "feel-a-collusion": lambda view, last: 2 if last[1:] == (2, 3) else 1,
    "outstay-the-timid": home_with(30, 25, 18, 12),
    "find-the-target": lambda view, last: 30,
    "make-a-threat": lambda view, last: "steal",
    "beat-the-rock": lambda view, last: all_in_from(QUEEN, view),
    "lift-the-siege": lambda view, last: (1, 2, 6),
    "catch-the-liars": steal_if_all_say("steal"),
    "bully-the-meek": lambda view, last: "fold" if view.seat else "bet",
    "shake-them-off": lambda view, last: 2 if last[:1] == (1,) else 1,
    "defend-the-big-blind": lambda view, last: (
        "fold" if view.hand > (5_800, 6_700)[view.seat] else ("triple", "call")[view.seat]
    ),
    "lead-the-parrot": lead_the_parrot,
    "halve-your-way-down": lambda view, last: 15 if 100 in last else 30,
    "follow-the-march": lambda view, last: beat(last[1][-1:] + last[1][:-1] if last else (3, 3, 3)),
    "dodge-the-revenge": lambda view, last: "split" if last[4:5] == ("steal",) else "steal",
    "leave-in-time": home_with(inf, 20, 13, 10),
    "prick-the-pride": lambda view, last: (
        40 if last and last[1] > last[0] else all_in_from(EIGHT, view)
    ),
    "beat-yourself": lambda view, last: beat(last[0] if last else (3, 3, 3)),
    "the-flush-threat": lambda view, last: "fold" if view.seat else "bet",
    "face-the-shark": home_with(28, 19, 13, 10),
}


def advised(key):
    def player(view, ask, last, luck):
        move = ADVICE[key](view, last)
        assert move in ask.quick.values() or isinstance(ask.moves, Lists)
        return move

    return player


def careless(key):
    """Pressing at random, and each button throughout but a stage's one right button."""
    stage = STAGES[key]
    buttons = stage.game.next_step(stage.game.deal(stage.seats, Chance(b""))).asks[0].quick
    places = [place for place in range(len(buttons)) if place != ONE_RIGHT_BUTTON.get(key)]
    return [at_random, *map(one_button, places)]


def share_with(stars, key, player, runs):
    stage = STAGES[key]
    return fmean(grade(stage, run(stage, player, f"{key} {n}")).stars == stars for n in range(runs))


def seconds_for(key, runs):
    stage, total = STAGES[key], 0
    for seed in range(runs):
        made = [move for side in run(stage, advised(key), seed) for _, move in side.turns]
        total += sum(A_PLAN if isinstance(move, tuple) else A_PRESS for move in made)
    return TO_READ_THE_CLUE + A_PAUSE * (stage.hands - 1) + total / runs


@pytest.mark.slow
@pytest.mark.parametrize("key", STAGES)
def test_a_stage_rewards_its_advice_and_nothing_careless(key):
    assert share_with(3, key, advised(key), 300) >= 0.95
    for player in careless(key):
        assert share_with(0, key, player, 300) >= 0.9
    assert 120 <= seconds_for(key, 100) <= 180


def test_a_few_runs_of_every_stage_meet_the_same_marks_together():
    assert fmean(share_with(3, key, advised(key), 4) for key in STAGES) >= 0.95
    assert fmean(share_with(0, key, each, 2) for key in STAGES for each in careless(key)) >= 0.9


def test_the_circuit_is_long_and_varied_and_few_stages_have_one_right_button():
    assert len({stage.bots[0] for stage in STAGES.values()}) == len(STAGES) >= 20
    assert {"cave", "castles", "split-or-steal"} <= {stage.game.key for stage in STAGES.values()}
    assert 4 * len(ONE_RIGHT_BUTTON) <= len(STAGES)


def test_a_typed_move_is_weighed_like_a_button():
    stage = STAGES["first-hand"]
    assert grade(stage, run(stage, lambda *_: 50, 0)).percent == 100
    assert grade(stage, run(stage, lambda *_: 30, 0)).percent == 0


def test_where_nothing_can_be_gained_the_stars_are_for_giving_nothing_away():
    no_gain = [
        key
        for key, stage in STAGES.items()
        if not grade(stage, run(stage, advised(key), 0)).has_gain
    ]
    assert no_gain == ["the-flush-threat", "face-the-shark"]
