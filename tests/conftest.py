import logging
import os
import random
import shutil
from itertools import count
from types import SimpleNamespace

import hypothesis
import pytest

from bot.config import ENVIRONMENT, Config
from bot.services.core.runner import running
from tests.club import Clock, Club
from tests.databases import POSTGRESQL, migrate, postgresql_database

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def away_from_real_settings(monkeypatch, tmp_path):
    for variable in ENVIRONMENT:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def same_deals_every_time(monkeypatch, request):
    """A deal comes from its table's secret and its request ids, so both start afresh."""
    chance = random.Random(f"{request.node.nodeid} {os.environ.get('NASHVILLE_TEST_DEALS', '')}")
    source = SimpleNamespace(token_bytes=chance.randbytes)
    monkeypatch.setattr("bot.services.play.lobbies.secrets", source)
    days = SimpleNamespace(token_bytes=random.Random(request.node.nodeid).randbytes)
    monkeypatch.setattr("bot.services.rounds.open_rounds.secrets", days)
    monkeypatch.setattr("tests.club._requests", count(1))


@pytest.fixture(autouse=True)
def no_errors_logged(caplog, request):
    """The bot survives its own faults by logging them, so a test must not miss the log."""
    yield
    errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert bool(errors) == ("expect_errors" in request.keywords), caplog.text


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "nashville.db"
    migrate(f"sqlite:///{path}")
    return path


@pytest.fixture
def sqlite_config(empty_database, tmp_path):
    path = shutil.copy(empty_database, tmp_path)
    return Config(database={"url": f"sqlite:///{path}"})


@pytest.fixture(scope="session")
def postgresql_template():
    if POSTGRESQL is None:
        pytest.skip("NASHVILLE_TEST_POSTGRESQL names no server")
    with postgresql_database() as url:
        migrate(url)
        yield url.rpartition("/")[2]


@pytest.fixture
def postgresql_config(postgresql_template):
    with postgresql_database(postgresql_template) as url:
        yield Config(database={"url": url})


@pytest.fixture
def config(request):
    """An empty database: on the PostgreSQL server if one is named, else a SQLite file."""
    return request.getfixturevalue("postgresql_config" if POSTGRESQL else "sqlite_config")


@pytest.fixture
async def club(config):
    """Whatever a test does with it, the books must balance afterwards."""
    async with running(config, Clock()) as runner:
        club = Club(runner)
        yield club
        assert await club.faults() == club.expected_faults
