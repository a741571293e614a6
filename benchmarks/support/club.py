"""Tables of mixed games, whose players act on what they see. One in four types their moves."""

import asyncio
import random
import sqlite3
import time
from collections import Counter
from contextlib import asynccontextmanager, closing
from itertools import count, cycle
from typing import NamedTuple

import numpy as np

from benchmarks.support.meter import KINDS, Meter
from benchmarks.support.players import cpu_seconds, mebibytes
from bot.screens.core.language import say, speaking
from bot.services.play.moves import HAND_OVER
from tests.wire.faults.reading import offered
from tests.wire.limits import FIRST_RESPONSE_SECONDS
from tests.wire.process import serving

GUILDS = range(5, 25)
GAMES = [
    *[("sealed-poker", 4), ("smallest-number", 4), ("blinds", 2), ("sealed-poker", 4)],
    *[("unique-bid", 4), ("clairvoyant", 2), ("sealed-poker", 4), ("duel", 4), ("clock", 2)],
]
"""With the people at each. Every release has them all."""
WITH_A_PAUSE = ("duel", "clock")
"""Their reveals do not follow the last move at once."""
TERMS = {"timer": 45, "where": "dm"}
"""Given, as the seats and hands are, so that no release's defaults change the play."""
THINKING = {4: (2, 18), 2: (1, 7)}
"""Seconds for a move, by the size of the table. Either makes about one move in five seconds."""
FIRST_USER, MOST_USERS = 100_000, 10_000
STAGGER, PATIENCE = 0.14, 60  # Tables start about as fast as the rate limit allows.
PICTURE_SECONDS = 5  # A reveal that is newer than this is not yet judged.


class Answer(NamedTuple):
    took: float | None
    """None if it missed Discord's deadline."""
    is_move: bool


class Reading(NamedTuple):
    moves_a_second: float
    cpu_ms: float
    median_ms: float
    p99_ms: float
    reveal_p99_ms: float
    """Not a number unless the club speaks English."""
    missed: int
    peak_mebibytes: float
    requests: dict[str, float]
    """For each move, by kind."""
    counted: float
    """Those of them that count toward the global limit."""
    pictured: list[float]
    """The share of reveals that got their picture: on tables, to players, and in all."""
    own_load: float
    """The share of a core that the stand-in and its players took."""

    @property
    def requests_a_move(self):
        return sum(self.requests.values())

    def __str__(self):
        kinds = ", ".join(f"{kind} {each:.2f}" for kind, each in self.requests.items())
        lines = [
            "{:.0f} moves a second at {:.2f} ms of CPU; first response {:.0f} ms, p99 {:.0f} ms; "
            "reveals, p99 {:.0f} ms; {} missed; peak {:.0f} MiB".format(*self),
            f"{self.requests_a_move:.2f} requests a move: {kinds}",
            f"{self.counted:.2f} of them count toward the global limit, which is "
            f"{self.counted * self.moves_a_second:.0f} a second; "
            f"the stand-in took {self.own_load:.0%} of a core",
        ]
        if any(self.pictured):
            lines.append("pictures: {:.1%} on tables, {:.1%} to players".format(*self.pictured))
        return "\n         ".join(lines)


class Club:
    def __init__(self, discord, process, tasks, locale):
        self.discord, self.process, self.tasks = discord, process, tasks
        with speaking(locale):
            needed = "Join", "Start", "All hands are played.", HAND_OVER
            self.words = {each: say(each) for each in needed}
        self.parties, self.answers = [], []
        self.haste = 1  # How many times faster than usual people think.
        self.users, self._games = count(FIRST_USER), cycle(GAMES)

    def new_party(self):
        nth = len(self.parties)
        self.parties.append(Party(self, GUILDS[nth % len(GUILDS)], 1000 + nth, *next(self._games)))
        return self.parties[-1]

    async def grow(self, tables):
        """Returns whether that many were dealt in, within a minute of the last one's start."""
        while len(self.parties) < tables:
            self.start(self.new_party().play_on())
            await asyncio.sleep(STAGGER)
        dealt = [asyncio.create_task(each.is_dealt.wait()) for each in self.parties]
        return not (await asyncio.wait(dealt, timeout=PATIENCE))[1]

    def start(self, work):
        self.tasks.add(task := asyncio.create_task(work))
        return task

    async def watch(self, seconds):
        discord, pid = self.discord, self.process.pid
        self.answers, discord.kinds = [], Counter()
        start, counted, cpu, own = (
            time.time(),
            discord.counted,
            cpu_seconds(pid),
            time.process_time(),
        )
        await asyncio.sleep(seconds)
        cpu, moves = cpu_seconds(pid) - cpu, sum(each.is_move for each in self.answers)
        took = [1000 * (each.took or FIRST_RESPONSE_SECONDS) for each in self.answers]
        return Reading(
            moves / seconds,
            1000 * cpu / moves,
            *np.percentile(took, [50, 99]),
            1000 * np.percentile(discord.reveal_delays(start) or [np.nan], 99),
            sum(each.took is None for each in self.answers),
            mebibytes(pid, "VmHWM"),
            {kind: discord.kinds[kind] / moves for kind in KINDS},
            (discord.counted - counted) / moves,
            discord.picture_shares(start, time.time() - PICTURE_SECONDS),
            (time.process_time() - own) / seconds,
        )

    async def answered(self, sending, is_move=False):
        sent = await sending
        await asyncio.wait([sent.answered], timeout=FIRST_RESPONSE_SECONDS)
        self.answers.append(Answer(sent.took, is_move))
        return sent


class Party:
    def __init__(self, club, guild, channel, game, size):
        self.club, self.guild, self.channel, self.game = club, guild, channel, game
        self.users = [next(club.users) for _ in range(size)]
        self.is_dealt, self.table = asyncio.Event(), None
        self._choices = random.Random(channel)

    async def open(self, hands):
        """Returns the answer to `/play`: a lobby, or a refusal."""
        where = self.users[0], self.guild, self.channel
        terms = TERMS | {"game": self.game, "seats": len(self.users), "hands": hands}
        play = self.club.discord.slash(*where, "play", **terms)
        return (await self.club.answered(play)).original

    async def play_on(self):
        while True:
            await self._play(hands=100)

    async def _play(self, hands):
        """Plays a table to its end. One that is refused is asked for again."""
        club, (host, *guests) = self.club, self.users
        while not (table := await self.open(hands)) or not offered(table, "join"):  # noqa: ASYNC110
            await asyncio.sleep(5)
        self.table = table
        for user, label in [*((each, "Join") for each in guests), (host, "Start")]:
            await club.answered(club.discord.press(user, self.guild, table, club.words[label]))
        dms = [await self._new_dm(user) for user in self.users]
        self.is_dealt.set()
        playing = [club.start(self._sit(*each)) for each in zip(self.users, dms, strict=True)]
        await club.discord.shows(table, club.words["All hands are played."], None)
        for task in playing:
            task.cancel()

    async def _new_dm(self, user):
        discord = self.club.discord
        while True:
            for message in discord.messages[discord.dm_channels.get(user)].values():
                if message["embeds"] and int(message["id"]) > int(self.table["id"]):
                    return message
            await asyncio.sleep(0.5)

    async def _sit(self, user, dm):
        """Watches their DM, and the last replies to what they typed."""
        screens, played = [dm], ()
        while True:
            turn, screen = max(((self._turn(each), each) for each in screens), key=lambda x: x[0])
            if turn <= played:
                await _edit_of(screens)
                continue
            await asyncio.sleep(self._choices.uniform(*THINKING[len(self.users)]) / self.club.haste)
            if self._turn(screen) == turn:
                sent = await self._move(user, screen)
                if sent.original and sent.original["content"] == self.club.words[HAND_OVER]:
                    continue  # A hurried player can type within a second of the deal.
                played = turn if sent.took else played
                if sent.original and sent.original is not screen:
                    screens = [dm, *screens[1:][-2:], sent.original]

    def _turn(self, screen):
        """The hand and the step on offer. At the clock, one order stands for the hand."""
        ids = [button["custom_id"].split(":") for button in offered(screen, "move")[:1]]
        return tuple(map(int, ids[0][2 : 3 if self.game == "clock" else 4])) if ids else ()

    async def _move(self, user, screen):
        club, button = self.club, self._choices.choice(offered(screen, "move"))
        _, table, hand, _, move = button["custom_id"].split(":", 4)
        if self.game not in WITH_A_PAUSE:
            club.discord.moved_at[int(table), hand] = time.time()
        if user % 4:
            sending = club.discord.press(user, None, screen, button["label"])
        else:  # Half of them type in the server, and half in their DM.
            where = (
                (self.guild, self.channel) if user % 8 else (None, club.discord.dm_channels[user])
            )
            picks = self.game in ("smallest-number", "unique-bid")
            verb, option = ("pick", "number") if picks else ("bet", "amount")
            sending = club.discord.slash(user, *where, verb, **{option: move})
        return await club.answered(sending, is_move=True)


async def _edit_of(messages):
    edited = asyncio.Future()
    for message in messages:
        message.watchers[:] = [*(each for each in message.watchers if not each.done()), edited]
    await edited


def _open_dms(discord, url):
    """As if all had played before. Discord would take an hour to let a bot open so many."""
    users = range(FIRST_USER, FIRST_USER + MOST_USERS)
    discord.dm_channels |= {user: discord.snowflake() for user in users}
    discord.dm_owners = {channel: user for user, channel in discord.dm_channels.items()}
    add = "INSERT INTO people (user, wants_dms, dm_channel_id) VALUES (?, 1, ?)"
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database, database:
        database.executemany(add, discord.dm_channels.items())


@asynccontextmanager
async def club_night(url, log, *, pictures=False, settings="", locale="en-US"):
    """One real `nashville serve`, with Discord's delay and its limits, but for that on new DMs."""
    config = log.with_name("config.toml")
    config.write_text(f"[chips]\nstarting = 100_000\n{settings}")
    async with (
        Meter(GUILDS) as discord,
        serving(discord, url, log, "--config", str(config)) as process,
    ):
        club = Club(discord, process, set(), locale)
        discord.locales |= dict.fromkeys(range(FIRST_USER, FIRST_USER + MOST_USERS), locale)
        for server in discord.servers.values():
            server.locale = locale
        _open_dms(discord, url)
        await asyncio.sleep(4)  # It loads its solvers.
        if not pictures:
            for guild in GUILDS:
                discord.member(guild, 1).is_moderator = True
            off = (
                discord.slash(1, each, each, "admin settings", pictures=False) for each in GUILDS
            )
            await asyncio.gather(*map(club.answered, off))
        try:
            yield club
        finally:
            for task in club.tasks:
                if not task.cancel() and not task.cancelled():
                    task.result()
