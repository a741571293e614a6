import re

import numpy as np
import pytest

from bot.screens.coach.strategy import hand_screen, strategy_screen
from engine.coach import guide
from engine.games import make_game
from engine.policy import Node
from engine.reading import BadInput
from engine.solvers import measure
from tests.engine.coach.tables import table

# With what docs/opponents.md says that the rounding gives away, in units.
TABLES = [
    ("sealed-poker", 2, 0.2),
    ("sealed-poker", 4, 0.35),
    ("sealed-poker:cards=13", 4, 0.2),
    ("duel", 4, 0.2),
    ("clock", 2, 0.2),
    ("blinds", 2, 0.2),
    ("clairvoyant", 2, 0.2),
    ("smallest-number", 3, 0.2),
    ("unique-bid", 3, 0.2),
    ("two-thirds", 5, 0.2),
]


def as_followed(game, node):
    rows = np.zeros((game.hand_values if len(node.rows) > 1 else 1, len(node.actions)))
    for hands, options in guide.bands(game, node):
        assert [digit for option in options for digit in option.digits] == [*range(10)]
        for digits, *ends in options:
            first, last = map(node.actions.index, ends)
            rows[hands.start : hands.stop, first : last + 1] += len(digits) / (last + 1 - first)
    return Node(node.actions, rows / 10)


@pytest.mark.parametrize(("terms", "seats", "most"), TABLES)
def test_the_table_is_short_and_to_follow_it_gives_little_away(terms, seats, most):
    game, _, policy = rules = table(terms, seats)
    followed = {line: as_followed(game, node) for line, node in policy.items()}
    assert all(np.allclose(node.rows.sum(axis=1), 1) for node in followed.values())
    assert measure(game, seats, followed).exploitability < most
    assert max(len(section.lines) for section in strategy_screen(*rules, None).sections) <= 8


def test_a_hands_own_digits_mix_as_well_as_dice():
    game, seats, policy = table("sealed-poker")
    node = policy[""]
    moves = [guide.move_by_digits(game, node, hand) for hand in range(game.hand_values)]
    rows = (np.array(moves)[:, None] == node.actions).astype(float)
    assert measure(game, seats, {"": Node(node.actions, rows)}).exploitability < 0.05


def test_a_card_is_played_only_in_the_seat_that_holds_one():
    *points, note = hand_screen(*table("clairvoyant"), 0).sections
    assert all(point.heading.startswith("Clairvoyant") for point in points)
    assert points[0].lines == ["60% check", "40% bet"]
    assert "random digit" in note.lines[0]


@pytest.mark.parametrize(
    ("key", "text", "hand"),
    [
        ("sealed-poker", "0.0637", 637),
        ("blinds", " ,5 ", 5000),
        ("clock", "**0.9999**", 9999),
        ("duel", "7 Bullets", 7),
        ("duel", "1", 1),
        ("clairvoyant", "Loser", 0),
    ],
)
def test_a_hand_is_read_as_it_is_shown(key, text, hand):
    assert guide.read_hand(make_game(key), text) == hand


@pytest.mark.parametrize("cards", [2, 13, 52])
def test_every_card_is_read_back(cards):
    game = make_game("sealed-poker", f"cards={cards}")
    assert [guide.read_hand(game, game.hand_text(n).lower()) for n in range(cards)] == [
        *range(cards)
    ]


@pytest.mark.parametrize(
    ("key", "text", "said"),
    [
        ("sealed-poker", "Q", "`0.0000` to `0.9999`"),
        ("sealed-poker", "0.12345", "`0.0000` to `0.9999`"),
        ("duel", "-7", "`0 bullets` to `10 bullets`"),
        ("clairvoyant", "@everyone " * 600, "`loser` or `winner`"),
        ("two-thirds", "5", "leave `hand` out"),
    ],
    ids=range(5),
)
def test_anything_else_is_refused_with_what_would_do(key, text, said):
    with pytest.raises(BadInput, match=re.escape(said)):
        guide.read_hand(make_game(key), text)
