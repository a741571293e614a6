from functools import cache

import numpy as np
import pytest

from engine.coach.decisions import TIE
from engine.coach.results import Played, rivals_as_seen, split
from engine.modelling.layout import layout_of
from tests.engine.coach.tables import (
    always,
    best_play,
    bot,
    deals,
    following,
    sides,
    table,
)

TABLES = [
    ("sealed-poker:step=30", 2, "maniac"),
    ("sealed-poker:cards=3 step=45", 3, "random"),
    ("duel:step=45", 2, "maniac"),
    ("clock:step=30", 2, "rock"),
    ("blinds:opens=min-raise", 2, "maniac"),
    ("clairvoyant", 2, "random"),
    ("smallest-number", 3, "eager"),
    ("unique-bid", 3, "patient"),
]


def among_people(played):
    """Each rival is known by their place in the order of the other seats."""
    others = [[at for at in range(len(s.end.hands)) if at != s.end.seat] for s in played]
    return [
        Played(side, {seat: name for name, seat in enumerate(seats)})
        for side, seats in zip(played, others, strict=True)
    ]


def split_of(rules, hands):
    game, seats, equilibrium = rules
    found = split(game, {seats: equilibrium}, hands)
    assert found.nash + found.read + found.luck == sum(hand.side.payoff for hand in hands)
    return found


def by_brute_force(rules, played, rivals, tie):
    """The best play's chips over all deals, less what each move gives up by more than `tie`."""
    game, seats, _ = rules
    tried = range(1, 22) if game.unit_name == "stake" else None

    @cache
    def searched(me, hand):
        worlds, worths = deals(game, seats, me, hand, grid=20 if hand is None else 125), {}
        return best_play(
            game, worlds, me, [*rivals[:me], None, *rivals[me:]], worths, tried
        ), worths

    total = 0
    for side in played:
        me = side.end.seat
        total += searched(me, None)[0]
        for view, made in side.turns:
            worths = searched(me, view.hand if game.hand_values > 52 else None)[1][view]
            lost = max(worths.values()) - worths.get(made, worths.get(max(worths)))
            total -= lost * (lost > tie * game.unit)
    return total


@pytest.mark.parametrize(("terms", "seats", "rival"), TABLES)
def test_each_figure_is_what_trying_every_deal_and_move_gives(terms, seats, rival):
    game, _, equilibrium = rules = table(terms, seats)
    played = sides(game, [bot("random", *rules), *[bot(rival, *rules)] * (seats - 1)], 6)
    found = split_of(rules, hands := among_people(played))
    seen = rivals_as_seen(layout_of(*rules), hands).values()
    nash = by_brute_force(rules, played, [following(game, equilibrium)] * (seats - 1), TIE)
    these = by_brute_force(rules, played, [following(game, each) for each in seen], 0)
    close = 4 if game.hand_values > 52 else 0.6  # Chips in six hands. A grid of hands is coarse.
    assert found.nash == pytest.approx(nash, abs=close)
    assert found.nash + found.read == pytest.approx(these, abs=close)


def test_two_thirds_has_no_luck_and_only_zero_beats_zeros():
    game, *_ = rules = table("two-thirds", 3)
    played = sides(game, [always(30), always(0), always(60)], 4)
    assert split_of(rules, among_people(played))[:3] == (-40, 120, 0)


@pytest.mark.parametrize(
    ("terms", "seats", "mine", "theirs", "net"),
    [
        ("sealed-poker", 4, 100, 10, 360),
        ("sealed-poker", 4, 21, 20, 720),
        ("duel", 3, 20, 10, 240),
        ("clock", 2, 100, 10, 120),
        ("smallest-number", 3, 2, 1, 240),
    ],
)
def test_robbing_timid_friends_is_a_read_and_not_luck(terms, seats, mine, theirs, net):
    game, *_ = rules = table(terms, seats)
    played = sides(game, [always(mine), *[always(theirs)] * (seats - 1)], 12)
    found = split_of(rules, among_people(played))
    assert (found.nash + found.read, found.read >= 0.95 * net) == (pytest.approx(net, 0.05), True)


def test_against_nash_itself_there_is_nothing_to_read():
    game, *_ = rules = table("sealed-poker")
    played = sides(game, [always(100), bot("nash", *rules)], 10)
    assert split_of(rules, [Played(side, {}) for side in played])[:2] == (0, 0)


def test_the_houses_cut_is_neither_a_mistake_nor_luck():
    game, *_ = rules = table("unique-bid", 3)
    found = split_of(rules, [Played(s, {}) for s in sides(game, [bot("nash", *rules)] * 3, 100)])
    assert found.nash == found.par == -53


@pytest.mark.parametrize(
    ("terms", "mine", "theirs"), [("sealed-poker", "nash", "rock"), ("clock", "maniac", "random")]
)
def test_luck_evens_out_whether_or_not_hands_are_shown(terms, mine, theirs):
    game, *_ = rules = table(terms)
    styles = [bot(mine, *rules), bot(theirs, *rules)]
    lucks = [split_of(rules, among_people(sides(game, styles, 20, n))).luck for n in range(9)]
    assert abs(np.mean(lucks)) < np.std(lucks, ddof=1)  # Three standard errors.
