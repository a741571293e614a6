import json
import sys

import pytest

from bot.cli.simulating import print_simulation
from engine.reading import BadInput
from tests.wire.process import nashville


def test_the_command_prints_json_in_the_order_of_the_bots():
    command = "simulate smallest-number --stake 3 --bots partner,eager,partner --hands 200 --json"
    finished = nashville(*command.split(), "--seed", "7")
    printed = json.loads(finished.stdout)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert (printed["hands"], printed["seed"]) == (200, "7")
    assert [seat["bot"] for seat in printed["seats"]] == ["partner", "eager", "partner"]
    assert printed["seats"][1] == {"bot": "eager", "mean": -1, "stderr": 0}


def test_a_run_without_a_seed_says_how_to_repeat_it(capsys):
    print_simulation("clairvoyant", "", "Nash, random", "201", None, as_json=False)
    first = capsys.readouterr().out
    print_simulation("clairvoyant", "", "Nash, random", "201", first.split()[-1], as_json=False)
    second = capsys.readouterr().out
    assert first.startswith(second)
    assert "202 hands, with the roles alternating" in second


def test_one_hand_has_no_error(capsys):
    print_simulation("duel", "", "rock,maniac", "1", "\udcff", as_json=False)
    assert capsys.readouterr().out.count("± unknown") == 2


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    print_simulation("duel", "", "rock,maniac", "10", "1", as_json=True)
    printed = capsys.readouterr()
    assert "Dealing" in printed.err
    assert json.loads(printed.out)["hands"] == 10


@pytest.mark.parametrize(
    ("game", "bots", "hands", "message"),
    [
        ("duel", "", None, "2 to 10 seats"),
        ("blinds", "nash,nash,nash", None, "has 2 seats"),
        ("duel", "nash,manic", None, "Did you mean `maniac`"),
        ("blinds", "nash,eager", None, "does not play blinds"),
        ("duel", "nash,nash", "0", "from 1 to 1,000,000,000"),
        ("duel", "nash,nash", "1000000001", "from 1 to 1,000,000,000"),
        ("duel", "nash,nash", "many", "from 1 to 1,000,000,000"),
    ],
)
def test_bad_input_says_what_is_allowed(game, bots, hands, message):
    with pytest.raises(BadInput, match=message):
        print_simulation(game, "", bots, hands, None, as_json=False)
