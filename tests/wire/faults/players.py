"""People who press what they see, and remember which of their moves were confirmed."""

import asyncio
import time
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from engine.games import GAMES, Clock, SmallestNumber, TwoThirds, UniqueBid
from tests.wire.faults.reading import CHANNELS, is_public, offered, table_of
from tests.wire.stand_in import text

RETRY_SECONDS = 2
GLANCE_SECONDS = 0.1
PLAYER_FAULTS = ["double tap", "overlapping interactions", "missed turn"]

# Whether each person takes DMs, and whether they type their moves. Bots fill the empty seats.
LINE_UPS = [
    [(True, False), (True, False)],
    [(False, False), (True, True)],
    [(True, False)],
    [(False, True)],
]


class TurnId(NamedTuple):
    user: int
    table: int
    hand: int
    step: int


@dataclass
class Choice:
    labels: dict[str, str]
    """By move: one, or two that were sent at once, of which either may stand."""
    is_order: bool
    """A clock's drop, which is met at a later price if it comes late."""
    is_ready: bool
    """A clock's Ready, which is an order to stay in at the first price if it comes late."""
    may_be_replaced: bool = False
    """By a repeated command, since a command counts for whichever turn it arrives in."""
    sent: int = 0
    confirmed: bool = False


@dataclass
class Person:
    user: int
    takes_dms: bool
    types: bool
    screen: dict | None = None
    repeated_at_table: int = 0


class Crowd:
    def __init__(self, discord, choices, parties, hands):
        self.discord, self.choices, self.hands = discord, choices, hands
        self.playing = self.opening = True
        self.moves = {}  # Each turn's choice.
        self.awaited = {}  # The choices that are not yet confirmed, by token.
        self.parties, self.people = {}, {}  # By channel, and by user.
        self.channels, self.users = count(CHANNELS[0]), count(100_000)
        games, guilds = list(GAMES), discord.gateway.guilds
        for nth in range(parties):
            line_up = LINE_UPS[(nth + nth // len(games)) % len(LINE_UPS)]  # Each meets each game.
            self.add(guilds[nth % len(guilds)], games[nth % len(games)], line_up)
        discord.onlookers.append(self._see)

    def add(self, guild, game, line_up):
        party = Party(self, guild, game, line_up)
        self.parties[party.channel] = party
        self.people |= {person.user: person for person in party.people}
        self.discord.closed_dms |= {each.user for each in party.people if not each.takes_dms}

    async def play(self):
        while True:
            for nth, party in enumerate(list(self.parties.values())):
                if nth % 10 == 0:  # In small groups, or all would press at the same instant.
                    await asyncio.sleep(GLANCE_SECONDS * 10 / len(self.parties))
                if self.playing:
                    await party.act()

    def _see(self, message, token):
        channel, table = int(message["channel_id"]), table_of(message)
        if table is None:
            if "no open table" in message["content"]:
                self.parties[channel].is_open = False
        elif is_public(message):
            self.parties[channel].see(message, table)
        else:
            person = self.people[self._owner(channel, token)]
            if person.screen is None or table >= (table_of(person.screen) or 0):
                person.screen = message
            if choice := self.awaited.pop(token, None):  # A refusal would show no table.
                choice.confirmed = True

    def _owner(self, channel, token):
        if token:
            return self.discord.interactions[token].user
        return next(user for user, dm in self.discord.dm_channels.items() if dm == channel)


@dataclass
class Party:
    """Plays one game in one channel, table after table."""

    crowd: Crowd
    guild: int
    game: str
    line_up: list
    table: int = 0
    is_open: bool = False
    shown: dict = field(default_factory=dict)
    """The table's public messages, by id."""
    tried_at: dict = field(default_factory=dict)
    acted_at: float = 0

    def __post_init__(self):
        self.discord, self.channel = self.crowd.discord, next(self.crowd.channels)
        self.people = [Person(next(self.crowd.users), *each) for each in self.line_up]
        # Only these miss turns, so only these get a timer that can run out during a fault.
        self.is_hasty = self.line_up == LINE_UPS[0]

    def see(self, message, table):
        if table > self.table:
            self.table, self.shown, self.tried_at = table, {}, {}
        if table == self.table:
            self.shown[message["id"]], self.is_open = message, not offered(message, "rematch")

    def exists(self, message):
        return message and message["id"] in self.discord.messages[int(message["channel_id"])]

    @property
    def board(self):
        return next(filter(self.exists, reversed(self.shown.values())), None)

    async def act(self):
        if self.channel not in self.discord.deleted_channels:
            await self._in_channel()
        for person in self.people:
            if self.exists(person.screen):
                await self._move(person)
                for action in ("skip", "back"):
                    await self._press(person, person.screen, action)

    async def _in_channel(self):
        host, board = self.people[0], self.board
        is_quiet = time.time() > self.acted_at + RETRY_SECONDS
        if not self.is_open:
            if self.crowd.opening and self._is_time("play"):
                hands = (
                    2 if self.game == Clock.key else self.crowd.hands
                )  # Each of its prices takes 4 s.
                timer = 10 if self.is_hasty else 120
                await self._type(host, "play", game=self.game, hands=hands, timer=timer)
        elif board is None:
            if is_quiet and self._is_time("show"):
                await self._type(host, "table show")
        elif offered(board, "start"):
            absent = [each for each in self.people if f"user{each.user}" not in text(board)]
            await self._press(*((absent[0], board, "join") if absent else (host, board, "start")))
        else:
            for person in self.people:
                is_lost = person.screen and not self.exists(person.screen)
                is_new = not person.screen or table_of(person.screen) != self.table
                # Only a press can mend a private message. A DM is the bot's to keep current.
                if (is_quiet and is_lost) or (not person.takes_dms and (is_new or is_quiet)):
                    await self._press(person, board, "hand")

    async def _move(self, person):
        crowd, discord, screen = self.crowd, self.discord, person.screen
        if not (quick := offered(screen, "move")):
            return
        turn = TurnId(person.user, *map(int, quick[0]["custom_id"].split(":")[1:4]))
        if turn not in crowd.moves:
            crowd.moves[turn] = self._choose(turn, quick)
        choice = crowd.moves[turn]
        if choice.labels and not choice.is_order and "✅ You" in text(screen) and choice.sent:
            choice.confirmed = True
        # A confirmed move is never sent again, since that would hide its loss.
        if choice.confirmed or not choice.labels or not self._is_time(turn):
            return
        types = person.types and self.game != Clock.key
        taps = [*choice.labels.items()] * (1 + discord.strikes("double tap", 0.03))
        repeats = discord.faults["repeated interaction"]
        for move, label in taps:
            if types:
                picks = self.game in (SmallestNumber.key, UniqueBid.key, TwoThirds.key)
                name, option = ("pick", "number") if picks else ("bet", "amount")
                sent = await self._type(person, name, **{option: move})
            else:
                sent = await discord.press(person.user, self._guild_of(screen), screen, label)
            crowd.awaited[sent.token] = choice
        choice.sent += len(taps) + discord.faults["repeated interaction"] - repeats
        if types and choice.sent > 1:
            person.repeated_at_table = turn.table
        choice.may_be_replaced = person.repeated_at_table == turn.table
        self.acted_at = time.time()

    def _choose(self, turn, quick):
        is_clock = self.game == Clock.key
        is_order, is_ready = is_clock and turn.step > 0, is_clock and turn.step == 0
        if is_order and self.is_hasty and turn.step == 1:
            quick = []  # It would replace a late Ready, and so hide whether that was kept.
        elif is_order:
            quick = [button for button in quick if button["label"].startswith("Drop")]
        elif self.is_hasty and turn.hand == 1 and self.discord.strikes("missed turn", 0.01):
            quick = []
        two = len(quick) > 1 and self.discord.strikes("overlapping interactions", 0.03)
        chosen = self.crowd.choices.sample(quick, min(1 + two, len(quick)))
        labels = {each["custom_id"].split(":")[4]: each["label"] for each in chosen}
        return Choice(labels, is_order, is_ready)

    async def _press(self, person, message, action):
        for button in offered(message, action):
            if self._is_time((person.user, button["custom_id"])):
                guild, self.acted_at = self._guild_of(message), time.time()
                await self.discord.press(person.user, guild, message, button["label"])

    async def _type(self, person, name, **options):
        return await self.discord.slash(person.user, self.guild, self.channel, name, **options)

    def _guild_of(self, message):
        return self.guild if int(message["channel_id"]) == self.channel else None

    def _is_time(self, what):
        """Again after a wait, or as soon as the bot is back."""
        now, starts = time.time(), self.discord.identified.total()
        tried_at, starts_then = self.tried_at.get(what, (0, 0))
        if now < tried_at + RETRY_SECONDS and starts == starts_then:
            return False
        self.tried_at[what] = now, starts
        return True
