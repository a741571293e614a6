import asyncio
import json
import signal
from contextlib import AsyncExitStack, nullcontext

import aiohttp
import pytest

from tests.databases import postgresql_database
from tests.wire.faults.fleet import Database
from tests.wire.process import nashville, serving
from tests.wire.stand_in import EPHEMERAL, TOKEN_MARK, StandIn, text

ANN, BOB, CHANNEL = 11, 12, 50
ON_SECOND_SHARD = 1 << 22


def serving_shard(discord, url, log, shard):
    flags = ("--shard-count", "2", "--shards", str(shard))
    return serving(discord, url, log, *flags, shards=[shard])


async def start_two(discord):
    """Returns the table's message, and Ann's and Bob's DMs."""
    guild = ON_SECOND_SHARD
    opened = await discord.slash(ANN, guild, CHANNEL, "play", game="sealed-poker", hands=2)
    await opened.answered
    for user, label in ((BOB, "Join"), (ANN, "Start")):
        await (await discord.press(user, guild, opened.original, label)).answered

    def dms():
        found = [discord.messages[discord.dm_channels.get(user)].values() for user in (ANN, BOB)]
        return all(found) and [next(iter(each)) for each in found]

    return opened.original, *await discord.until(dms)


async def until_stored(database, rows):
    async with asyncio.timeout(20):
        while not await database.rows(f"SELECT 1 {rows}"):  # noqa: ASYNC110
            await asyncio.sleep(0.1)


async def test_a_game_crosses_two_processes_and_outlives_one(postgresql_template, tmp_path):
    log = tmp_path / "log"
    with postgresql_database() as url:  # Empty, so that both set out to migrate it.
        async with StandIn([ON_SECOND_SHARD]) as discord, AsyncExitStack() as stack:
            starting = (serving_shard(discord, url, log, shard) for shard in (0, 1))
            holds_dms, _ = await asyncio.gather(*map(stack.enter_async_context, starting))
            first_login, second_login = discord.gateway.logins
            assert second_login - first_login > 3  # A busy machine can hold the first one up.
            table, anns, bobs = await start_two(discord)
            for user, dm, bet in ((ANN, anns, "40"), (BOB, bobs, "20")):
                assert (await (await discord.press(user, None, dm, bet)).answered)["type"] in (6, 7)
            for message in (table, anns, bobs):
                await discord.shows(message, "Hand 1 revealed")

            environment = discord.environment | {"NASHVILLE_DATABASE_URL": url}
            twin = ("serve", "--shard-count", "2", "--shards", "1")
            refused = await asyncio.to_thread(nashville, *twin, **environment)
            assert (refused.returncode, "serving shard 1" in refused.stderr) == (2, True)

            holds_dms.kill()
            await discord.shows(table, "Hand 2 of 2")
            typed = [
                await discord.slash(user, ON_SECOND_SHARD, CHANNEL, "bet", amount="70")
                for user in (ANN, BOB)
            ]
            await discord.until(lambda: all(each.original for each in typed))
            for message in (anns, bobs, *(each.original for each in typed)):
                await discord.shows(message, "All hands are played")
            assert discord.identified == {0: 1, 1: 1}
            assert sum("Table 1" in text(each) for each in discord.messages[CHANNEL].values()) == 3
        exported = nashville("export", "hands", NASHVILLE_DATABASE_URL=url).stdout.splitlines()
        bets = [[seat["moves"] for seat in json.loads(line)["seats"][:2]] for line in exported]
        assert bets == [[[40], [20]], [[70], [70]]]
        assert nashville("audit", NASHVILLE_DATABASE_URL=url).returncode == 0
    assert "Traceback" not in log.read_text()


async def test_a_dm_is_answered_by_its_tables_process_or_else_by_shard_0s(
    postgresql_config, tmp_path
):
    log, url = tmp_path / "log", postgresql_config.database.url
    database = Database(url)

    async def bob_bets(amount, then):
        await (await discord.press(BOB, None, bobs, amount)).answered
        await discord.shows(bobs, then)

    async with StandIn([ON_SECOND_SHARD]) as discord, AsyncExitStack() as stack:
        starting = (serving_shard(discord, url, log, shard) for shard in (0, 1))
        _, holder = await asyncio.gather(*map(stack.enter_async_context, starting))
        *_, bobs = await start_two(discord)
        typed = await discord.slash(ANN, None, discord.dm_channels[ANN], "bet", amount="30")
        await typed.answered
        await discord.shows(typed.original, "You bet 30")
        assert len(await database.rows("SELECT 1 FROM notes WHERE name LIKE 'relayed%'")) == 1

        # It must not be stopped with the table locked.
        await until_stored(database, f"FROM messages WHERE token = '{typed.token}'")
        await until_stored(database, "FROM tables WHERE shown_revision = revision")
        holder.send_signal(signal.SIGSTOP)
        again = await discord.slash(ANN, None, discord.dm_channels[ANN], "bet", amount="40")
        await again.answered
        await bob_bets("20", "Hand 1 revealed")
        holder.send_signal(signal.SIGCONT)  # It now reads both letters, and must act on neither.
        await discord.shows(bobs, "Hand 2 of 2")
        await until_stored(
            database, "WHERE NOT EXISTS (SELECT FROM notes WHERE name LIKE '% letter')"
        )
        await asyncio.sleep(2)  # For a move that it must not make, and to read the new hand.
        made = "SELECT number, move FROM moves JOIN hands ON hands.id = hand_id WHERE seat < 2"
        assert sorted(map(tuple, await database.rows(made))) == [(1, "20"), (1, "40")]

        holder.kill()
        last = await discord.slash(ANN, None, discord.dm_channels[ANN], "bet", amount="70")
        await last.answered
        await discord.shows(last.original, "You bet 70")
        await bob_bets("70", "Table closed")
        assert (discord.late, discord.refusals[40060]) == (0, 0)
    exported = nashville("export", "hands", NASHVILLE_DATABASE_URL=url).stdout.splitlines()
    bets = [[seat["moves"] for seat in json.loads(line)["seats"][:2]] for line in exported]
    assert bets == [[[40], [20]], [[70], [70]]]
    assert "Traceback" not in log.read_text() and TOKEN_MARK not in log.read_text()


@pytest.mark.parametrize(("defers", "types"), [(False, False), (True, False), (True, True)])
async def test_a_dm_follows_its_table_after_the_other_process_has_answered_first(
    postgresql_config, tmp_path, defers, types
):
    log, url = tmp_path / "log", postgresql_config.database.url
    database = Database(url)

    async with StandIn([ON_SECOND_SHARD]) as discord, AsyncExitStack() as stack:
        starting = (serving_shard(discord, url, log, shard) for shard in (0, 1))
        _, holder = await asyncio.gather(*map(stack.enter_async_context, starting))
        _, anns, bobs = await start_two(discord)
        await until_stored(database, "FROM tables WHERE shown_revision = revision")
        async with database.locked() if defers else nullcontext():
            holder.send_signal(signal.SIGSTOP)
            sent = await (
                discord.slash(ANN, None, discord.dm_channels[ANN], "bet", amount="40")
                if types
                else discord.press(ANN, None, anns, "40")
            )
            api = discord.environment["NASHVILLE_API_URL"]
            callback = f"{api}/interactions/{sent.id}/{sent.token}/callback"
            apology = {"type": 4, "data": {"content": "Sorry.", "flags": EPHEMERAL}}
            async with aiohttp.request("POST", callback, json=apology):
                await discord.until(lambda: discord.refusals[40060])
        await until_stored(database, f"FROM messages WHERE token = '{sent.token}'")
        holder.send_signal(signal.SIGCONT)
        await discord.shows(anns, "You bet 40", seconds=10)
        await discord.press(BOB, None, bobs, "20")
        await discord.shows(anns, "Hand 1 revealed", seconds=10)
    assert (sent.original["content"], sent.original["embeds"]) == ("Sorry.", [])
