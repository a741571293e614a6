"""People who hold nights, queue for a season's matches, and enter the daily rounds.

An event's `shortcuts` are SQL that ends a wait which nobody needs any more.
"""

import time
from collections import defaultdict

from engine.games import Blinds, SmallestNumber
from engine.games.sealed_poker import SealedPoker
from tests.wire.faults.players import LINE_UPS, Group, Wish
from tests.wire.faults.reading import night_of, numbered, offered, round_revealed, title
from tests.wire.stand_in import text


class Night(Group):
    """Two short rounds, night after night. A repeated command's extra night is cancelled."""

    name, ranked, where = "night", False, "here"

    def __init__(self, crowd, guild, game=SmallestNumber.key, line_up=LINE_UPS[4] + LINE_UPS[3]):
        super().__init__(crowd, guild, game, line_up)
        self.live, self.over = {}, set()  # The newest scoreboard of each night, and the others.
        self.check_ins = defaultdict(Wish)  # By night, round and user.
        self.moved = set()  # The nights whose scoreboards have been brought down.

    @property
    def has_finished(self):
        return any(night in self.over for night, round, _ in self.check_ins if round)

    @property
    def board(self):
        return next(iter(self.live.values()), None)

    def see(self, message):
        night = night_of(message)
        if night and self.discord.is_public(message) and night not in self.over:
            self.live[night] = message
            if not offered(message, "night-leave"):
                self.over.add(night)
                del self.live[night]

    def shortcuts(self):
        ready = "SELECT count(*) FROM night_players WHERE night_id = nights.id AND ready"
        return [
            f"UPDATE nights SET due_at = {time.time()} WHERE channel_id = {self.channel} "
            f"AND phase = 'check-in' AND NOT paused AND ({ready}) = {len(self.people)}"
        ]

    async def _in_channel(self):
        host = self.people[0]
        if not self.live:
            if self.crowd.opening and self._is_time("start"):
                terms = {"games": f"{self.game}, {self.game}", "hands": 2, "ranked": self.ranked}
                await self._type(host, "night start", where=self.where, **terms)
            return
        (night, board), *extra = self.live.items()
        for each, _ in extra:
            if self._is_time(("cancel", each)):
                await self._type(host, "night cancel", night=each)
        if not self.discord.exists(board):
            if self.is_quiet and self._is_time("show"):
                await self._type(host, "night show", night=night)
        elif "Under way" in text(board):
            for person in filter(self._must_ask_for_hand, self.people):
                await self._press(person, board, "night-seat")
        else:
            await self._check_in(host, night, board)

    async def _check_in(self, host, night, board):
        round = numbered(r"Round (\d+) of", text(board)) or 0
        wishes = [(each, self.check_ins[night, round, each.user]) for each in self.people]
        waiting = [(person, wish) for person, wish in wishes if not wish.confirmed]
        # Signing up has checked them in for the first round.
        for person, wish in waiting if round != 1 else ():
            if self._is_time((night, round, person.user)):
                (button,) = offered(board, "night-join")
                self.crowd.awaited[(await self._click(person, board, button["label"])).token] = wish
        if round == 0 and night not in self.moved:
            self.moved.add(night)
            await self._type(host, "night show", night=night)
        elif round == 0 and not waiting:
            await self._press(host, board, "night-order")


class RankedNight(Night):
    """Its tables are in threads, and its rounds count toward the season."""

    name, ranked, where = "ranked night", True, "dm"

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, Blinds.key, LINE_UPS[0] + LINE_UPS[1])
        self.discord.add_channel(guild, self.channel)
        self.discord.member(guild, self.people[0].user).is_moderator = True


class Season(Group):
    """Two rivals who queue for match after match. A season ends as soon as it has had one."""

    name = "season"

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, SealedPoker.key, LINE_UPS[1])
        self.discord.member(guild, self.people[0].user).is_moderator = True
        self.titles = set()
        self.tickets = defaultdict(Wish)  # By matches so far, and user.

    @property
    def matches(self):
        return sum(each.startswith("Ranked match") for each in self.titles)

    @property
    def has_finished(self):
        return self.matches > 0 and "Season 1 is over" in self.titles

    def see(self, message):
        if self.discord.is_public(message):
            self.titles.add(title(message))

    def shortcuts(self):
        now, hands = time.time(), self.crowd.hands
        shorten = (
            f"UPDATE tables SET hands = {hands} WHERE channel_id = {self.channel} "
            f"AND hands > {hands} AND hand_number < {hands}"
        )
        if not self.crowd.opening:
            return [shorten, f"UPDATE queue SET due_at = {now}, expires_at = {now}"]
        return [
            shorten,
            f"UPDATE queue SET due_at = {now} WHERE (SELECT count(*) FROM queue) > 1",
            f"UPDATE seasons SET ends_at = {now} WHERE closed_at IS NULL AND ends_at > {now} "
            "AND NOT is_automatic AND id IN (SELECT season_id FROM matches)",
        ]

    async def _in_channel(self):
        if "Season 1" not in self.titles:
            if self._is_time("start"):
                await self._type(self.people[0], "season start", length="weekly", minimum=1)
            return
        for person in self.people:
            ticket = self.tickets[self.matches, person.user]
            is_due = self.crowd.opening and not ticket.confirmed
            if is_due and self._is_time(("queue", self.matches, person.user)):
                sent = await self._type(person, "season queue", game=self.game)
                self.crowd.awaited[sent.token] = ticket
            if self._must_ask_for_hand(person) and self._is_time(("show", person.user)):
                await self._type(person, "table show")


class DailyNumber(Group):
    """Its day ends once every pick is confirmed. No two days have a number in common."""

    name, entrants = "daily number", 4

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, None, LINE_UPS[3] * self.entrants)
        self.days = []  # Each day's picks, by user.
        self.is_picking = False
        self.posted_at = {}  # By public message: when it was first seen.
        self.posts = []
        self.gone = set()  # Users.

    @property
    def has_finished(self):
        return any(map(round_revealed, self.posts))

    @property
    def _all_have_picked(self):
        return all(wish.confirmed for day in self.days[-1:] for wish in day.values())

    def see(self, message):
        if self.discord.is_public(message) and message["id"] not in self.posted_at:
            self.posted_at[message["id"]] = time.time()
            self.posts.append(message)

    def shortcuts(self):
        now = time.time()
        return [
            f"UPDATE open_rounds SET closes_at = {now}, due_at = {now} "
            f"WHERE guild_id = {self.guild} AND status = 'open' AND closes_at > {now}"
        ] * self._all_have_picked

    async def look_for_new_day(self, database):
        unclosed = (
            f"SELECT id FROM open_rounds WHERE guild_id = {self.guild} AND status != 'closed'"
        )
        if self._all_have_picked and not await database.rows(unclosed):
            is_revealed = len(self.posts) >= len(self.days)
            self.is_picking = self.crowd.opening and is_revealed and self._is_time("day")
            if self.is_picking:
                self.days.append({each.user: Wish(self._draw()) for each in self.people})

    def _draw(self):
        return 10 * len(self.days) + self.crowd.choices.randint(1, 4)

    def value_of(self, stored):
        return int(stored)

    async def _enter(self, person, value):
        return await self._type(person, "number", number=str(value))

    def replace_someone(self):
        """One who has picked leaves the server. Returns False if nobody has."""
        picks = self.days[-1] if self.is_picking else {}
        for nth, person in enumerate(self.people):
            if person.user in picks and picks[person.user].confirmed:
                self.discord.member(self.guild, person.user).is_present = False
                self.gone.add(person.user)
                self.people[nth] = self.crowd.newcomer(False, True)
                return True
        return False

    async def _in_channel(self):
        for person in self.people:
            wish = self.days[-1].get(person.user) if self.days else None
            if wish and not wish.confirmed and self._is_time((person.user, wish.value)):
                self.crowd.awaited[(await self._enter(person, wish.value)).token] = wish


class Showdown(DailyNumber):
    """An entry is a number whose bits say which cards go all-in. No two days share one."""

    name, entrants = "showdown", 3

    def _draw(self):
        return (4 * len(self.days) + self.crowd.choices.randint(0, 3)) % 256

    def see(self, message):
        if "Final standings" not in text(message):  # Its league's, at the end of a month.
            super().see(message)

    def value_of(self, stored):
        return int("".join("0" if bet == "10" else "1" for bet in stored.split()), 2)

    async def _enter(self, person, value):
        bets = " ".join("all-in" if bit == "1" else "ante" for bit in f"{value:08b}")
        return await self._type(person, "showdown", bets=bets)
