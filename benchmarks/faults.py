"""Plays every game through a real `nashville serve` while things go wrong, then checks the damage.

`python -m benchmarks.faults [KILLS] [SEED]`. The faults and the players' choices come from the
seed; their timing and the deals do not. All traffic stays on loopback.
"""

import asyncio
import random
import re
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from aiohttp import web

from benchmarks.report import Report
from engine.games import GAMES
from tests.wire.process import nashville, serving
from tests.wire.stand_in import EPHEMERAL, TOKEN, StandIn, buttons, reply, text

GUILD, HANDS = 5, 4
FAULT_CHANCE = 0.02
SECONDS_TO_FINISH = 240


class Unreliable(StandIn):
    def __init__(self, choices):
        super().__init__()
        self.choices, self.faulty, self.faults = choices, True, Counter()
        self.public_writes = []

    @web.middleware
    async def guard(self, request, handler):
        at_risk = self.faulty and request.method != "GET" and "/commands" not in request.path
        kinds = ["429", "500", "503", "lost reply", "delay"]
        fault = at_risk and self.choices.random() < 5 * FAULT_CHANCE and self.choices.choice(kinds)
        self.faults[fault] += 1
        if fault == "429":
            return reply({"retry_after": 0.2, "global": False}, 429, Via="stand-in")
        if fault in ("500", "503"):
            return reply({"code": 0, "message": "Down"}, int(fault))
        if fault == "delay":
            await asyncio.sleep(1)
        with suppress(ConnectionResetError):
            response = await super().guard(request, handler)
            if fault == "lost reply" and request.transport:
                request.transport.close()
            return response
        return web.Response(status=400)  # The bot was killed in mid-request.

    def edit(self, message, body):
        super().edit(message, body)
        if int(message["channel_id"]) < 1000 and not message["flags"] & EPHEMERAL:
            self.public_writes.append(text(message))
        return message

    def newest(self, channel):
        shown = [
            m for m in self.messages[channel].values() if m["embeds"] and not m["flags"] & EPHEMERAL
        ]
        return shown[-1] if shown else None


class Players:
    """Two people in a channel of their own for each game, who press what they see."""

    def __init__(self, discord, choices):
        self.discord, self.choices = discord, choices
        self.sent_moves, self.pressed_at, self.opening = [], {}, True

    async def act(self):
        for channel, game in enumerate(GAMES, 1):
            host, guest = 100 + channel, 200 + channel
            table = self.discord.newest(channel)
            offered = [each["label"] for each in buttons(table)] if table else ["Rematch"]
            if "Rematch" in offered and self.opening and self.is_new(channel):
                await self.discord.slash(
                    host, GUILD, channel, "play", game=game, hands=HANDS, timer=10
                )
            elif "Start" in offered and self.is_new(channel):
                joined = f"user{guest}" in text(table)
                await self.discord.press(
                    host if joined else guest, GUILD, table, "Start" if joined else "Join"
                )
            for user in (host, guest):
                await self.play(user, self.discord.newest(self.discord.dm_channels.get(user)))

    async def play(self, user, dm):
        wanted = ("move:", "skip:", "back:", "return:")
        useful = [b for b in buttons(dm) if b.get("custom_id", "").startswith(wanted)] if dm else []
        if not useful or "✅ You" in text(dm) or not self.is_new((user, useful[0]["custom_id"])):
            return
        button = self.choices.choice(useful)
        for _ in range(1 + (self.choices.random() < 0.1)):  # Now and then, a double tap.
            sent = await self.discord.press(user, None, dm, button["label"])
            if button["custom_id"].startswith("move:"):
                self.sent_moves.append((sent, button["custom_id"]))

    def is_new(self, what):
        if time.time() < self.pressed_at.get(what, 0) + (1.5 if isinstance(what, int) else 30):
            return False
        self.pressed_at[what] = time.time()
        return True

    async def keep_acting(self, seconds, until=lambda: False):
        end = time.time() + seconds
        while time.time() < end and not until():
            with suppress(KeyError, ConnectionResetError):  # The gateway is down.
                await self.act()
            await asyncio.sleep(0.05)


async def meddle(discord, choices):
    channels = [*range(1, len(GAMES) + 1), *discord.dm_channels.values()]
    channel = choices.choice(channels)
    if (message := discord.newest(channel)) and "Rematch" not in str(message):
        del discord.messages[channel][message["id"]]
        discord.faults["deleted message"] += 1
    if choices.random() < 0.5 and discord.sockets:
        await discord.sockets[0].close(code=4000)
        discord.faults["gateway drop"] += 1


async def run(kills, seed, folder):
    choices, path, log = random.Random(seed), folder / "nashville.db", folder / "log"

    def sql(statement):
        with closing(sqlite3.connect(path)) as database:
            return database.execute(statement).fetchall()

    def unfinished():
        return sql("SELECT id FROM tables WHERE phase != 'closed' OR shown_revision < revision")

    async with Unreliable(choices) as discord:
        players, url = Players(discord, choices), f"sqlite:///{path}"
        for _ in range(kills):
            async with serving(discord, url, log):
                await players.keep_acting(choices.uniform(0.5, 4))
                await meddle(discord, choices)
                await players.keep_acting(choices.uniform(0.1, 4))
        discord.faulty, players.opening = False, False
        async with serving(discord, url, log) as process:
            await players.keep_acting(SECONDS_TO_FINISH, until=lambda: not unfinished())
            start = time.time()
            process.terminate()
            await process.wait()
            stopping = time.time() - start
    check(Report(), discord, players, sql, unfinished(), log.read_text(), url, stopping)


def check(report, discord, players, sql, unfinished, logged, url, stopping):
    del discord.faults[False]
    print(f"     faults: {dict(discord.faults)}")
    print(f"     hands: {dict(sql('SELECT status, count(*) FROM hands GROUP BY status'))}")
    stored = sql(
        "SELECT user, table_id, number, moves.step, move FROM moves "
        "JOIN hands ON hands.id = hand_id JOIN hand_seats USING (hand_id, seat) "
        "JOIN members ON members.id = member_id JOIN people ON people.id = person_id "
        "WHERE NOT by_default"
    )
    kept = {(int(user), "move:" + ":".join(map(str, rest))) for user, *rest in stored}
    clocks = {table for (table,) in sql("SELECT id FROM tables WHERE game = 'clock'")}
    confirmed = {
        (sent.user, move)
        for sent, move in players.sent_moves
        # A clock's order can be replaced, or met at a later price.
        if sent.answered.done()
        and sent.answered.result()["type"] == 7
        and int(move.split(":")[1]) not in clocks
    }
    replaced = {(user, move.rpartition(":")[0]) for user, move in kept & confirmed}
    missing = [
        each for each in confirmed - kept if (each[0], each[1].rpartition(":")[0]) not in replaced
    ]
    everything = [m for channel in discord.messages.values() for m in channel.values()]
    stale = [
        m
        for m in everything
        if re.search(r"Time runs out|Next hand|Under way", text(m)) and not m["flags"] & EPHEMERAL
    ]
    secrets = [secret.hex() for (secret,) in sql("SELECT secret FROM tables")]
    early = [
        each for each in discord.public_writes if re.search("Your hand|Time runs out.*Secret", each)
    ]
    audited = nashville("audit", NASHVILLE_DATABASE_URL=url)
    report.at_most("faults in the audit", audited.returncode, 0)
    report.at_most(f"missing of {len(confirmed):,} confirmed moves", len(missing), 0)
    report.at_most("tables stuck or lagging", len(unfinished), 0)
    report.at_most(
        "tables closed by a fault", len(sql("SELECT id FROM tables WHERE ending = 'fault'")), 0
    )
    report.at_most("messages that still show a hand in play", len(stale), 0)
    report.at_most("private screens or live secrets in public", len(early), 0)
    leaked = [each for each in (*secrets, TOKEN, *discord.interactions) if each in logged]
    report.at_most("secrets and tokens in the log", len(leaked), 0)
    report.at_most("stopping on SIGTERM", stopping, 5, "s")
    report.finish()


if __name__ == "__main__":
    kills, seed = (int(each) for each in [*sys.argv[1:], *["10", "1"][len(sys.argv) - 1 :]])
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(run(kills, seed, Path(scratch)))
