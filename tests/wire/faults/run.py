"""The run itself: play under faults, stand still, play every table out, and check."""

import asyncio
import json
import random
import time
from collections import Counter
from dataclasses import dataclass

from engine.games import GAMES
from tests.wire.faults import checks, event_checks
from tests.wire.faults.crowd import Crowd
from tests.wire.faults.fleet import Database, Fleet
from tests.wire.faults.mishaps import Mishaps
from tests.wire.faults.players import LINE_UPS
from tests.wire.faults.secrecy import Secrecy, in_log
from tests.wire.faults.unreliable import Unreliable

HANDS_TO_A_PARTY, MOST_PARTIES = 10, 84
STALL_SECONDS = 40
# The bot waits up to a minute before it tries a failed redraw again.
CATCH_UP_SECONDS, FINISH_SECONDS = 70, 90


@dataclass
class Outcome:
    faults: Counter
    hands: dict[str, int]
    """By status."""
    events: dict[str, int]
    confirmed_moves: int
    slowest_stop: float
    ended_after: dict[str, float]
    """Seconds until each kind of event first ended. A short run lasts as long as the slowest."""
    problems: dict[str, list[str]]
    """By check. All are empty after a good run."""


async def run(url, folder, kills, hands, seed, processes, lost_replies, restart_command):
    """Faults and choices come from the seed. Timing and deals do not, so no two runs are alike."""
    guilds = [nth << 22 | 5 for nth in range(3 * processes + 2)]
    parties = min(max(hands // HANDS_TO_A_PARTY, len(GAMES) * len(LINE_UPS)), MOST_PARTIES)
    database = Database(url)
    async with (
        Unreliable(guilds, random.Random(f"{seed} requests"), lost_replies) as discord,
        Fleet(discord, url, folder, processes) as fleet,
    ):
        # Short tables end a short run sooner. Longer ones spend less of a long run in lobbies.
        hands_a_table = 4 if hands < 500 else 12
        crowd = Crowd(discord, random.Random(f"{seed} play"), parties, hands_a_table)
        secrecy = Secrecy(discord)
        mishaps = Mishaps(crowd, fleet, database, random.Random(seed), restart_command)
        await asyncio.gather(*map(fleet.start, range(processes)))
        async with asyncio.TaskGroup() as tasks:
            playing = tasks.create_task(crowd.play(database))
            stalled = await _suffer(mishaps, kills, hands, lambda: len(secrecy.revealed_at))
            unended = [each.name for each in crowd.events if not each.has_finished]
            discord.faulty = crowd.opening = crowd.playing = False
            await fleet.revive()
            lagging = await _until_none(lambda: _lagging(database, crowd), CATCH_UP_SECONDS)
            crowd.playing = True
            stuck = await _until_none(lambda: _unfinished(database, crowd), FINISH_SECONDS)
            playing.cancel()
        for shard in range(processes):
            await fleet.stop(shard, gently=True)
    stale, strays = await checks.stale_messages(database, discord)
    dealt = await database.rows(
        "SELECT table_id, number, ended_at, seed, secret FROM hands "
        "JOIN tables ON tables.id = table_id"
    )
    keys = [key for (key,) in await database.rows("SELECT secret FROM tables")]
    keys += [seed for *_, seed, _ in dealt]
    played = await database.rows("SELECT DISTINCT game FROM tables WHERE ending = 'finished'")
    lost_tables, repeated_tables = await checks.table_posts(database, crowd)
    lost, repeated, untrue = await event_checks.wrong_posts(database, crowd)
    (folder / "messages.json").write_text(json.dumps(discord.messages, ensure_ascii=False))
    problems = {
        "kinds of fault that never struck": mishaps.missing(),
        "games never played to the end": sorted(GAMES.keys() - {game for (game,) in played}),
        "events that never ended under faults": unended,
        "faults in the audit": await checks.audit(database),
        "confirmed moves that are missing": await checks.lost_moves(
            database, crowd.moves, crowd.typed
        ),
        "confirmed picks and forms that are missing": await event_checks.lost_wishes(
            database, crowd
        ),
        "rounds and seasons not scored once": await event_checks.misscored(database),
        "roles that are not the champion's": await event_checks.wrong_roles(database, crowd),
        "lost posts": lost_tables + lost,
        "duplicate posts": repeated_tables + repeated,
        "untrue posts": untrue,
        "picks shown before their close": await event_checks.early_picks(database, crowd),
        "hands not settled once or refunded": await checks.unsettled_hands(database),
        "tables and events stuck": stalled + stuck,
        "tables refunded without cause": await checks.needless_refunds(database, discord),
        "tables opened twice by one command": await checks.doubled_tables(database),
        "messages that did not catch up by themselves": lagging,
        "messages out of date at the end": stale,
        "older copies of a message left out of date": strays,
        "live secrets shown": list(secrecy.leaks(dealt)),
        "cards and promises shown too soon": await secrecy.early_steps(database),
        "secrets and tokens in the log": list(in_log(fleet.log.read_text(errors="replace"), keys)),
        "size limits broken": discord.oversized,
        "processes that ended by themselves": fleet.crashes,
        "SIGTERMs that did not end in 0": [str(code) for code, _ in fleet.stops if code != 0],
    }
    return Outcome(
        faults=+discord.faults,
        hands=dict(await database.rows("SELECT status, count(*) FROM hands GROUP BY status")),
        events=await _events(database, crowd),
        confirmed_moves=sum(choice.confirmed for choice in crowd.moves.values()),
        slowest_stop=max((seconds for _, seconds in fleet.stops), default=0),
        ended_after=crowd.ended_after,
        problems=problems,
    )


async def _events(database, crowd):
    counted = {
        "points nights": "nights WHERE phase = 'over' AND format = 'points'",
        "knockouts": "nights WHERE phase = 'over' AND format = 'knockout' AND finalists IS NULL",
        "finals": "nights WHERE phase = 'over' AND finalists > 0",
        "disqualifications": "strikes",
        "rounds for a crowd": "open_rounds WHERE kind = 'crowd'",
        "seasons": "seasons WHERE closed_at IS NOT NULL",
        "daily numbers": "open_rounds WHERE terms = 'smallest-number' AND day > 0",
        "showdowns": "open_rounds WHERE terms LIKE 'showdown%'",
        "daily castles": "open_rounds WHERE terms LIKE 'castles%' AND day > 0",
        "next games": "tables WHERE sitting_id IS NOT NULL AND ending = 'finished'",
        "stages": "tables WHERE lesson IS NOT NULL AND ending = 'finished'",
        "tables in the room": "tables WHERE in_room",
    }
    forms = [*crowd.timers.values(), *(each for each in crowd.moves.values() if each.by_form)]
    return {"forms": sum(each.confirmed for each in forms)} | {
        name: (await database.rows(f"SELECT count(*) FROM {rows}"))[0][0]
        for name, rows in counted.items()
    }


async def _suffer(mishaps, kills, hands, played):
    """Until there are enough hands, events, kills and kinds of fault, or no more are coming."""
    crowd = mishaps.crowd
    async with asyncio.TaskGroup() as tasks:
        killing = tasks.create_task(mishaps.kill(kills, hands, played))
        progress, progress_at = None, time.time()

        def is_over():
            nonlocal progress, progress_at
            unended = [each for each in crowd.events if not each.has_finished]
            playing = {person.user for each in unended for person in each.people}
            turns = sum(turn.user in playing for turn in crowd.moves)
            news = len(crowd.season.titles) if crowd.season in unended else 0
            now = min(played(), hands), mishaps.faults["kill -9"], mishaps.missing(), turns, news
            if now != progress:
                progress, progress_at = now, time.time()
            crowd.has_played_enough = killing.done() and played() >= hands
            is_enough = crowd.has_played_enough and not (mishaps.missing() or unended)
            return is_enough or time.time() > progress_at + STALL_SECONDS

        await mishaps.meddle(is_over)
        async with mishaps.fleet.steady:
            killing.cancel()
    return [f"play stopped after {played()} hands"] * (played() < hands)


async def _lagging(database, crowd):
    """With nobody pressing anything, the bot must bring its messages up to date by itself."""
    newest, _ = await checks.stale_messages(database, crowd.discord)
    return newest + await event_checks.lagging_scoreboards(database, crowd)


async def _unfinished(database, crowd):
    # A lobby in a deleted channel would wait ten minutes to expire, so its people leave.
    for (channel,) in await database.rows("SELECT channel_id FROM tables WHERE phase = 'lobby'"):
        if channel in crowd.discord.deleted_channels:
            for person in crowd.groups[channel].people:
                dm = crowd.discord.dm_channels.setdefault(person.user, crowd.discord.snowflake())
                await crowd.discord.slash(person.user, None, dm, "table leave")
    return await checks.unfinished_tables(database) + await event_checks.unfinished(database, crowd)


async def _until_none(check, seconds):
    """Returns what is still wrong when the time is up."""
    end, wrong = time.time() + seconds, await check()
    while wrong and time.time() < end:
        await asyncio.sleep(0.3)
        wrong = await check()
    return wrong
