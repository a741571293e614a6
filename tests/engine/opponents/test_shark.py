import json
from functools import cache

import pytest

from benchmarks.shark import Table
from engine.chance import Chance
from engine.game import View
from engine.opponents import choose, shark

table_of = cache(Table)

LOPSIDED = [
    ("sealed-poker", "", 2, "maniac"),
    ("sealed-poker", "", 2, "rock"),
    ("sealed-poker", "cards=13", 3, "maniac"),
    ("duel", "", 5, "maniac"),
    ("clock", "", 2, "rock"),
    ("smallest-number", "", 3, "eager"),
    ("unique-bid", "", 3, "patient"),
    ("blinds", "opens=min-raise", 2, "maniac"),
    ("clairvoyant", "", 2, "maniac"),
    ("clairvoyant", "streets=3 redraw=false", 2, "maniac"),
]
TABLES = list(dict.fromkeys(row[:3] for row in LOPSIDED))


def read_after(table, bot, hands):
    *_, (_, _, reads) = table.hands("shark", bot, hands, seed=0)
    return reads[0]


def opening(table, seed):
    state = table.game.deal(table.seats, Chance(bytes([seed])))
    return table.game.view(state, 0), table.game.next_step(state).asks[0]


@pytest.mark.parametrize(("key", "options", "seats", "bot"), LOPSIDED)
def test_it_gains_from_a_lopsided_rival(key, options, seats, bot):
    (gain,), best = table_of(key, options, seats).gain(bot, 200, seeds=1)
    assert gain > best / 2 > 0


@pytest.mark.parametrize("bot", ["maniac", "rock"])
def test_it_learns_within_thirty_hands(bot):
    gains, best = table_of("sealed-poker", "", 2).gain(bot, 30, seeds=4)
    assert gains.mean() > 0.7 * best


@pytest.mark.parametrize(("key", "options", "seats"), TABLES)
def test_it_is_level_with_the_equilibrium_and_says_nothing(key, options, seats):
    table = table_of(key, options, seats)
    (gain,), best = table.gain("nash", 60, seeds=1)
    assert gain > best - 0.05
    assert shark.noticed(*table.rules, read_after(table, "nash", 40)) is None


@pytest.mark.parametrize(("key", "options", "seats"), TABLES)
@pytest.mark.parametrize("reads", [{}, {1: {}}, {1: {"version": -1, "counts": "other"}}])
def test_it_starts_exactly_at_equilibrium(key, options, seats, reads):
    table = table_of(key, options, seats)
    for seed in range(20):
        turn = (*opening(table, seed), seed / 20)
        assert shark.move(*table.rules, reads, *turn) == choose("nash", *table.rules, *turn)


def test_a_read_from_another_table_counts_as_empty():
    read = read_after(table_of("sealed-poker", "", 2), "maniac", 20)
    assert shark.noticed(*table_of("smallest-number", "", 3).rules, read) is None


def test_a_read_is_small_json_and_is_never_changed_in_place():
    table = table_of("sealed-poker", "", 2)
    read = read_after(table, "random", 200)
    stored = json.dumps(read, allow_nan=False)
    shark.observe(*table.rules, read, View(0, (1, 2), ((0, 10), (1, 50))), 1)
    assert json.loads(stored) == read
    assert len(stored) < 2_000


def test_it_tops_a_favourite_bet_by_one_chip():
    table, read = table_of("sealed-poker", "", 2), {}
    for hand in range(0, 10_000, 250):
        bets = ((0, 10), (1, 50 if hand < 8_000 else 100))
        read = shark.observe(*table.rules, read, View(0, (0, hand), bets), 1)
    assert shark.move(*table.rules, {1: read}, View(0, (0, None)), table.game.ask, 0.5) == 51


def test_each_rival_has_a_read_of_their_own():
    table, reads = table_of("smallest-number", "", 3), {1: {}, 2: {}}
    view = View(0, (None,) * 3, ((0, 3), (1, 1), (2, 1_000_000)))
    for _ in range(20):
        reads = {seat: shark.observe(*table.rules, reads[seat], view, seat) for seat in reads}
    assert shark.noticed(*table.rules, reads[1]).startswith("You pick 1 far more")
    assert shark.noticed(*table.rules, reads[2]).startswith("You pick above")


def test_it_notices_a_change_of_style():
    table = table_of("sealed-poker", "", 2)
    read = read_after(table, "nash", 200)
    for view in table.views("nash", "maniac", 30, seed=1):
        read = shark.observe(*table.rules, read, view, 1)
    assert shark.noticed(*table.rules, read).startswith("You go all-in")


def test_it_speaks_only_once_the_evidence_is_real():
    table = table_of("sealed-poker", "", 2)
    said = [shark.noticed(*table.rules, read_after(table, "maniac", hands)) for hands in (2, 15)]
    assert said == [None, "You go all-in far more than a balanced player would."]


@pytest.mark.parametrize("seats", [2, 4])
def test_a_habit_of_every_hand_is_not_put_down_to_some(seats):
    table = table_of("sealed-poker", "", seats)
    said = shark.noticed(*table.rules, read_after(table, "maniac", 60))
    assert said == "You go all-in far more than a balanced player would."


def test_a_few_hands_that_deserve_an_all_in_do_not_excuse_the_rest():
    table, read = table_of("sealed-poker", "", 2), {}
    for hand in [*range(0, 10_000, 400), *[9_900] * 5]:
        read = shark.observe(*table.rules, read, View(0, (0, hand), ((0, 10), (1, 100))), 1)
    assert shark.noticed(*table.rules, read).startswith("You go all-in")


def test_a_standing_order_stands():
    table = table_of("clock", "", 2)
    game, reads = table.game, {1: read_after(table, "maniac", 20)}
    state = game.advance(game.deal(2, Chance(b"")), {0: 40, 1: 100})
    ask = game.next_step(state).asks[0]
    assert choose("shark", *table.rules, game.view(state, 0), ask, 0.0, reads=reads) == 40


@pytest.mark.parametrize(
    ("key", "options", "seats"),
    [
        ("sealed-poker", "step=90", 10),
        ("sealed-poker", "cards=2", 2),
        ("clock", "step=90", 2),
        ("unique-bid", "stake=2", 3),
        ("smallest-number", "", 25),
        ("blinds", "opens=limp reraise=false", 2),
        ("clairvoyant", "streets=3 chance=0.9", 2),
    ],
)
def test_it_stays_legal_at_odd_tables(key, options, seats):
    table = table_of(key, options, seats)
    read = read_after(table, "patient" if key == "smallest-number" else "random", 20)
    json.dumps(read, allow_nan=False)
    shark.noticed(*table.rules, read)
