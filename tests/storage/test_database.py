import asyncio
import re
import socket
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine
from sqlalchemy.exc import DBAPIError

from bot.cli import books
from bot.services.core import notes
from bot.services.core.runner import running
from bot.services.people.members import member_of
from bot.storage.schema import metadata
from bot.storage.writer import ENOUGH_TO_GATHER
from engine.reading import BadInput
from tests.club import Club, person


def definitions(path):
    """The lines of each table and index. Alembic compares neither checks nor conditions."""
    with sqlite3.connect(path) as connection:
        rows = connection.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        between = r"\n|, (?![^()\n]*\))"  # SQLite adds a column at the end of a line.
        return {
            name: {line.strip(" ,\t").replace('"', "") for line in re.split(between, sql)}
            for name, sql in rows
            if "alembic" not in name
        }


def test_the_migrations_build_exactly_the_schema(empty_database, tmp_path):
    with create_engine(f"sqlite:///{empty_database}").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    metadata.create_all(create_engine(f"sqlite:///{tmp_path / 'direct.db'}"))
    assert definitions(empty_database) == definitions(tmp_path / "direct.db")


async def test_a_read_cannot_write(club):
    with pytest.raises(DBAPIError, match=r"read-?only"):
        await club.read(member_of, person("ann"))


async def test_sqlite_is_in_wal_mode_and_durable_at_commit(sqlite_config):
    async with running(sqlite_config) as runner:
        names = ("journal_mode", "synchronous", "foreign_keys")
        pragmas = [await Club(runner).sql(f"PRAGMA {name}") for name in names]
    assert pragmas == [[("wal",)], [(2,)], [(1,)]]


async def test_a_database_from_a_newer_version_is_refused(club, config):
    await club.sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadInput, match="newer Nashville"):
        async with running(config):
            pass


async def test_a_failure_among_writes_committed_together_undoes_only_itself(club):
    def note(tx, number):
        notes.put(tx, f"note {number}", "kept")
        if number % 3 == 0:
            raise BadInput("no")

    outcomes = await asyncio.gather(*(club.do(note, n) for n in range(40)), return_exceptions=True)
    kept = [await club.read(notes.get, f"note {n}") == "kept" for n in range(40)]
    assert kept == [each is None for each in outcomes] == [n % 3 != 0 for n in range(40)]


async def test_postgresql_takes_the_locks_back_from_a_frozen_process(postgresql_config):
    async with running(postgresql_config) as runner:
        for _ in range(2):  # The setting must outlast a rollback.
            assert await Club(runner).sql("SHOW idle_in_transaction_session_timeout") == [("15s",)]
            with pytest.raises(ZeroDivisionError):
                await runner.transact(lambda tx: 1 / 0)


async def test_every_connection_to_postgresql_probes_a_silent_host(postgresql_config):
    def probing(tx):
        line = tx.connection.connection.driver_connection._transport.get_extra_info("socket")
        is_on = line.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        return bool(is_on), line.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT)

    async with running(postgresql_config) as runner:
        assert [await way(probing) for way in (runner.transact, runner.read)] == [(True, 3)] * 2


async def test_an_audit_that_cannot_read_says_so_plainly(club, config):
    await club.sql("ALTER TABLE transfers RENAME TO mislaid")
    with pytest.raises(BadInput, match=r"Cannot read the database: .*transfers"):
        await books.audit(config)
    await club.sql("ALTER TABLE mislaid RENAME TO transfers")


async def test_spaced_commits_are_shared_and_a_full_batch_does_not_wait(sqlite_config):
    async with running(sqlite_config) as runner:
        await runner.transact(notes.put, "first", "")
        runner.database.space_commits(3_600)
        waiting = [asyncio.create_task(runner.transact(notes.put, "early", "yes"))]
        await asyncio.sleep(0.05)
        assert await runner.glance(notes.get, "early") is None
        waiting += [runner.transact(notes.put, str(n), "") for n in range(ENOUGH_TO_GATHER - 1)]
        await asyncio.wait_for(asyncio.gather(*waiting), 30)
        assert await runner.glance(notes.get, "early") == "yes"
