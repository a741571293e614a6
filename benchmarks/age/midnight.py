"""Every server's day and season end at once, while tables play and members use commands."""

import asyncio
import time
from itertools import cycle

from benchmarks.crowds.people import Neighbours, open_tables
from benchmarks.support import aged
from benchmarks.support.players import mebibytes
from bot.screens.core.actions import MY_ROUND
from tests.wire.stand_in import EPHEMERAL, buttons

TABLES, COMMANDS_A_SECOND, SECONDS = 25, 4, 300
_COMMANDS = "daily", "leaderboard", "balance", "stats", "help"


async def measure(report, stage, large, servers):
    neighbours, places = Neighbours(stage), [stage.new_server() for _ in range(TABLES)]
    await stage.start()
    await open_tables(stage, places, hands=100)
    await neighbours.begin()
    first_hand = stage.number(
        "min(id) FROM hands WHERE table_id IN (SELECT id FROM tables WHERE due_at > 0)"
    )
    channels, start = [large.channel, *(each for _, each in aged.places(servers))], time.time()
    for statement in aged.midnight(start):
        stage.rows(statement)
    stage.spawn(_ask(stage, large, servers))
    waiting = {
        "days closed": lambda: stage.number(f"count(*) FROM open_rounds WHERE due_at <= {start}"),
        "results posted": lambda: sum(not _result(stage, each) for each in channels),
        "seasons closed": lambda: stage.number(
            f"count(*) FROM seasons WHERE closed_at IS NULL AND ends_at <= {start}"
        ),
    }
    took = {}
    while len(took) < len(waiting) and time.time() < start + SECONDS:
        await asyncio.sleep(1)
        took |= {what: time.time() - start for what in waiting.keys() - took if not waiting[what]()}
    for what, left in waiting.items():
        done = len(channels) - left()
        label = f"all {what}" if what in took else f"all {what}, at the pace of the first {done:,}"
        seconds = took.get(what) or SECONDS * len(channels) / max(done, 1)
        if what == "days closed":
            report.at_most(label, seconds, SECONDS, "s")
        else:  # Discord's global rate limit sets these.
            print(f"     {label}: {seconds:.0f} s")
    print(f"     peak memory: {mebibytes(stage.process.pid, 'VmHWM'):.0f} MiB")
    posted = filter(None, (_result(stage, each) for each in channels))
    report.at_most("results without their chart", sum(not r["attachments"] for r in posted), 0)
    by_people = f"moves JOIN hand_seats USING (hand_id, seat) WHERE hand_id >= {first_hand}"
    made, missed = stage.rows(f"SELECT count(*), sum(by_default) FROM {by_people}")[0]
    report.at_most(f"missed moves, of {made:,} at {TABLES} tables", missed, 0)
    neighbours.report(report)


def _result(stage, channel):
    for message in stage.messages[channel].values():
        ids = (each.get("custom_id", "") for each in buttons(message))
        if not message["flags"] & EPHEMERAL and any(each.startswith(MY_ROUND.name) for each in ids):
            return message
    return None


async def _ask(stage, large, servers):
    """In the large server and a small one by turns."""
    askers = zip(cycle(large.users), cycle(range(1, servers + 1)), cycle(_COMMANDS))
    for user, nth, name in askers:
        small = (each + nth for each in (aged.SMALL.users[0], aged.SMALL.guild, aged.SMALL.channel))
        for asker in ((user, large.guild, large.channel), small):
            await stage.slash(*asker, name)
            await asyncio.sleep(1 / COMMANDS_A_SECOND)
