from collections import Counter

import pytest

from engine.chance import Chance
from engine.games import make_game
from engine.pairing import BYE, assign


def rounds(fields):
    met = Counter()
    for field in fields:
        tables = assign(make_game("blinds"), field, met, Chance(b""))
        assert sorted(player for table in tables for player in table) == sorted(field)
        met.update(frozenset([*table, BYE][:2]) for table in tables)
    return met


@pytest.mark.parametrize(("players", "count"), [(8, 7), (7, 7), (2, 1), (200, 12)])
def test_pairs_and_the_bot_do_not_repeat_while_that_is_possible(players, count):
    assert set(rounds([list(range(1, players + 1))] * count).values()) == {1}


def test_nor_when_people_come_and_go():
    fields = [
        [1, 2, 3, 4, 5, 6],
        [1, 2, 3, 4, 5, 6, 7],
        [1, 3, 4, 5, 6, 7, 8, 9],
        [1, 3, 4, 6, 7, 8],
    ]
    assert set(rounds(fields).values()) == {1}


def test_repeats_are_spread_once_they_must_happen():
    assert set(rounds([[1, 2, 3, 4]] * 6).values()) == {2}


@pytest.mark.parametrize(
    ("game", "players", "sizes"),
    [
        ("sealed-poker", 8, [8]),
        ("cave", 12, [12]),
        ("cave", 13, [5, 4, 4]),
        ("duel", 11, [4, 4, 3]),
        ("unique-bid", 25, [25]),
        ("unique-bid", 26, [13, 13]),
    ],
)
def test_larger_games_are_split_evenly(game, players, sizes):
    assert [
        len(table) for table in assign(make_game(game), range(1, players + 1), {}, Chance(b""))
    ] == sizes
