"""What a command may do to a database that is missing, or that an older version made."""

import asyncio
import os
import subprocess
from pathlib import Path

import pytest

from bot.cli import books
from bot.config import Config, DatabaseConfig
from bot.services.core.runner import running
from bot.storage.checkup import examine
from bot.storage.upkeep import Upkeep
from engine.reading import BadInput
from tests.club import Club
from tests.databases import postgresql_database
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn

ROOT = Path(__file__).parents[2]
RELEASES = sorted(path.parent.name for path in ROOT.glob("tests/release/*/database.sql"))


@pytest.mark.parametrize("command", ["audit", "export hands", "receipt 1", "backup copy.db"])
def test_a_command_that_reads_creates_no_file(command, tmp_path):
    done = nashville(*command.split(), NASHVILLE_DATABASE_URL="sqlite:///typo/nashville.db")
    assert (done.returncode, done.stdout, "no database" in done.stderr) == (2, "", True)
    assert list(tmp_path.iterdir()) == []


async def test_an_empty_file_is_no_database(tmp_path):
    (path := tmp_path / "empty.db").touch()
    with pytest.raises(BadInput, match="no Nashville database"):
        await books.audit(Config(database={"url": f"sqlite:///{path}"}))
    assert (list(tmp_path.iterdir()), path.stat().st_size) == ([path], 0)


async def test_reading_postgresql_creates_no_table(postgresql_template):
    with postgresql_database() as url:
        with pytest.raises(BadInput, match="no Nashville database"):
            await books.audit(Config(database={"url": url}))
        assert "no schema yet" in await examine(DatabaseConfig(url=url))


async def test_a_process_does_not_serve_what_a_newer_one_has_migrated(postgresql_config):
    async with running(postgresql_config) as runner:
        await Club(runner).sql("UPDATE alembic_version SET version_num = '9999'")
        with pytest.raises(BadInput, match="newer Nashville"):
            async with runner.serving(print):
                pass


@pytest.fixture(params=RELEASES)
def released(request, tmp_path):
    """The environment in which `nashville` is that release's own code."""
    archive = ["git", "-C", ROOT, "archive", request.param, "bot", "engine", "migrations"]
    if (found := subprocess.run(archive, capture_output=True)).returncode:
        pytest.skip("this copy has no git history")
    (code := tmp_path / "released").mkdir()
    subprocess.run(["tar", "-x", "-C", code], input=found.stdout, check=True)
    return {"PYTHONPATH": str(code)}


@pytest.mark.slow
async def test_postgresql_is_migrated_only_when_idle_and_backed_up(
    postgresql_template, released, tmp_path, monkeypatch
):
    def run(url, *words, **environment):
        return nashville(*words, typed="40\n", NASHVILLE_DATABASE_URL=url, **environment)

    with postgresql_database() as url, postgresql_database() as way_back:
        assert run(url, "play", "--hands", "1", **released).returncode == 0
        assert (hands := run(url, "export", "hands", **released).stdout)
        if "the latest" in await examine(settings := DatabaseConfig(url=url)):
            pytest.skip("this release has today's schema")
        with monkeypatch.context() as patch:
            patch.setenv("PYTHONPATH", released["PYTHONPATH"])
            async with StandIn([5]) as discord, serving(discord, url, tmp_path / "log"):
                early = await asyncio.to_thread(run, url, "audit", PYTHONPATH=str(ROOT))
                assert (early.returncode, "still serving" in early.stderr) == (2, True)
        no_room = run(url, "audit", NASHVILLE_BACKUP_FOLDER=str(tmp_path / "log"))
        assert (no_room.returncode, "will migrate" in await examine(settings)) == (2, True)

        assert run(url, "audit").returncode == 0
        (copy,) = (tmp_path / "data/nashville/backups").iterdir()
        assert copy.stat().st_mode & 0o777 == 0o600
        assert run(f"sqlite:///{copy}", "copy-to", way_back, **released).returncode == 0
        assert run(way_back, "export", "hands", **released).stdout == hands
        assert run(way_back, "play", "--hands", "1", **released).returncode == 0

        os.utime(copy, (0, 0))
        async with running(Config(database=settings)) as runner:
            Upkeep(runner.database, 30).tend()
        assert not copy.exists()
