"""Counts the database's own work, so that a scan shows at any machine's speed.

On SQLite the unit is an instruction of its virtual machine. On PostgreSQL it is a live row
read, weighted to be about the same.
"""

import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from bot.services.core.runner import running
from bot.services.core.transaction import Tx
from bot.storage.schema.columns import metadata
from tests.club import Club
from tests.databases import POSTGRESQL

_SERVICES = str(Path(sys.modules[Tx.__module__].__file__).parents[1])
_STEPS_A_TICK, _STEPS_A_READ = 10, 2
# An index's own count of entries includes dead ones, which last as long as any transaction on the
# server can see them. So it is asked for the rows that it led to. Lower ids are PostgreSQL's own.
_READS = """
    SELECT sum(pg_stat_get_xact_tuples_fetched(oid))
        + sum(pg_stat_get_xact_tuples_returned(oid)) FILTER (WHERE relkind = 'r')
    FROM pg_class WHERE oid >= 16384
"""


class Query(NamedTuple):
    """A place that runs a statement, with the services that led there, the outermost first."""

    callers: tuple[str, ...]
    line: int

    def __str__(self):
        return f"{' > '.join(self.callers)}, line {self.line}"


@contextmanager
def counting_work():
    """Yields the most work that each `Query` has done in one transaction."""
    most = Counter()

    def counted(run):
        def measure(tx, *arguments):
            before = _work_so_far(tx.connection)
            result = run(tx, *arguments)
            if getattr(result, "returns_rows", False):
                result = result.freeze()()  # SQLite works only as its rows are fetched.
            query, spent = _query(), vars(tx).setdefault("work", Counter())
            spent[query] += _work_so_far(tx.connection) - before
            most[query] = max(most[query], spent[query])
            return result

        return measure

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Tx, "run", counted(Tx.run))
        patch.setattr(Tx, "rows", counted(Tx.rows))
        yield most


async def work_of(club, doing):
    if POSTGRESQL:
        await club.sql("ANALYZE")  # As its autovacuum would.
    with counting_work() as most:
        await doing
    return most.total()


async def plan_as_if_large(config):
    """Turns off the plans that PostgreSQL prefers for a few rows, wherever it has another.

    Autovacuum goes off too. It would change plans at a moment of its own choosing, and let an
    index answer without reading the rows that are counted.
    """
    name = config.database.url.rpartition("/")[2]
    async with running(config) as runner:
        for plan in ("seqscan", "hashjoin", "mergejoin", "bitmapscan"):
            await Club(runner).sql(f"ALTER DATABASE {name} SET enable_{plan} = off")
        for table in metadata.tables:
            await Club(runner).sql(f"ALTER TABLE {table} SET (autovacuum_enabled = off)")


def _query():
    frame, frames = sys._getframe(), []
    while frame := frame.f_back:
        path = Path(frame.f_code.co_filename)
        is_plumbing = path.stem in ("runner", "transaction") or frame.f_code.co_name[0] == "<"
        if str(path).startswith(_SERVICES) and not is_plumbing:
            frames.append((f"{path.stem}.{frame.f_code.co_name}", frame.f_lineno))
    return Query(tuple(name for name, _ in reversed(frames)), frames[0][1] if frames else 0)


def _work_so_far(connection):
    if connection.dialect.name == "postgresql":
        return _STEPS_A_READ * int(connection.exec_driver_sql(_READS).scalar_one())
    info = connection.info
    if "steps" not in info:
        info["steps"] = 0
        connection.exec_driver_sql("SELECT 1 FROM notes LIMIT 0")  # A new one reads the schema.

        def tick():
            info["steps"] += _STEPS_A_TICK

        driver = connection.connection.dbapi_connection
        if connection.dialect.is_async:
            driver.run_async(lambda inner: inner.set_progress_handler(tick, _STEPS_A_TICK))
        else:
            driver.set_progress_handler(tick, _STEPS_A_TICK)
    return info["steps"]
