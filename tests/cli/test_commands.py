import csv
import json
import sqlite3
import sys
import tomllib
from pathlib import Path
from subprocess import CompletedProcess

import numpy as np
import pytest

from bot.cli.main import main
from engine.games import make_game
from engine.solvers import solve
from tests.wire.process import nashville

pytestmark = pytest.mark.slow


@pytest.fixture
def in_process(monkeypatch, capsys):
    """Like `nashville`, less a second of start-up: for a test's later looks at what it did."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["nashville", *arguments])
        monkeypatch.setenv("COLUMNS", "200")
        with pytest.raises(SystemExit) as ended:
            main()
        return CompletedProcess(arguments, ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def exported(in_process):
    def records(*arguments):
        result = in_process("export", *arguments)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    return records


def test_without_a_token_it_says_how_to_get_one_and_plays(tmp_path, in_process, exported):
    played = nashville(typed="abc\r\n\r\n 40 chips\r\nALL IN\r\n")
    assert played.returncode == 0
    assert "discord.com/developers" in played.stderr and "nashville init" in played.stderr
    assert "from 10 (the ante) to 100" in played.stderr
    hands = exported("hands")
    assert [hand["seats"][0]["moves"] for hand in hands] == [[40], [100], [10]]
    assert [seat["player"] for seat in hands[0]["seats"]] == ["local", *["bot:nash"] * 3]
    balance = 1000 + sum(hand["seats"][0]["payoff"] for hand in hands)
    assert exported("balances") == [{"guild": "0", "player": "local", "balance": balance}]
    assert exported("hands", "--guild", "7") == []
    written = in_process("export", "hands", "--format", "csv").stdout
    rows = list(csv.DictReader(written.splitlines()))
    assert (len(rows), rows[4]["moves"]) == (12, "100")

    assert in_process("audit").returncode == 0
    with sqlite3.connect(tmp_path / "data/nashville/nashville.db") as database:
        database.execute("UPDATE accounts SET balance = balance + 5 WHERE kind = 'member'")
    audited = nashville("audit")
    assert (audited.returncode, "sum to 5" in audited.stdout) == (1, True)


def test_a_seed_repeats_and_is_practice(in_process, exported):
    arguments = ("play", "--stake", "5", "smallest-number", "--hands", "3", "--seed", "7")
    first, second = (nashville(*arguments, typed="1\n2\n3\n").stdout for _ in range(2))
    assert first == second
    assert first.count("local") >= 4
    assert exported("balances")[0]["balance"] == 1000
    written = in_process("receipt", "1").stdout
    for content, code in (
        (written, 0),
        (written.replace('"0": 1', '"0": 9'), 1),
        (written[:500], 2),
    ):
        Path("receipt.json").write_text(content, encoding="utf-16")  # As PowerShell's > saves it.
        assert in_process("verify", "receipt.json").returncode == code


def test_a_lesson_runs_in_the_terminal_and_is_remembered(in_process):
    played = nashville("learn", "feel-a-collusion", typed="1\n1\n2\n" * 4 + "1\n").stdout
    assert "★★★ Your choices took 100%" in played
    assert "3 of 72 stars. Next: nashville learn plod" in played
    assert "★★★ Wink" in in_process("learn").stdout


def test_help_at_the_prompt_gives_an_example_and_keeps_the_turn():
    played = nashville("play", "--hands", "1", typed="help\n?\n40\n")
    assert (played.stdout.count("For example"), played.stderr) == (2, "")
    assert "bet 40" in played.stdout


def test_the_version_is_the_projects_even_beside_a_broken_config(in_process):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    Path("config.toml").write_text("broken")
    shown = in_process("--version")
    assert (shown.returncode, shown.stdout) == (0, f"nashville {project['version']}\n")
    assert f"Nashville {project['version']}" in in_process("doctor").stdout


def test_help_lists_the_games_and_their_options(in_process):
    listed = in_process("play", "--help").stdout
    assert "unique-bid: " in listed
    assert "--blind --opens --reraise" in listed


def test_solve_prints_the_policy_that_nash_plays(in_process):
    printed = json.loads(
        nashville("solve", "sealed-poker", "--seats", "3", "--ante=20", "--json").stdout
    )
    node = solve(make_game("sealed-poker", "ante=20"), 3)[""]
    assert printed["options"] == {"ante": 20, "stack": 100, "step": 1}
    assert 0 < printed["exploitability"] < 0.1e-3
    assert printed["policy"][""]["actions"] == list(range(20, 101))
    assert np.allclose(printed["policy"][""]["rows"], node.rows)
    assert "1: 50.000%" in in_process("solve", "smallest-number").stdout


def test_solve_is_readable_and_takes_a_crowd(in_process):
    assert (
        "0.5000 to 0.9999: always fold"
        in nashville("solve", "blinds", "--opens", "min-raise", "--plot", "b.png").stdout
    )
    assert Path("b.png").read_bytes().startswith(b"\x89PNG")
    crowd = in_process("solve", "smallest-number", "--payout", "prize", "--seats", "100000").stdout
    assert ("An approximation" in crowd, len(crowd.splitlines()) < 20) == (True, True)


def test_the_clock_in_the_terminal_runs_a_named_price_and_asks_otherwise():
    played = nashville("play", "clock", "--hands", "2", "--seed", "3", typed="100\nready\ndrop\n")
    assert (played.stdout.count("bet>"), "You leave" in played.stdout) == (3, False)


@pytest.mark.parametrize(
    ("arguments", "environment", "advice"),
    [
        ("serve", {}, "No Discord token is set"),
        ("serve --shard-count 2 --shards 2", {}, "from 0 to 1"),
        ("serve --shard-count 2 --shards 1", {"DISCORD_TOKEN": "a"}, "need PostgreSQL"),
        ("solve sealed-poker --seats 11", {}, "from 2 to 10"),
        ("solve sealed-poker --ante", {}, "takes a value"),
        ("play --hands 0", {}, "from 1 to 100"),
        ("--config nowhere.toml audit", {}, "Cannot read nowhere.toml"),
        (
            "play",
            {"NASHVILLE_DATABASE_URL": "sqlite:////dev/null/a.db"},
            "Cannot use the database",
        ),
        ("audit", {"NASHVILLE_DATABASE_URL": "sqlite:///junk.db"}, "not a database"),
        ("audit", {"NASHVILLE_DATABASE_URL": "mysql://x"}, "like sqlite:///"),
    ],
)
def test_bad_input_gets_one_plain_message(arguments, environment, advice, tmp_path):
    (tmp_path / "junk.db").write_text("not a database\n" * 100)
    result = nashville(*arguments.split(), **environment)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert advice in result.stderr
