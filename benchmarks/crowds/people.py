"""People who act only on what they could see, and only after a few seconds."""

import asyncio
import random
import time

from benchmarks.support.players import SEATS
from tests.wire.limits import FIRST_RESPONSE_SECONDS
from tests.wire.stand_in import EPHEMERAL, buttons, text

THINKING = 2, 5
PATIENCE = 120
SCOREBOARD = "Game night"


def labelled(message, *labels):
    offered = buttons(message) if message else ()
    return next((each["label"] for each in offered if each["label"] in labels), None)


class Person:
    """Watches their own DMs and private messages. A public message reaches them only by a ping."""

    def __init__(self, stage, guild, channel, board=SCOREBOARD, thinking=THINKING):
        """`board`: words from the title of the public message that they can always go back to."""
        self.stage, self.guild, self.channel, self.user = stage, guild, channel, next(stage.ids)
        self._board, self._thinking, self._choices = board, thinking, random.Random(self.user)
        self._played, self._news = set(), asyncio.Event()
        self.look_away()
        stage.people[self.user] = self
        stage.spawn(self._live())

    def look_away(self):
        """As in a long pause. An edit makes no sound, so only a new message brings them back."""
        self._watched, self._call = {}, None
        self.await_call()

    def await_call(self):
        self.called_at = self.saw_hand_at = None

    def notify(self, message, is_own):
        self.called_at = self.called_at or time.time()
        if is_own:
            is_dm = not message["flags"] & EPHEMERAL
            above = self.stage.messages[int(message["channel_id"])].values() if is_dm else ()
            for each in [*above, message]:
                self._watched[each["id"]] = each
                self.see_change(each)
        if message.pinged or labelled(message, "Check in"):
            self._call = message
            self._news.set()

    def see_change(self, message):
        if message["id"] in self._watched and self._moves(message):
            self.saw_hand_at = self.saw_hand_at or time.time()
            self.called_at = self.called_at or time.time()
            self._news.set()

    async def type(self, name, **options):
        return await self.stage.slash(self.user, self.guild, self.channel, name, **options)

    async def press(self, message, label):
        """Returns False if their client says that it failed."""
        guild = self.stage.guild_of.get(int(message["channel_id"]))
        sent = await self.stage.press(self.user, guild, message, label)
        await asyncio.wait([sent.answered], timeout=FIRST_RESPONSE_SECONDS)
        return sent.answered.done()

    async def press_on_board(self, label):
        """Again after a failure, for as long as the button is there."""
        await self.stage.eventually(self.board, PATIENCE)
        while labelled(self.board(), label) and not await self.press(self.board(), label):
            await self._think()

    def board(self):
        return self.stage.public(self.channel, self._board)

    async def _live(self):
        while True:
            await self._news.wait()
            await self._think()
            self._news.clear()
            if not await self._act():
                self._news.set()

    async def _think(self):
        await asyncio.sleep(self._choices.uniform(*self._thinking))

    async def _act(self):
        """Makes a move, or else answers a call. Returns False if that must be tried again."""
        call, self._call = self._call, None
        for message in filter(self._exists, reversed(self._watched.values())):
            if moves := self._moves(message):
                move = self._choices.choice(moves)
                if is_done := await self.press(message, move["label"]):
                    self._played.add(_turn(move))
                return is_done
        if call is None:
            return True
        if call["id"] not in self._watched:  # A ping in the channel.
            wanted = labelled(call, "Check in", "My hand") or "My hand"
        elif not (wanted := labelled(call, "Check in", "My hand")):
            return True
        message = call if self._exists(call) and labelled(call, wanted) else self.board()
        if labelled(message, wanted) and not await self.press(message, wanted):
            self._call = self._call or call
            return False
        return True

    def _exists(self, message):
        return message["id"] in self.stage.messages[int(message["channel_id"])]

    def _moves(self, message):
        """Its buttons for a turn that they have not played."""
        offered = (each for each in buttons(message) if each.get("custom_id", "")[:5] == "move:")
        return [each for each in offered if _turn(each) not in self._played]


def _turn(button):
    return tuple(button["custom_id"].split(":")[1:4])


async def open_tables(stage, places, thinking=THINKING, **terms):
    """Starts a table of four in each server's channel, a quarter of a second apart."""

    async def open_table(nth, place):
        host, *guests = [Person(stage, *place, "able ", thinking) for _ in range(SEATS)]
        await asyncio.sleep(nth / 4)
        await host.type("play", game="sealed-poker", timer=30, **terms)
        for guest in guests:
            await guest.press_on_board("Join")
        await host.press_on_board("Start")

    await asyncio.gather(*(open_table(*each) for each in enumerate(places)))


class Neighbours:
    """Another server, where people keep signing up for a night and watching its scoreboard."""

    def __init__(self, stage):
        self._stage, self._place = stage, stage.new_server()
        self._waits, self._waiting_since = [], None
        self.in_step = asyncio.Lock()  # Hold it to keep them from pressing.

    async def begin(self):
        host = Person(self._stage, *self._place)
        await host.type("night start", when="in 2h")
        await self._stage.eventually(host.board, PATIENCE)
        self._stage.spawn(self._sign_up())

    def report(self, report):
        waits = [*self._waits, time.time() - (self._waiting_since or time.time())]
        what = f"another server's scoreboard, slowest of {len(self._waits)} changes"
        report.at_most(what, max(waits), 3, "s")

    async def _sign_up(self):
        while True:
            async with self.in_step:
                await self._join(Person(self._stage, *self._place), len(self._waits) + 2)
            await asyncio.sleep(3)

    async def _join(self, person, players):
        self._waiting_since = time.time()
        await person.press_on_board("Join")
        await self._stage.eventually(lambda: f"{players} players" in text(person.board()), PATIENCE)
        self._waits.append(time.time() - self._waiting_since)
        self._waiting_since = None
