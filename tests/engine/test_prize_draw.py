from collections import Counter
from itertools import product

from engine import prize_draw
from engine.games.smallest_number import smallest_unique


def test_the_nearest_winning_pick_agrees_with_trying_every_pick():
    for mine, *others in product([1, 2, 3, 5, 12], repeat=4):
        wins = [
            n
            for n in range(1, 20)
            if n not in others and smallest_unique(Counter([n, *others])) == n
        ]
        nearest = min(wins, key=lambda n: abs(n - mine), default=None)
        assert prize_draw.closeness(Counter([mine, *others]), mine).nearest_win == nearest


def test_the_prize_grows_with_the_rivals_up_to_a_limit():
    prizes = {entrants: prize_draw.prize(entrants) for entrants in (0, 1, 2, 100, 101, 5_000)}
    assert prizes == {0: 0, 1: 0, 2: 10, 100: 990, 101: 1_000, 5_000: 1_000}
