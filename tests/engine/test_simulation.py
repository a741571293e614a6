import tracemalloc
from statistics import mean, stdev

import pytest

from engine.games import make_game
from engine.opponents import opponents_for, shark
from engine.simulation import Simulation
from engine.solvers import solve


def simulation(key, bots, options="", secret=b"test"):
    game, names = make_game(key, options), bots.split()
    return Simulation(
        game, [opponents_for(game)[name] for name in names], solve(game, len(names)), secret
    )


def after(hands, *table, **terms):
    running = simulation(*table, **terms)
    running.play(hands)
    return running.estimates()


def test_a_seed_repeats_however_the_run_is_divided():
    table = ("clairvoyant", "nash random")
    in_parts = simulation(*table)
    for _ in range(3):
        in_parts.play(100)
    assert in_parts.estimates() == after(300, *table) != after(300, *table, secret=b"other")


def test_the_error_is_that_of_whole_rounds():
    running, totals = simulation("clairvoyant", "nash random"), [0]
    for _ in range(40):
        running.play(1)
        totals.append(running.estimates()[0].mean * running.hands)
    rounds = [(totals[n + 1] - totals[n]) / 2 for n in range(40)]
    assert running.hands == 80
    assert running.estimates()[0] == pytest.approx((mean(rounds), stdev(rounds) / 40**0.5))


def test_roles_alternate():
    # She owns the pot, so each bot wins one hand of every round and loses the other.
    assert after(50, "clairvoyant", "nash nash", "chance=0.9") == [(0, 0), (0, 0)]


def test_one_round_has_no_error():
    assert after(1, "duel", "nash rock")[0].standard_error is None


@pytest.mark.parametrize(
    ("key", "bots", "expected"),
    [
        ("sealed-poker", "nash maniac", 0),
        ("sealed-poker", "nash partner partner", -0.432),
        ("smallest-number", "nash partner partner", -1),
        ("unique-bid", "nash nash nash", -0.053471),
    ],
)
def test_known_results_come_out_of_the_real_rules(key, bots, expected):
    first, *_ = after(6_000 if key == "sealed-poker" else 1_000, key, bots)
    assert abs(first.mean - expected) <= 3 * first.standard_error < 0.4


def test_a_read_follows_its_subject_when_roles_swap(monkeypatch):
    seen = []

    def observe(game, seats, equilibrium, read, view, rival):
        seen.append((view.seat, rival))
        return {"hands": read.get("hands", 0) + 1}

    def move(game, seats, equilibrium, reads, view, ask, fraction):
        assert reads == {1 - view.seat: {"hands": len(seen)} if seen else {}}
        return ask.moves[-1]

    monkeypatch.setattr(shark, "observe", observe)
    monkeypatch.setattr(shark, "move", move)
    after(4, "clairvoyant", "shark maniac")
    assert seen == [(0, 1), (1, 0)] * 2


def test_memory_does_not_grow():
    running = simulation("duel", "nash rock")
    tracemalloc.start()
    try:
        running.play(1_000)
        before = tracemalloc.get_traced_memory()[0]
        running.play(2_000)
        assert tracemalloc.get_traced_memory()[0] - before < 8_000
    finally:
        tracemalloc.stop()
