"""Everyone who plays: shows each what is theirs to see, and gives each their turn to act."""

import asyncio
import time
from contextlib import suppress
from itertools import count

from engine.games import GAMES
from tests.wire.faults.events import (
    CastlesRound,
    DailyCastles,
    DailyNumber,
    Knockout,
    Night,
    Round,
    Season,
    Showdown,
)
from tests.wire.faults.fleet import OUTAGES
from tests.wire.faults.pastimes import Learner, Sitting
from tests.wire.faults.players import LINE_UPS, Party, Person
from tests.wire.faults.reading import table_of, title
from tests.wire.stand_in import EPHEMERAL

GLANCE_SECONDS = 0.1
HURRY_SECONDS = 0.5


class Crowd:
    def __init__(self, discord, choices, parties, hands):
        self.discord, self.choices, self.hands = discord, choices, hands
        self.playing = self.opening = True
        self.has_played_enough = False  # Most tables then rest, so that the events end sooner.
        self.is_quarantined = False  # Whether the bot has been told to open no more DMs.
        self.moves = {}  # Each turn's choice.
        self.typed = []  # Every move that was sent as a command.
        self.presses = {}  # When each of the other moves was sent, by token.
        self.boards = {}  # The public message of each table that changed last.
        self.timers = {}  # What each lobby's form asked for, by table.
        self.awaited = {}  # The choices and wishes that are not yet confirmed, by token.
        self.groups, self.people = {}, {}  # By channel, and by user.
        self.ended_after = {}  # Seconds until each kind of event first ended.
        self.channels, self.users = count(10_000), count(100_000)
        self.tasks = asyncio.TaskGroup()
        games, guilds = list(GAMES), discord.gateway.guilds
        for nth in range(parties):
            line_up = LINE_UPS[(nth + nth // len(games)) % len(LINE_UPS)]  # Each meets each game.
            Party(self, guilds[nth % len(guilds)], games[nth % len(games)], line_up)
        strict, ranked, league, fourth, fifth, *_ = guilds
        discord.servers[strict].takes_uploads = False
        self.numbers = [DailyNumber(self, strict), DailyNumber(self, fourth)]
        self.dailies = [*self.numbers, Showdown(self, league), DailyCastles(self, fifth)]
        self.season = Season(self, ranked)
        self.rounds = [Round(self, league), CastlesRound(self, ranked)]
        self.nights = [Night(self, strict), Knockout(self, fifth), self.season]
        pastimes = [Sitting(self, league), Learner(self, fourth)]
        self.events = [*self.dailies, *self.nights, *self.rounds, *pastimes]
        discord.onlookers.append(self._see)

    @property
    def parties(self):
        return [each for each in self.groups.values() if isinstance(each, Party)]

    def newcomer(self, takes_dms, types):
        user = next(self.users)
        if not takes_dms:
            self.discord.closed_dms.add(user)
        self.people[user] = Person(user, takes_dms and not self.is_quarantined, types)
        return self.people[user]

    async def play(self, database):
        async with self.tasks:
            self.tasks.create_task(self._hurry(database))
            while True:
                for nth, group in enumerate(list(self.groups.values())):
                    if nth % 10 == 0:  # A few at a time, or all would press at the same instant.
                        await asyncio.sleep(GLANCE_SECONDS * 10 / len(self.groups))
                    if self.playing:
                        await group.act()

    async def _hurry(self, database):
        began = time.time()
        while True:
            await asyncio.sleep(HURRY_SECONDS)
            with suppress(*OUTAGES):
                await database.change([sql for each in self.events for sql in each.shortcuts()])
                for each in self.events:
                    await each.consult(database)
                    if each.has_finished:
                        self.ended_after.setdefault(each.name, time.time() - began)

    def _see(self, message, token):
        discord, channel, table = self.discord, int(message["channel_id"]), table_of(message)
        is_answer = title(message) or message["content"].startswith("✅")  # A refusal is neither.
        if is_answer and (wish := self.awaited.pop(token, None)):
            wish.confirmed = True
            if token in self.presses:
                wish.pressed_at = max(wish.pressed_at, self.presses.pop(token))
        if table and not discord.is_public(message):
            person = self.people[self._owner(channel, token)]
            if person.screen is None or table >= (table_of(person.screen) or 0):
                person.screen = message
                person.reply = message if message["flags"] & EPHEMERAL else person.reply
        elif group := self.groups.get(discord.threads.get(channel, channel)):
            self.boards[table] = message
            group.see(message)

    def _owner(self, channel, token):
        if token:
            return self.discord.interactions[token].user
        return next(user for user, dm in self.discord.dm_channels.items() if dm == channel)
