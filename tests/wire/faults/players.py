"""People who press what they see, and remember which of their moves were confirmed."""

import asyncio
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from discord.utils import snowflake_time

from engine.chance import Chance
from engine.games import GAMES, Cave, Clock
from tests.wire.faults.reading import offered, table_of
from tests.wire.limits import FIRST_RESPONSE_SECONDS
from tests.wire.stand_in import text

RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2, 8
FORM = 9  # A type of response.
PLAYER_FAULTS = ["double tap", "overlapping interactions", "missed turn"]
_SENT_TO_TABLE = re.compile("Choose on the table|Last hand: ")
_NOT_ASKED = re.compile("The others play on|✅ You")

# Whether each person takes DMs, and whether they type their moves. Bots fill the empty seats.
LINE_UPS = [
    [(True, False), (True, False)],
    [(False, False), (True, True)],
    [(True, False)],
    [(False, True)],
    [(False, False), (False, False)],  # These play in the room.
]


class TurnId(NamedTuple):
    user: int
    table: int
    hand: int
    step: int


class Typed(NamedTuple):
    """A move by command. It counts for whichever turn it arrives in, which may be a later one."""

    meant_for: TurnId
    move: str
    sent_at: float


def sent_at(interaction):
    """By its id, as the bot reads it."""
    return snowflake_time(interaction.id).timestamp()


@cache
def _verb(key):
    """The command that carries a game's moves."""
    game = GAMES[key]()
    step = game.next_step(game.deal(game.default_seats, Chance(b"")))
    return next(iter(step.asks.values())).verb


@dataclass
class Choice:
    labels: dict[str, str]
    """By move: one, or two that were sent at once, of which either may stand."""
    is_order: bool
    """A clock's drop, which is met at a later price if it comes late."""
    is_ready: bool
    """A clock's Ready, which is an order to stay in at the first price if it comes late."""
    sent: int = 0
    confirmed: bool = False
    by_form: bool = False
    pressed_at: float = 0
    """When the button or form that was confirmed was sent. Unlike a command, it names its turn."""


@dataclass
class Wish:
    """Something other than a move that is asked for again until the bot has confirmed it."""

    value: int | str = 0
    confirmed: bool = False


@dataclass
class Person:
    user: int
    takes_dms: bool
    types: bool
    screen: dict | None = None
    reply: dict | None = None
    """Their latest screen in the channel, to which a resting DM sends them."""


class Group:
    """The people of one channel, who play whatever hands they are dealt."""

    is_hasty, where = False, "dm"

    def __init__(self, crowd, guild, game, line_up):
        self.crowd, self.guild, self.game, self.line_up = crowd, guild, game, line_up
        self.discord, self.channel = crowd.discord, next(crowd.channels)
        self.people = [crowd.newcomer(*each) for each in line_up]
        self.tried_at, self.acted_at = {}, 0
        crowd.groups[self.channel] = self

    @property
    def is_quiet(self):
        return time.time() > self.acted_at + RETRY_SECONDS

    def see(self, message):
        """A message in their channel, or in a thread of it, has changed."""
        raise NotImplementedError

    async def act(self):
        if self.channel not in self.discord.deleted_channels:
            await self._in_channel()
        for person in self.people:
            if person.screen and offered(person.screen, "seat-here"):
                person.screen = person.reply
            if self.discord.exists(person.screen):
                await self._move(person)
                await self._press(person, person.screen, "back")

    async def consult(self, database):
        """Looks up what the run needs to know, and no message says."""

    def shortcuts(self):
        """SQL that ends a wait which nobody needs any more."""
        return []

    async def _in_channel(self):
        raise NotImplementedError

    def _must_ask_for_hand(self, person):
        """Only a press can mend a private message. A DM is the bot's to keep current."""
        is_lost = person.screen and not self.discord.exists(person.screen)
        return self.is_quiet and (is_lost or not person.takes_dms)

    async def _move(self, person):
        crowd, discord, screen = self.crowd, self.discord, self._with_moves(person.screen)
        if not (quick := offered(screen, "move")):
            return
        turn = TurnId(person.user, *map(int, quick[0]["custom_id"].split(":")[1:4]))
        if turn not in crowd.moves:
            crowd.moves[turn] = self._choose(turn, quick, bool(offered(screen, "form")))
        choice = crowd.moves[turn]
        if choice.labels and not choice.is_order and "✅ You" in text(screen) and choice.sent:
            choice.confirmed = True
        # A confirmed move is never sent again, since that would hide its loss.
        if choice.confirmed or not choice.labels or not self._is_time(turn):
            return
        if choice.by_form and (other := offered(screen, "form")):
            choice.sent += 1
            await self._fill_in(person, screen, other[0], choice, move=next(iter(choice.labels)))
            return
        types = person.types and self.game != Clock.key
        taps = [*choice.labels.items()] * (1 + discord.strikes("double tap", 0.03))
        for move, label in taps:
            if types:
                name = _verb(self.game)
                option = {"pick": "number", "bet": "amount"}[name]
                sent = await self._type(person, name, **{option: move})
                crowd.typed.append(Typed(turn, move, sent_at(sent)))
            else:
                sent = await self._click(person, screen, label)
                crowd.presses[sent.token] = sent_at(sent)
            crowd.awaited[sent.token] = choice
        choice.sent += len(taps)
        self.acted_at = time.time()

    def _with_moves(self, own):
        """In the room, a player's own message sends them to the table for their move."""
        board = self.crowd.boards.get(table_of(own))
        is_asked = _SENT_TO_TABLE.search(text(own)) and not _NOT_ASKED.search(text(own))
        return board if is_asked and self.discord.exists(board) else own

    def _choose(self, turn, quick, has_form):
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
        by_form = has_form and not is_clock and self.crowd.choices.random() < 0.2
        return Choice(labels, is_order, is_ready, by_form=by_form)

    async def _press(self, person, message, action):
        for button in offered(message, action):
            if self._is_time((person.user, button["custom_id"])):
                await self._click(person, message, button["label"])

    async def _type(self, person, name, /, **options):
        return await self.discord.slash(person.user, self.guild, self.channel, name, **options)

    async def _fill_in(self, person, message, button, wish, **answers):
        """Opens a form. It is sent once it has come, which may be never."""

        async def fill():
            with suppress(TimeoutError):
                response = await asyncio.wait_for(opened.answered, FIRST_RESPONSE_SECONDS)
                if response["type"] == FORM:
                    sent = await self.discord.submit(opened, **answers)
                    self.crowd.awaited[sent.token] = wish
                    if isinstance(wish, Choice):
                        self.crowd.presses[sent.token] = sent_at(sent)

        opened = await self._click(person, message, button["label"])
        self.crowd.tasks.create_task(fill())

    async def _click(self, person, message, label):
        guild, self.acted_at = self.discord.guild_of.get(int(message["channel_id"])), time.time()
        return await self.discord.press(person.user, guild, message, label)

    def _is_time(self, what):
        """Again as soon as the bot is back, or after a wait. That grows, to let a backlog clear."""
        now, starts = time.time(), self.discord.identified.total()
        tried_at, starts_then, wait = self.tried_at.get(what, (0, None, 0))
        if starts != starts_then:
            wait = 0
        if now < tried_at + wait:
            return False
        self.tried_at[what] = now, starts, min(2 * wait or RETRY_SECONDS, LONGEST_RETRY_SECONDS)
        return True


class Party(Group):
    """Plays one game, table after table."""

    def __init__(self, crowd, guild, game, line_up):
        super().__init__(crowd, guild, game, line_up)
        self.table, self.is_open = 0, False
        self.shown = {}  # The table's public messages, by id.
        # Only these miss turns, so only these get a timer that can run out during a fault.
        self.is_hasty = line_up == LINE_UPS[0]
        self.where = "here" if line_up == LINE_UPS[4] else "dm"

    def see(self, message):
        table = table_of(message)
        if table and table > self.table:
            self.table, self.shown, self.tried_at = table, {}, {}
        if table == self.table:
            self.shown[message["id"]], self.is_open = message, not offered(message, "rematch")
        elif "no open table" in message["content"] and not self.board:  # Else it is old news.
            self.is_open = False

    @property
    def board(self):
        return next(filter(self.discord.exists, reversed(self.shown.values())), None)

    @property
    def _rests(self):
        return self.crowd.has_played_enough and self.table and not self.is_hasty

    async def _in_channel(self):
        host, board = self.people[0], self.board
        if not self.is_open:
            if self.crowd.opening and not self._rests and self._is_time("play"):
                await self._open(host)
        elif board is None:
            if self.is_quiet and self._is_time("show"):
                await self._type(host, "table show")
        elif offered(board, "start"):
            await self._in_lobby(host, board)
        else:
            for person in self.people:
                is_new = not person.screen or table_of(person.screen) != self.table
                if self._must_ask_for_hand(person) or (is_new and not person.takes_dms):
                    await self._press(person, board, "hand")

    async def _open(self, host):
        # Each of a clock's prices takes 4 s, and each card that bots turn alone 2.5 s.
        hands = 2 if self.game in (Clock.key, Cave.key) else self.crowd.hands
        timer = 10 if self.is_hasty else 120
        await self._type(host, "play", game=self.game, hands=hands, timer=timer, where=self.where)

    async def _change_terms(self, host, board, wish, field):
        if self._is_time("settings"):
            (button,) = offered(board, "settings")
            await self._fill_in(host, board, button, wish, **{field: str(wish.value)})

    async def _in_lobby(self, host, board):
        if self.line_up == LINE_UPS[2]:
            wish = self.crowd.timers.setdefault(self.table, Wish(100 + self.table % 20))
            if not wish.confirmed:
                await self._change_terms(host, board, wish, "timer")
                return
        absent = [each for each in self.people if f"user{each.user}" not in text(board)]
        await self._press(*((absent[0], board, "join") if absent else (host, board, "start")))
