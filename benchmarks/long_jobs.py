"""The longest wait of a move during each long job, through one real `nashville serve` on SQLite.

`python -m benchmarks.long_jobs [HANDS] [ROUNDS]`. Ten tables in another server make about eight
moves a second throughout. A move's wait runs from its press to its first response.
"""

import asyncio
import gc
import sqlite3
import time
from contextlib import closing
from functools import partial
from itertools import count

from benchmarks.support import history
from benchmarks.support.nights import insert_ranked_nights
from benchmarks.support.players import Four
from benchmarks.support.report import Report, arguments
from benchmarks.support.scratch import insert_rows, scratch_database
from bot.config import Config
from bot.services.core.runner import running
from bot.services.privacy.personal_data import MOST_ROWS
from tests.wire.process import nashville, serving
from tests.wire.stand_in import StandIn, text

LARGE, OTHER, CHANNEL = 1, 5, 99
KEENEST = 1
"""The user and member who has played most. They are a moderator too."""
TABLES, SEASONS, RIVALS = 10, 20, 200
PATIENCE, READING_SECONDS = 600, 4


def fill(tx, hands, rounds):
    history.fill(tx, hands)
    insert, sql, members = partial(insert_rows, tx), tx.connection.exec_driver_sql, history.MEMBERS
    sql(f"UPDATE hand_seats SET member_id = {KEENEST} WHERE seat = 0 AND hand_id <= {MOST_ROWS}")
    theirs = f"target_kind = 'member', target_owner = {KEENEST}"
    sql(f"UPDATE transfers SET {theirs} WHERE rowid <= {2 * MOST_ROWS}")
    closed = {"length": "'weekly'", "closed_at": "1"}
    insert("seasons", SEASONS, id="i", guild_id="1", number="i", **closed)
    each = {"season_id": f"1 + (i - 1) / {members}", "member_id": f"1 + i % {members}"}
    insert("standings", SEASONS * members, merit="i", **each)
    sql(f"INSERT INTO standing_bands SELECT id, 0, {members} FROM seasons")
    insert("totals", SEASONS * members, member_id=each["member_id"], period="i / 7", guild_id="1")
    # Each round has a player from the one before, so that a void of the first reaches them all.
    # The moderator is in none, since nobody may void their own.
    rivals = f"2 + ({{night}} + {{seat}}) % {RIVALS}"
    insert_ranked_nights(tx, rounds + 1, 2, "duel", rivals, season=1)
    sql(f"UPDATE nights SET season_id = 1 + (id - 1) * {SEASONS} / {rounds + 1}")
    insert("ratings", RIVALS, member_id="i + 1", game="'duel'", mu="25", sigma="8", played="100")


async def play(four, delay):
    await asyncio.sleep(delay)
    for hand in count(1):
        await four.dealt(hand)
        await asyncio.sleep(READING_SECONDS)
        for user in four.users:
            await four.bet(user, 0.125)


class Jobs:
    """Each returns once its job is finished."""

    def __init__(self, discord, database):
        self.discord, self.database = discord, database
        self.slash = partial(discord.slash, KEENEST, LARGE, CHANNEL)

    async def nothing(self):
        await asyncio.sleep(5)

    async def export_a_member(self):
        await self.slash("privacy")
        await self.discord.press(KEENEST, LARGE, await self._said("What I keep"), "Export my data")
        await self._said("Here is your data")

    async def export_the_standings(self):
        await self.slash("admin export")
        await self._said("Here are the standings")

    async def void_an_early_round(self):
        await self.slash("admin void", what="night 1 round 1", reason="A test")
        await self._said("You voided")
        await self._until_none("placings WHERE is_stale")

    async def delete_the_server(self):
        self.database.execute("INSERT INTO departures VALUES (?, ?, 0)", (LARGE, time.time()))
        await self._until_none(f"guilds WHERE id = {LARGE}")

    async def _said(self, words):
        def found():
            said = self.discord.messages[CHANNEL].values()
            return next((each for each in said if words in text(each)), None)

        return await self.discord.until(found, 60)

    async def _until_none(self, rows):
        async with asyncio.timeout(PATIENCE):
            while self.database.execute(f"SELECT 1 FROM {rows} LIMIT 1").fetchall():  # noqa: ASYNC110
                await asyncio.sleep(0.2)


async def measure(report, jobs, fours):
    await jobs.nothing()  # The first hands also warm the process up.
    for job in (
        jobs.nothing,
        jobs.export_a_member,
        jobs.export_the_standings,
        jobs.void_an_early_round,
        jobs.delete_the_server,
    ):
        for four in fours:
            four.responses.clear()
        began = time.time()
        await job()
        seconds = time.time() - began
        await asyncio.sleep(1)  # For the moves that are still waiting.
        waits = [each for four in fours for each in four.responses]
        name = f"{job.__name__.replace('_', ' ')}, {seconds:.1f} s: longest of {len(waits)} moves"
        report.at_most(name, 1000 * max(waits), 250, "ms")


async def run(hands, rounds, url, log):
    report = Report()
    async with running(Config(database={"url": url})) as runner:
        await runner.transact(fill, hands, rounds)
    discord = StandIn([LARGE, OTHER], rate_limits=False, any_dms=True)
    discord.member(LARGE, KEENEST).is_moderator = True
    async with discord, serving(discord, url, log):
        fours = [Four(discord, OTHER, 1000 + n) for n in range(TABLES)]
        await asyncio.gather(*(four.sit_down(hands=100) for four in fours))
        with closing(sqlite3.connect(runner.database.path, 60, isolation_level=None)) as database:
            async with asyncio.TaskGroup() as group:
                playing = [group.create_task(play(four, n / 2)) for n, four in enumerate(fours)]
                await measure(report, Jobs(discord, database), fours)
                for each in playing:
                    each.cancel()
    audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
    report.at_most("faults in the audit", audited.returncode, 0)
    report.finish()


if __name__ == "__main__":
    gc.freeze()  # A pause of the stand-in's own would be charged to the bot.
    with scratch_database() as (url, log):
        asyncio.run(run(*arguments(200_000, 10_000), url, log))
