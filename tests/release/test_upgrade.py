"""The manual's upgrade and its way back, in mid-hand, with the release's own code."""

import asyncio
import json
import shlex
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.manual import example
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn, text

ANN, BOB, GUILD, CHANNEL = 11, 12, 5, 50
NEW_CODE = str(Path(__file__).parents[2])


@pytest.fixture
def released_code(release, tmp_path):
    """Within it, `nashville` is the release's."""
    archive = ["git", "-C", release.folder.parents[2], "archive", release.folder.name]
    found = subprocess.run([*archive, "bot", "engine", "migrations"], capture_output=True)
    if found.returncode:
        pytest.skip("this copy has no git history")
    (code := tmp_path / "released").mkdir()
    subprocess.run(["tar", "-x", "-C", code], input=found.stdout, check=True)

    @contextmanager
    def installed():
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(code))
            yield

    return installed


async def start_a_hand(discord):
    """Ann bets 40, and Bob has yet to. Returns the table's message and his DM."""
    options = {"game": "sealed-poker", "seats": 2, "hands": 1, "timer": 600}
    opened = await discord.slash(ANN, GUILD, CHANNEL, "play", **options)
    await opened.answered
    await (await discord.press(BOB, GUILD, opened.original, "Join")).answered
    await discord.press(ANN, GUILD, opened.original, "Start")
    (dm,) = await discord.until(
        lambda: list(discord.messages[discord.dm_channels.get(BOB)].values())
    )
    await (await discord.slash(ANN, GUILD, CHANNEL, "bet", amount="40")).answered
    return opened.original, dm


def moves(url):
    assert nashville("audit", NASHVILLE_DATABASE_URL=url).returncode == 0
    hand = json.loads(nashville("export", "hands", NASHVILLE_DATABASE_URL=url).stdout)
    return sorted(move for seat in hand["seats"] for move in seat["moves"])


@pytest.mark.parametrize("go_back", [False, True])
@pytest.mark.slow
async def test_a_hand_is_finished_after_an_upgrade_or_its_undoing(released_code, go_back, tmp_path):
    url, log = f"sqlite:///{tmp_path}/.local/share/nashville/nashville.db", tmp_path / "log"
    async with StandIn([GUILD]) as discord:

        async def finish():
            await discord.press(BOB, None, dm, "20")
            await discord.until(lambda: "All hands are played" in text(table))
            assert await asyncio.to_thread(moves, url) == [20, 40]

        with released_code():
            async with serving(discord, url, log):
                table, dm = await start_a_hand(discord)
                released_commands = discord.commands
                early = await asyncio.to_thread(
                    nashville, "audit", NASHVILLE_DATABASE_URL=url, PYTHONPATH=NEW_CODE
                )
        assert (early.returncode, "still serving" in early.stderr) == (2, True)

        async with serving(discord, url, log):
            assert discord.commands != released_commands
            if go_back:  # So that the messages which the release must take over are the new code's.
                await (await discord.slash(BOB, GUILD, CHANNEL, "table show")).answered
            else:
                await finish()

        if go_back:
            line = example("operators", "nashville.db.schema-").splitlines()[-1]
            (backup,) = tmp_path.rglob("*.schema-????")
            line = line.replace(".schema-0009", backup.suffix)
            with released_code():
                environment = {"NASHVILLE_DATABASE_URL": url, "HOME": str(tmp_path)}
                assert nashville(*shlex.split(line)[1:], **environment).returncode == 0
                async with serving(discord, url, log):
                    assert discord.commands == released_commands
                    await finish()
    assert "Traceback" not in log.read_text()
