"""A slow stand-in, the process that it serves, and that process's database.

The process makes the database, and plain SQL reads it, so that any tree can be measured.
"""

import asyncio
import os
import re
import sqlite3
import time
from contextlib import AsyncExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from sqlalchemy import NullPool, create_engine

from benchmarks.support.players import cpu_seconds
from tests.wire.limits import FIRST_RESPONSE_SECONDS
from tests.wire.process import nashville, serving
from tests.wire.stand_in import EPHEMERAL, StandIn

ROOT = Path(__file__).parents[2]
POLL_SECONDS = 0.1
_TIME_COLUMN = re.compile(r"(^|_)(at|until)$")


class Stage(StandIn):
    def __init__(self, folder):
        super().__init__(slow=True)
        self.people = {}  # By user.
        self.ids = count(1_000_000)  # For servers, channels and users.
        self._path, self._log = folder / "nashville.db", folder / "log"
        self._url = f"sqlite:///{self._path}"
        self._serving, self._tasks, self._sent, self._dm_owners = AsyncExitStack(), [], [], {}
        self.environment["PYTHONPATH"] = os.environ.get("PYTHONPATH", str(ROOT))

    async def __aexit__(self, *error):
        await self._end_tasks()
        await self._serving.aclose()
        await super().__aexit__(*error)

    def new_server(self):
        """Returns it and its channel. The bot learns of them when it next starts."""
        guild, channel = next(self.ids), next(self.ids)
        self.add_server(guild, channel)
        return guild, channel

    def add_server(self, guild, channel):
        self.gateway.guilds.append(guild)
        self.add_channel(guild, channel)

    async def start(self):
        self.process = await self._serving.enter_async_context(serving(self, self._url, self._log))
        self._started_at = time.time()
        await asyncio.sleep(3)  # discord.py waits 2 s for more servers before it is ready.
        while (await self.cost(asyncio.sleep(1)))[0] > 0.3:  # Until it has warmed up.
            pass

    async def cost(self, waiting):
        """The process's CPU seconds meanwhile, and the seconds that passed."""
        cpu, start = cpu_seconds(self.process.pid), time.time()
        await waiting
        return cpu_seconds(self.process.pid) - cpu, time.time() - start

    async def stop(self):
        self.process.terminate()
        await self.process.wait()
        await self._serving.aclose()

    def spawn(self, work):
        """Runs it until the benchmark ends."""
        self._tasks.append(asyncio.create_task(work))

    async def eventually(self, look, seconds):
        """Returns what it finds, or nothing if the time runs out."""
        end = time.time() + seconds
        while not (found := look()) and time.time() < end:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
        return found

    def public(self, channel, words):
        """The newest message there that all can see, and whose title has these words."""
        for message in reversed(self.messages[channel].values()):
            title = message["embeds"][0].get("title", "") if message["embeds"] else ""
            if words in title and not message["flags"] & EPHEMERAL:
                return message
        return None

    def rows(self, query):
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            return database.execute(query).fetchall()

    def number(self, query):
        return self.rows(f"SELECT {query}")[0][0]

    def moves(self, *, missed):
        """How many people made, or had made for them when their time ran out."""
        return self.number(
            "count(*) FROM moves JOIN hand_seats USING (hand_id, seat) "
            f"WHERE member_id IS NOT NULL AND by_default = {missed}"
        )

    @contextmanager
    def filling(self):
        """Yields as much of a transaction as `insert_rows` needs."""
        with create_engine(self._url, poolclass=NullPool).begin() as connection:
            yield SimpleNamespace(connection=connection)

    async def let_pass(self, seconds):
        """Makes every stored time and token that much older, while the process is stopped."""
        await self.stop()
        for table, column in self.rows(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table' AND c.type = 'DOUBLE'"
        ):
            if _TIME_COLUMN.search(column):
                self.rows(f"UPDATE {table} SET {column} = {column} - {seconds} WHERE {column} > 0")
        self.age_tokens(seconds)
        self.dms_opened_at.clear()
        await self.start()

    async def sum_up(self, report):
        """What must hold after every benchmark."""
        await self._end_tasks()
        await asyncio.wait([each.answered for each in self._sent], timeout=FIRST_RESPONSE_SECONDS)
        errors = re.findall(r".*\bERROR\b.*", self._log.read_text())
        await self.stop()
        print(f"     {self.counted:,} counted requests, {self.rate_limited} answered with a 429")
        print(f"     refusals by code: {dict(self.refusals) or 'none'}")
        missed = [each for each in self._sent if not each.answered.done()]
        report.at_most(f"missed 3 s deadlines, of {len(self._sent):,}", len(missed), 0)
        for each in missed[:3]:
            print(f"     {each.data}, {each.sent_at - self._started_at:.1f} s from the last start")
        report.at_most("errors in the log", len(errors), 0)
        for line in errors[:3]:
            print(f"     {line}")
        audited = nashville("audit", NASHVILLE_DATABASE_URL=self._url, **self.environment)
        report.at_most("faults in the audit", audited.returncode, 0)

    async def interact(self, *details):
        self._sent.append(sent := await super().interact(*details))
        return sent

    def create(self, channel, body, owner=None):
        message = super().create(channel, body, owner)
        self._notify(message)
        return message

    def edit(self, message, body):
        asyncio.get_running_loop().call_soon(self._show, message)
        return super().edit(message, body)

    def _notify(self, message):
        reader = self._reader(message)
        for user in {reader} if reader else message.pinged:
            if person := self.people.get(user):
                person.notify(message, is_own=bool(reader))

    def _show(self, message):
        if person := self.people.get(self._reader(message)):
            person.see_change(message)

    def _reader(self, message):
        """The one person who can see it. None if it is public."""
        if len(self._dm_owners) != len(self.dm_channels):
            self._dm_owners = {channel: user for user, channel in self.dm_channels.items()}
        if message["flags"] & EPHEMERAL:
            return message.owner
        return self._dm_owners.get(int(message["channel_id"]))

    async def _end_tasks(self):
        while self._tasks:
            task = self._tasks.pop()
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
