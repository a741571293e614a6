"""People who go from game to game in one sitting, and one who plays a stage of the circuit."""

from collections import defaultdict

from engine.games import GAMES, SealedPoker
from tests.wire.faults.players import Group, Party, Wish
from tests.wire.faults.reading import offered, title
from tests.wire.stand_in import text

_GAMES = {rules.title: key for key, rules in GAMES.items()}


class Sitting(Party):
    """After each table the host presses **Next game**, and then sets it to two hands."""

    name = "sitting"

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, SealedPoker.key, [(True, False), (False, False)])
        self.has_finished, self._offers = False, None
        self._lengths = defaultdict(lambda: Wish(2))  # By table.

    @property
    def _rests(self):
        return self.crowd.has_played_enough and self.has_finished

    def see(self, message):
        super().see(message)
        if title(message) == "Next game":
            self._offers = message
        elif message["id"] in self.shown:
            self.game = _GAMES[title(message).partition(" · ")[0]]
            self.has_finished |= "Score after 2 games" in text(message)

    async def _open(self, host):
        offers, self._offers = self._offers, None
        if offers:
            await self._click(host, offers, offered(offers, "move-on")[0]["label"])
        elif self.board:
            await self._click(host, self.board, "Next game")
        else:
            await super()._open(host)

    async def _in_lobby(self, host, board):
        if (wish := self._lengths[self.table]).confirmed:
            await super()._in_lobby(host, board)
        else:
            await self._change_terms(host, board, wish, "hands")


class Learner(Group):
    """Plays the first stage again and again, in private messages."""

    name = "stage of the circuit"

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, SealedPoker.key, [(False, False)])
        self.has_finished = self._is_seated = False

    def see(self, message):
        (person,) = self.people
        if title(message).startswith("Rival "):
            self.has_finished |= "Debrief" in text(message)
            if not person.screen or message.reached_at >= person.screen.reached_at:
                person.screen = message

    async def consult(self, database):
        here = f"channel_id = {self.channel} AND phase != 'closed'"
        self._is_seated = bool(await database.rows(f"SELECT id FROM tables WHERE {here}"))

    async def _in_channel(self):
        (person,), rests = self.people, self.crowd.has_played_enough and self.has_finished
        if not self.is_quiet:
            return
        if self._is_seated:
            if self._is_time("show"):
                await self._type(person, "table show")
        elif self.crowd.opening and not rests and self._is_time("learn"):
            await self._type(person, "learn", lesson="first-hand")
