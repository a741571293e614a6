import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.screens.competitions import night_posts, nights
from bot.screens.play import reveal
from bot.services.competitions.scoreboards import Entrant, Recap, Scoreboard
from bot.services.nights.nights import Night, Stage
from bot.services.nights.titles import PastNight
from bot.services.play.hands import Player
from bot.services.play.tables import Sitter
from engine import options
from engine.game import Result, View
from engine.games import GAMES, make_game


@pytest.mark.parametrize(
    ("name", "given", "numbers"),
    [
        ("sealed-poker", "ante=100 stack=1000", [400, 200, 200]),
        ("All or ante", "", [100, 10, 10]),
        ("duel", "stack=50", [50, 6, 2, 6, 8]),
        ("smallest-number", "stake=7", [1, 1, 4, 4, 7]),
        ("unique-bid", "stake=2", [1, 1, 4, 6, 4, 4, 2]),
        ("Min-raise", "blind=50", [200, 200]),
        ("Limp or fold", "", [10, 10]),
        ("clairvoyant", "ante=3", [6, 3]),
        ("clock", "ante=5 stack=15", [5, 5]),
    ],
)
def test_an_example_uses_the_table_s_own_numbers(name, given, numbers):
    example = re.sub(r"0\.\d{4}|1s", "", make_game(name, given).example())
    assert [*map(int, re.findall(r"\d+", example))] == numbers


def test_the_big_blind_is_offered_no_fold_after_a_limp():
    assert make_game("Limp or fold").rules()[1].endswith("may fold or limp (match it).")
    assert "After a raise, the big blind may fold" in make_game("blinds").rules()[1]


@pytest.mark.parametrize("key", GAMES)
def test_a_lobby_shows_a_change_to_any_option(key):
    for name, option in options.declared(GAMES[key]).items():
        tried = ("2", "3") if name == "streets" else option.examples[:2]
        tried = ("100", "90") if name == "stack" else tried
        one, other = (make_game(key, {name: value}).options_text() for value in tried)
        assert one != other, name


@pytest.mark.parametrize(("hands", "explained"), [((1, 9), True), ((9, 1), False)])
def test_a_win_with_the_worse_hand_is_explained(hands, explained):
    view = View(None, hands, ((0, 40), (1, 20)))
    verdict = make_game("sealed-poker").verdict(view, Result((20, -20), (0,)), ["Ann", "Bob"])
    assert ("only in a tie" in verdict) == explained


@pytest.mark.parametrize(("contest", "first"), [(True, "🥇 Bob"), (False, "🥇 Ann")])
def test_whoever_sat_out_of_a_contest_gets_no_medal(contest, first):
    table = SimpleNamespace(
        contest=contest,
        sitters=[Sitter(1, 1, 0, forfeited=True), Sitter(2, 2, 1)],
        totals={Player(1, None, None, "Ann"): 50, Player(2, None, None, "Bob"): -50},
    )
    assert reveal.standings(table).lines[0].startswith(first)


def scoreboard(stage, games="duel,duel", players=1, ready=True):
    night = Night(
        1,
        1,
        1,
        1,
        False,
        games.split(","),
        1,
        None,
        None,
        False,
        None,
        stage,
        False,
        False,
        1,
        0,
        0,
    )
    tied = [Entrant(1, "W" * 32, str(user), 50, True, ready, None) for user in range(players)]
    return Scoreboard(night, "Club", "Ann", 1, tied, 0, 1, 1)


@pytest.mark.parametrize(
    ("stage", "ready", "said", "labels"),
    [
        (Stage.SIGN_UP, False, "signed up", []),
        (Stage.CHECK_IN, False, "Press **Check in**", ["Check in", "My hand"]),
        (Stage.CHECK_IN, True, "checked in for the night", ["My hand"]),
        (Stage.PLAYING, True, "for the next round", ["My hand"]),
    ],
)
def test_a_night_asks_for_a_check_in_only_when_one_is_due(stage, ready, said, labels):
    screen = nights.own_screen(scoreboard(stage, ready=ready), "0")
    assert said in screen.lines[0]
    link = "Follow the play" if stage == "playing" else "Scoreboard"
    assert [button.label for button in screen.buttons[0]] == [*labels, link]
    assert ("**Check in**" in str(screen)) == ("Check in" in labels)


def test_a_latecomer_to_the_last_round_is_promised_no_other():
    assert "no other" in nights.own_screen(scoreboard(Stage.PLAYING, games="duel"), "0").lines[0]


def test_a_podium_leaves_out_nobody_who_tied():
    screen = night_posts.podium_screen(Recap(scoreboard(Stage.OVER, players=250), {}, None))
    assert "247 others" in screen.lines[0]
    assert len(screen.illustration.draw().alt) <= 1024


@pytest.mark.parametrize(
    ("holders", "said"),
    [
        ("A", []),
        ("AB", ["👑 The title is defended."]),
        ("BC", []),
        ("C", ["👑 The title passes from C."]),
    ],
)
def test_a_shared_win_says_only_what_is_true_of_the_title(holders, said):
    board = replace(
        scoreboard(Stage.OVER),
        standings=[Entrant(1, name, name, 50, True, True, None) for name in "AB"],
        holder=PastNight(1, 0, 3, dict(enumerate(holders))),
    )
    assert [
        line for line in night_posts.podium_screen(Recap(board, {}, None)).lines if "👑" in line
    ] == said
