"""The bot's processes, one for each shard, and the database that they share."""

import asyncio
import os
import sqlite3
import time
from contextlib import asynccontextmanager, closing, suppress

import asyncpg

from tests.wire.process import NASHVILLE

PATIENCE = 60
# So that nobody sits out for want of chips, however long the run.
CONFIG = "[chips]\nstarting = 100_000\n"
OUTAGES = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.OperatorInterventionError,
    asyncpg.PostgresConnectionError,
    asyncpg.TransactionRollbackError,
)


class Fleet:
    def __init__(self, discord, url, folder, size):
        self.discord, self.url, self.folder, self.size = discord, url, folder, size
        self.processes = {}  # By shard.
        self.steady = asyncio.Lock()
        """Held to stop and start one, and by a fault under which none could start."""
        self.log, self.crashes, self.stops = folder / "log", [], []
        self._copiers = []
        (folder / "config.toml").write_text(CONFIG)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for process in self.processes.values():
            with suppress(ProcessLookupError):
                process.kill()
        await asyncio.gather(*self._copiers)

    async def start(self, shard):
        sharding = ["--shard-count", str(self.size), "--shards", str(shard)] * (self.size > 1)
        before = self.discord.identified[shard]
        self.processes[shard] = process = await asyncio.create_subprocess_exec(
            *(NASHVILLE, "serve", *sharding),
            env=os.environ | self.discord.environment | {"NASHVILLE_DATABASE_URL": self.url},
            cwd=self.folder,
            # A log file would stop growing along with the database, when that is made full.
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._copiers.append(asyncio.create_task(self._copy_log(process)))
        async with asyncio.timeout(PATIENCE):
            while self.discord.identified[shard] == before:
                if process.returncode is not None:
                    raise RuntimeError(f"It did not start:\n{self.log.read_text()[-2000:]}")
                await asyncio.sleep(0.02)

    async def stop(self, shard, *, gently=False):
        process, began = self.processes[shard], time.time()
        if process.returncode is not None:
            self.crashes.append(f"shard {shard} ended with {process.returncode}")
            return
        if gently:
            process.terminate()
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), PATIENCE / 2)
            self.stops.append((process.returncode, time.time() - began))
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()

    async def revive(self):
        """As a supervisor would. It still counts against the run."""
        async with self.steady:
            for shard, process in self.processes.items():
                if process.returncode is not None:
                    await self.stop(shard)
                    await self.start(shard)

    async def _copy_log(self, process):
        with self.log.open("ab", buffering=0) as log:
            while chunk := await process.stdout.read(2**16):
                log.write(chunk)
        await process.wait()


class Database:
    """Reached by its own driver, so that no fault in the bot's storage can hide itself."""

    def __init__(self, url):
        self.url, self.is_sqlite = url, url.startswith("sqlite")

    async def rows(self, query):
        if self.is_sqlite:
            with closing(self._open()) as connection:
                return connection.execute(query).fetchall()
        connection = await asyncpg.connect(self.url)
        try:
            return [tuple(row) for row in await connection.fetch(query)]
        finally:
            await connection.close()

    async def change(self, statements):
        """Waits out a lock, and raises `OUTAGES` while PostgreSQL is down."""
        if self.is_sqlite:
            with closing(self._open()) as connection:
                await asyncio.to_thread(connection.executescript, ";".join(statements))
            return
        connection = await asyncpg.connect(self.url)
        try:
            for statement in statements:  # Singly, so that they hold no locks together.
                await connection.execute(statement)
        finally:
            await connection.close()

    @asynccontextmanager
    async def locked(self):
        if self.is_sqlite:
            with closing(self._open()) as connection:
                await asyncio.to_thread(connection.execute, "BEGIN IMMEDIATE")
                yield
            return
        connection = await asyncpg.connect(self.url)
        try:
            await connection.execute("BEGIN; LOCK TABLE tables IN EXCLUSIVE MODE")
            yield
        finally:
            await connection.close()

    def _open(self):
        path = self.url.removeprefix("sqlite:///")
        return sqlite3.connect(path, timeout=PATIENCE, check_same_thread=False)
