from collections import Counter
from itertools import product

import pytest

from engine.formats import open_round
from engine.games import GAMES
from engine.games.showdown import Showdown
from engine.games.smallest_number import nearest_win, smallest_unique
from engine.reading import BadInput


@pytest.mark.parametrize(
    ("key", "field", "scores", "winning"),
    [
        ("two-thirds", [0, 30, 60], [50, 100, 0], (30,)),
        ("two-thirds", [10, 30, 50], [75, 75, 0], (10, 30)),
        ("smallest-number", [1, 1, 9, 4, 4], [37.5, 37.5, 100, 37.5, 37.5], (9,)),
        ("unique-bid", [1, 1, 9, 4, 7], [12.5, 12.5, 50, 100, 75], (4,)),
        ("unique-bid", [1, 1], [50, 50], ()),
    ],
)
def test_an_entry_scores_the_share_of_its_rivals_that_it_beats(key, field, scores, winning):
    game = open_round.read(key)
    assert open_round.scores(game, field) == scores
    assert open_round.scores(game, field, slice(1, 3)) == scores[1:3]
    assert game.winning(Counter(field)) == winning


@pytest.mark.parametrize("key", [*open_round.listed_games(), "showdown"])
def test_a_game_is_restored_with_its_options(key):
    game = (Showdown if key == "showdown" else GAMES[key]).for_day(7, 739_617)
    assert open_round.restored(open_round.terms_of(game)) == game


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [("duel", "", "needs a table"), ("two-thirds", "stake=5", "free, so it has no `stake`")],
)
def test_a_game_that_makes_no_round_is_refused(name, options, cause):
    with pytest.raises(BadInput, match=cause):
        open_round.read(name, options)


@pytest.mark.parametrize(
    ("before", "after", "shift"),
    [
        ({1: 50, 2: 30, 3: 10}, {1: 20, 2: 30, 4: 1}, (2, 1, 1, (30, 17), (30, 20))),
        ({1: (4, 0), 2: (2, 2)}, {1: (0, 4)}, (1, 1, 0, ([3, 1], [0, 4]), None)),
        ({1: "rock"}, {1: "rock", 2: "paper"}, (1, 0, 0, None, None)),
    ],
)
def test_how_a_crowd_moved(before, after, shift):
    assert open_round.shift(before, after) == shift


def test_the_nearest_winning_pick_agrees_with_trying_every_pick():
    for mine, *others in product([1, 2, 3, 5, 12], repeat=4):
        wins = [
            n
            for n in range(1, 20)
            if n not in others and smallest_unique(Counter([n, *others])) == n
        ]
        nearest = min(wins, key=lambda n: abs(n - mine), default=None)
        assert nearest_win(Counter([mine, *others]), mine) == nearest


def test_the_prize_grows_with_the_rivals_up_to_a_limit():
    prizes = {entrants: open_round.prize(entrants) for entrants in (0, 1, 2, 100, 101, 5_000)}
    assert prizes == {0: 0, 1: 0, 2: 10, 100: 990, 101: 1_000, 5_000: 1_000}
