import json
import subprocess
import sys

import pytest

from engine.games import GAMES
from tests.manual import example
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

pytestmark = pytest.mark.slow


def test_the_manuals_game_keeps_the_contract(site, tmp_path):
    site.install_the_example()
    (tmp_path / "test_fingers.py").write_text(example("contributing", "contract.check"))
    tested = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True)
    assert "1 passed" in tested.stdout


def test_it_is_played_checked_and_simulated_but_not_solved(site, tmp_path):
    site.install_the_example()
    played = nashville("play", "fingers", "--stake", "3", "--hands", "2", typed="0\n2\n")
    assert (played.returncode, played.stderr) == (0, "")
    assert "🤖 Dice 🎲 will fill" in played.stdout and "Practice: no chips moved" in played.stdout
    (tmp_path / "receipt.json").write_text(nashville("receipt", "1").stdout, "utf-8")
    assert nashville("verify", "receipt.json").returncode == 0
    (tmp_path / "two.py").write_text("def choose(turn):\n    return 2")
    run = nashville("simulate", "fingers", "--bots", "two.py,random", "--hands", "100", "--json")
    assert [seat["bot"] for seat in json.loads(run.stdout)["seats"]] == ["two.py", "random"]
    assert "fingers: " in nashville("play", "--help").stdout
    for needs_a_solver in (("solve", "fingers"), ("simulate", "fingers", "--bots", "nash,random")):
        refused = nashville(*needs_a_solver)
        assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
        assert "has no solver" in refused.stderr
    site.uninstall_all()
    assert nashville("export", "hands").stdout.count('"game": "fingers"') == 2
    assert "no longer installed" in nashville("receipt", "1").stderr


def test_a_table_that_a_killed_terminal_left_does_not_block_the_next(site):
    site.install_the_example("\nimport os\nFingers.situation = lambda *_: os._exit(9)")
    assert nashville("play", "fingers").returncode == 9
    site.uninstall_all()
    assert nashville("play", "--hands", "1", typed="10\n").returncode == 0


GAME = "from engine.games import Duel\nclass Game(Duel):\n    "


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import missing_library", "missing_library"),
        ("raise SystemExit('no licence')", "no licence"),
        ("class Game: pass", "not a subclass"),
        ("from engine.game import Game", "it has no key, title"),
        (GAME + "key = 'Sealed_Poker'", "is taken"),
        (GAME + "key = 'fresh'; presets = {'Min-raise': ''}", "Min-raise is taken"),
        (GAME + "key = 'a:b'", "a key is up to"),
        (GAME + "key = 'fresh'; default_seats = 1", "seats"),
        (GAME + "key = 'fresh'; family = 'nowhere:family'", "nowhere"),
    ],
)
def test_a_bad_package_is_named_once_and_stops_no_other(site, caplog, source, cause):
    listed = dict(GAMES)
    site.install("faulty", source, bad="faulty:Game")
    site.install_the_example()
    site.start()
    (line,) = caplog.messages
    assert "package faulty" in line and cause in line
    assert listed | {"fingers": GAMES["fingers"]} == GAMES


async def test_the_bot_serves_a_good_package_beside_a_bad_one(site, config, tmp_path):
    site.install("faulty", "1 / 0", bad="faulty:Game")
    site.install_the_example()
    log = tmp_path / "log"
    async with StandIn([5]) as discord, serving(discord, config.database.url, log):
        opened = await discord.slash(11, 5, 50, "play", game="fingers")
        await opened.answered
        await discord.shows(opened.original, "Fingers · Practice table 1")
    assert log.read_text().count("faulty") == 1
