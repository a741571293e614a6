import json
import re
from pathlib import Path

import pytest

from bot.cli.bot_files import load_bot, split_bots
from bot.cli.simulating import print_simulation
from bot.services.play.terms import read_terms
from engine.games import make_game
from engine.reading import BadInput
from tests.manual import example
from tests.wire.process import nashville

pytestmark = pytest.mark.slow

ALL_IN = "def choose(turn):\n    return turn.ask.moves[-1]\n"


@pytest.fixture
def simulate(capsys):
    def run(bots, game="sealed-poker", hands="20"):
        print_simulation(game, "", bots, hands, "1", as_json=True)
        return json.loads(capsys.readouterr().out)["seats"]

    return run


def write(source, name="mine.py"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(source, "utf-8")
    return name


def test_the_manuals_example_beats_the_maniac_and_plays_in_the_terminal():
    source = example("opponents", "def choose")
    assert len(source.splitlines()) <= 10
    arguments = ("sealed-poker", "--bots", f"{write(source)},maniac", "--hands", "5000", "--json")
    mine, _ = json.loads(nashville("simulate", *arguments).stdout)["seats"]
    assert mine["bot"] == "mine.py" and mine["mean"] > 1
    played = nashville(
        "play", "--bots", write(source, "_my_bot_.py"), "--hands", "2", typed="10\n10\n"
    )
    assert (played.returncode, played.stderr) == (0, "")
    assert "🤖 _my_bot_.py 3" in played.stdout and "\\" not in played.stdout
    assert "Practice: no chips moved" in played.stdout


@pytest.mark.parametrize(
    "name",
    ["random.py", "nash.py", "engine.py", "my bot.py", "Jo; (2).py", "é.PY", "a/b.txt", "mine"],
)
def test_the_file_may_have_any_name(simulate, name):
    write(f"import random\nassert random.random() < 1\n{ALL_IN}", name)
    mine, rock = simulate(f"{name}, rock")
    assert (mine["bot"], rock["bot"]) == (name, "rock")
    assert mine["mean"] == simulate("maniac,rock")[0]["mean"]


def test_a_house_bots_name_is_never_a_file():
    write("raise SystemExit", "nash")
    assert load_bot(make_game("duel"), "nash").about == "plays the equilibrium"


def test_only_commas_divide_names_whatever_files_exist(simulate):
    name = write(ALL_IN, "Roe, Jo.py")
    assert split_bots(f" nash , my bot.py,{name},") == ["nash", "my bot.py", "Roe", "Jo.py"]
    assert [seat["bot"] for seat in simulate(f'Rock, "{name}"')] == ["rock", name]


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        ("nash rock", "Cannot read nash rock"),
        ("nash;rock", "Cannot read nash;rock"),
        ("Roe, Jo.py,nash", "no sealed-poker bot .?Roe"),
        ("nash,shrak", "Did you mean `shark`"),
    ],
)
def test_a_list_that_cannot_be_read_is_refused_with_the_rule(simulate, bots, cause):
    write(ALL_IN, "Roe, Jo.py")
    with pytest.raises(BadInput, match=f"{cause}.*Commas divide.*double quotes"):
        simulate(bots)


@pytest.mark.parametrize(
    "source",
    [
        "from helper import BET\ndef choose(turn):\n    return BET",
        "def choose(turn):\n    from helper import BET\n    return BET",
        "def choose(turn):\n    from parts.helper import BET\n    return BET",
    ],
)
def test_two_bots_each_import_their_own_file_of_one_name(simulate, source):
    for folder, bet in (("low", 10), ("high", 100)):
        write(source, f"{folder}/mine.py")
        write(f"BET = {bet}", f"{folder}/helper.py")
        write(f"BET = {bet}", f"{folder}/parts/helper.py")
    assert [seat["mean"] for seat in simulate("low/mine.py,high/mine.py")] == [-1, 1]


def test_an_imported_file_keeps_its_state_for_one_seat(simulate):
    write("seen = []", "memory.py")
    write("""
def choose(turn):
    import memory
    assert len(memory.seen) == len(turn.past)
    memory.seen.append(turn)
    return 10
""")
    assert len(simulate("mine.py,mine.py")) == 2


def test_a_turn_holds_only_what_its_seat_may_know(simulate):
    write("""
seats = set()
def choose(turn):
    assert turn._fields == ("game", "seats", "view", "ask", "past")
    assert [hand is None for hand in turn.view.hands].count(False) == 1
    assert turn.view.hand is not None and not turn.view.actions
    seats.add(turn.view.seat)
    assert len(seats) == 1, "two seats share this module"
    assert all(len(view.actions) == turn.seats for view in turn.past)
    print("Thinking aloud does not spoil the JSON.")
    return 10 + len(turn.past)
""")
    assert len(simulate("mine.py,mine.py,nash")) == 3
    played = nashville("play", "--bots", "mine.py", "--hands", "2", typed="10\n10\n")
    assert played.stdout.count("bet 11") == 3


def test_the_past_follows_the_bot_hides_folded_hands_and_is_bounded(simulate):
    write("""
def choose(turn):
    assert len(turn.past) <= 1000
    for back, view in enumerate(turn.past[:-3:-1], 1):
        assert view.seat == (turn.view.seat + back) % 2
        assert not view.line.endswith("fold") or view.hands[1 - view.seat] is None
    return turn.ask.moves[0]
""")
    assert simulate("mine.py,maniac", game="Limp or fold", hands="1100")[0]["mean"] < 0


def test_weights_are_drawn_from_and_a_seed_repeats(simulate):
    write("import numpy\ndef choose(turn):\n    return {10: 3, numpy.int64(20): 1.0, 100: 0}")
    write("def choose(turn):\n    return 10", "ante.py")
    write("import random\ndef choose(turn):\n    return random.randint(10, 100)", "dice.py")
    mine, _ = simulate("mine.py,ante.py", hands="4000")
    assert mine["mean"] == pytest.approx(1 / 4, abs=0.05)
    assert simulate("dice.py,nash") == simulate("dice.py,nash")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("7", "7 is not a legal move. Bet from 10"),
        ("40.0", "must be an int"),
        ("None", "None is not"),
        ("True", "True is not"),
        ("[10]", "[10] is not"),
        ("{7: 1}", "7 is not"),
        ("{}", "weights must"),
        ("{10: 0}", "weights must"),
        ("{10: -1, 20: 2}", "weights must"),
        ("{10: float('nan')}", "weights must"),
        ("{10: 10**400}", "weights must"),
        ("{10: 'most'}", "weights must"),
        ("1 / 0", "ZeroDivisionError on line 2: division by zero"),
        ("__import__('sys').exit()", "SystemExit on line 2"),
    ],
)
def test_a_fault_names_the_file_the_hand_and_the_cause(simulate, answer, cause):
    write(f"def choose(turn):\n    return 10 if len(turn.past) < 2 else {answer}")
    with pytest.raises(BadInput, match=f"^mine.py, hand 3: .*{re.escape(cause)}"):
        simulate("nash,mine.py")


@pytest.mark.parametrize(
    ("source", "cause"),
    [("def choose(:", "SyntaxError.*line 1"), ("x = 1", "needs a function"), ("import no", "'no'")],
)
def test_a_file_that_is_no_bot_is_refused(simulate, source, cause):
    with pytest.raises(BadInput, match=f"^mine.py: .*{cause}"):
        simulate(f"{write(source)},nash")
    with pytest.raises(BadInput, match=r"Cannot read gone\.py"):
        simulate("gone.py,nash")


def test_a_fault_in_the_terminal_exits_with_2_and_leaves_no_table_behind():
    write("def choose(turn):\n    return 'raise' if turn.past else turn.ask.moves[0]")
    failed = nashville("play", "clairvoyant", "--bots", "mine.py", typed="bet\ncall\n")
    assert (failed.returncode, failed.stderr.count("\n")) == (2, 1)
    assert failed.stderr.startswith("mine.py, hand 2: 'raise' is not a legal move")
    assert nashville("play", "--hands", "1", typed="10\n").returncode == 0
    assert nashville("audit").returncode == 0


def test_a_table_on_discord_takes_no_file():
    with pytest.raises(BadInput, match="no sealed-poker bot"):
        read_terms("sealed-poker", bots=write(ALL_IN))
