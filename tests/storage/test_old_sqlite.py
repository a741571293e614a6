import sqlite3

import pytest

from bot.cli.doctor import doctor
from bot.config import Config
from bot.services.core.runner import running
from engine.reading import BadInput

REFUSAL = "This Python has SQLite 3.34.1, and Nashville needs 3.35.5 or later."


@pytest.fixture
def old_sqlite(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))


async def test_it_is_refused_before_a_file_is_made(old_sqlite, tmp_path):
    with pytest.raises(BadInput, match=REFUSAL):
        async with running(Config()):
            pass
    assert list(tmp_path.iterdir()) == []


async def test_doctor_calls_it_a_fault(old_sqlite, capsys):
    await doctor(None)
    assert f"FAULT Database: {REFUSAL}" in capsys.readouterr().out


async def test_doctor_shows_one_that_will_do(capsys):
    await doctor(None)
    assert f"ok    Database: SQLite {sqlite3.sqlite_version}," in capsys.readouterr().out
