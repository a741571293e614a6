"""People who hold nights, play seasons to their finals, and enter open rounds."""

import asyncio
import re
import time
from collections import defaultdict
from contextlib import suppress

from engine.games import Blinds, Castles, Duel, SmallestNumber, TwoThirds
from tests.wire import night_menu
from tests.wire.faults.players import LINE_UPS, Group, Wish
from tests.wire.faults.reading import (
    night_of,
    numbered,
    offered,
    round_offered,
    round_revealed,
    title,
)
from tests.wire.limits import FIRST_RESPONSE_SECONDS
from tests.wire.parts.servers import bits
from tests.wire.stand_in import text
from tests.wire.typed import Role, User

CHAMPION, ORGANISER = 7, 8  # Roles.


class Night(Group):
    """Two short rounds, night after night. A repeated command's extra night is cancelled."""

    name, ranked, where = "night", False, "here"
    last_round = "Round 2 of"

    def __init__(self, crowd, guild, game=SmallestNumber.key, line_up=LINE_UPS[4] + LINE_UPS[3]):
        super().__init__(crowd, guild, game, line_up)
        self.live, self.over = {}, set()  # The newest scoreboard of each night, and the others.
        self.check_ins = defaultdict(Wish)  # By night, round and user.
        self.finals, self.at_last_round = set(), set()
        self.moved = set()  # The nights whose scoreboards have been brought down.

    @property
    def has_finished(self):
        return bool(self.over & self.at_last_round)

    @property
    def _may_host(self):
        return self.crowd.opening

    @property
    def _programme(self):
        return {"games": f"{self.game}, {self.game}"}

    @property
    def board(self):
        return next(iter(self.live.values()), None)

    def see(self, message):
        night = night_of(message)
        if night and self.discord.is_public(message) and night not in self.over:
            self.live[night] = message
            if self.last_round in text(message):
                self.at_last_round.add(night)
            if title(message).startswith("Final"):
                self.finals.add(night)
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
            if self._may_host and self._is_time("start"):
                terms = {"hands": 2, "ranked": self.ranked, "where": self.where}
                await self._type(host, "night start", **terms, **self._programme)
            return
        night, *extra = [each for each in self.live if each not in self.finals] or self.live
        board = self.live[night]
        for each in extra:
            if each not in self.finals and self._is_time(("cancel", each)):
                await self._cancel(host, each)
        if not self.discord.exists(board):
            if self.is_quiet and self._is_time("show"):
                await self._type(host, "night show", night=night)
        elif "Under way" in text(board):
            for person in filter(self._must_ask_for_hand, self.people):
                await self._press(person, board, "night-seat")
        else:
            await self._check_in(host, night, board)

    async def _cancel(self, host, night):
        """Through its menu, which may never come."""

        async def choose(board):
            with suppress(TimeoutError):
                async with asyncio.timeout(FIRST_RESPONSE_SECONDS):
                    where = host.user, self.guild, board
                    await night_menu.choose(self.discord, *where, "Cancel the night")

        if not self.discord.exists(board := self.live[night]):
            await self._type(host, "night show", night=night)
        elif offered(board, "night-host"):
            self.crowd.tasks.create_task(choose(board))

    async def _check_in(self, host, night, board):
        round = numbered(r"Round (\d+) of", text(board)) or 0
        waiting = [e for e in self.people if not self.check_ins[night, round, e.user].confirmed]
        # Signing up has checked them in for the first round.
        for person in waiting if round != 1 else ():
            await self._join(person, board, (night, round, person.user))
        if round == 0 and night not in self.moved:
            self.moved.add(night)
            await self._type(host, "night show", night=night)
        elif round == 0 and not waiting:
            await self._press(host, board, "night-order")

    async def _join(self, person, board, key):
        if not (wish := self.check_ins[key]).confirmed and self._is_time(key):
            (button,) = offered(board, "night-join")
            self.crowd.awaited[(await self._click(person, board, button["label"])).token] = wish


class Knockout(Night):
    """Four people, in threads: two semi-finals and a final."""

    name, where, last_round = "knockout", "dm", "The final"

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, Duel.key, LINE_UPS[0] + LINE_UPS[1])
        self.discord.add_channel(guild, self.channel)

    @property
    def _programme(self):
        return {"games": self.game, "format": "knockout"}

    def shortcuts(self):
        return [
            *super().shortcuts(),
            f"UPDATE nights SET due_at = {time.time()} WHERE channel_id = {self.channel} "
            "AND phase = 'check-in' AND NOT paused AND bracket_rounds > 0",
        ]


class Season(Night):
    """Season after season: a ranked night in threads, a final, and a dispute over its champion.

    The leader never comes to the final, so a reserve plays.
    """

    name, ranked, where = "season", True, "dm"

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, Blinds.key, LINE_UPS[0] + LINE_UPS[1])
        discord, self.referee = self.discord, crowd.newcomer(False, True)
        discord.add_channel(guild, self.channel)
        discord.add_role(guild, CHAMPION)
        discord.add_role(guild, ORGANISER, position=5, permissions=bits("manage_roles"))
        discord.member(guild, self.referee.user).roles.add(ORGANISER)
        for each in (self.people[0], self.referee):
            discord.member(guild, each.user).is_moderator = True
        self.titles, self.is_corrected = set(), False
        self.is_between_nights = False
        self.leaders = {}  # By final, once that has been made short.
        self.undisputed = []  # Each season's number, and the winner of its final.

    @property
    def has_finished(self):
        return self.is_corrected

    @property
    def _may_host(self):
        return self.crowd.opening and self.is_between_nights and not self.undisputed

    def see(self, message):
        super().see(message)
        if self.discord.is_public(message):
            self.titles.add(title(message))
            if title(message).endswith("is over") and title(message).startswith("Season"):
                self.is_corrected |= "corrected" in text(message)

    def shortcuts(self):
        now, here = time.time(), f"channel_id = {self.channel}"
        ready = "SELECT count(*) FROM night_players WHERE night_id = nights.id AND ready"
        found = [
            *super().shortcuts(),
            f"UPDATE nights SET seconds_left = NULL, hands = 2 WHERE {here} AND seconds_left > 0",
            f"UPDATE nights SET starts_at = {now}, due_at = {now} WHERE {here} AND finalists > 0 "
            f"AND phase = 'sign-up' AND starts_at > {now} AND seconds_left IS NULL "
            "AND id IN (SELECT night_id FROM night_players)",
            f"UPDATE nights SET due_at = {now} WHERE {here} AND phase = 'check-in' AND NOT paused "
            f"AND finalists > 0 AND (bracket_rounds > 0 OR ({ready}) = {len(self.people) - 1})",
        ]
        if self.crowd.opening:
            found.append(
                f"UPDATE seasons SET ends_at = {now}, last_day = first_day - 1 WHERE {here} AND "
                f"closed_at IS NULL AND ends_at > {now} AND id IN (SELECT season_id FROM standings)"
            )
        return found

    async def consult(self, database):
        here = f"channel_id = {self.channel}"
        players = (
            "FROM nights JOIN night_players ON nights.id = night_id JOIN members ON members.id = "
            f"member_id JOIN people ON people.id = person_id WHERE {here} AND finalists > 0"
        )
        is_busy = await database.rows(
            f"SELECT id FROM nights WHERE {here} AND (due_at IS NOT NULL OR is_uncounted) UNION "
            f"SELECT id FROM seasons JOIN standings ON id = season_id WHERE {here} "
            "AND closed_at IS NULL"
        )
        for night, user in await database.rows(
            f'SELECT night_id, "user" {players} AND position = 1 AND seconds_left IS NULL'
        ):
            self.leaders.setdefault(night, int(user))
        self.undisputed = await database.rows(
            f'SELECT (SELECT number FROM seasons WHERE id = season_id), "user" {players} '
            "AND place = 1 AND season_id NOT IN (SELECT season_id FROM strikes)"
        )
        self.is_between_nights = not is_busy

    async def _in_channel(self):
        if "Season 1" not in self.titles:
            if self._is_time("set up"):
                terms = {"length": "weekly", "final": "sat 8pm", "finalists": 2, "starts": "now"}
                await self._type(self.referee, "season start", role=Role(CHAMPION), **terms)
            return
        for number, user in self.undisputed:
            if self.crowd.opening and self._is_time(("dispute", number)):
                ruling = {"member": User(user), "season": str(number), "reason": "A script"}
                await self._type(self.referee, "admin disqualify", **ruling)
        await super()._in_channel()

    async def _check_in(self, host, night, board):
        if night not in self.finals:
            await super()._check_in(host, night, board)
        elif night not in self.leaders:
            return
        elif "The draw" in text(board):
            for person in self.people:
                if person.user != self.leaders[night]:
                    await self._join(person, board, (night, 1, person.user))


class Round(Group):
    """`/round`, and then **Again** and again. Each is revealed once every pick is confirmed."""

    name, options = "round", ""

    def __init__(self, crowd, guild, game=TwoThirds.key):
        super().__init__(crowd, guild, game, LINE_UPS[3] * 3)
        self.cards, self.reveals = {}, {}  # The newest message of each round.
        self.picks = {}  # By round and user.
        self.slips = []

    @property
    def has_finished(self):
        return any("How the crowd moved" in text(each) for each in self.reveals.values())

    def see(self, message):
        if self.discord.is_public(message):
            for found, read in ((self.cards, round_offered), (self.reveals, round_revealed)):
                if number := read(message):
                    found[number] = message

    async def _in_channel(self):
        host = self.people[0]
        if unrevealed := self.cards.keys() - self.reveals.keys():
            await self._play(host, min(unrevealed))
        elif not self.crowd.opening:
            return
        elif self.reveals:
            await self._press(host, self.reveals[max(self.reveals)], "round-again")
        elif self._is_time("open"):
            options = {"options": self.options} if self.options else {}
            await self._type(host, "round", game=self.game, minutes=60, **options)

    async def _play(self, host, number):
        card, is_complete = self.cards[number], True
        for person in self.people:
            key = number, person.user
            wish = self.picks.setdefault(key, Wish(self._draw()))
            is_complete &= wish.confirmed
            if not wish.confirmed and self._is_time(key):
                (button,) = offered(card, "round-form")
                await self._fill_in(person, card, button, wish, number=str(wish.value))
        if is_complete:
            await self._press(host, card, "round-reveal")

    def _draw(self):
        return self.crowd.choices.randint(0, 100)


class CastlesRound(Round):
    """With more troops than a table would take."""

    name, troops, worth = "round of castles", 100, (2, 3, 4)
    options = f"troops={troops} worth={','.join(map(str, worth))}"

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, "castles")

    @property
    def has_finished(self):
        return len(self.reveals) > 1

    def see(self, message):
        super().see(message)
        if (number := round_offered(message)) and self.discord.is_public(message):
            sent = [wish.value for (its, _), wish in self.picks.items() if its == number]
            self.slips += [
                f"round {number} showed {plan}" for plan in sent if plan in text(message)
            ]

    def _draw(self):
        """These cuts never give the plan that a card has as its example."""
        low, high = sorted(self.crowd.choices.sample(range(1, self.troops, 7), 2))
        return f"{low} {high - low} {self.troops - high}"


class DailyNumber(Group):
    """Its day ends once every pick is confirmed. No two days have a number in common."""

    puzzle, entrants = "number", 4

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild, None, LINE_UPS[3] * self.entrants)
        self.name = f"daily {self.puzzle}"
        self.days = []  # Each day's picks, by user.
        self.is_picking = self.is_fixed = False
        self.posted_at = {}  # By public message: when it was first seen.
        self.posts = []
        self.gone = set()  # Users.
        self._its_rounds = f"guild_id = {guild} AND day IS NOT NULL"

    @property
    def has_finished(self):
        return any(map(round_revealed, self.posts))

    @property
    def _all_have_picked(self):
        return all(wish.confirmed for day in self.days[-1:] for wish in day.values())

    def see(self, message):
        is_reveal = self.discord.is_public(message) and round_revealed(message)
        if is_reveal and message["id"] not in self.posted_at:
            self.posted_at[message["id"]] = time.time()
            self.posts.append(message)

    def shortcuts(self):
        now = time.time()
        close = (
            f"UPDATE open_rounds SET closes_at = {now}, due_at = {now} "
            f"WHERE {self._its_rounds} AND status = 'open' AND closes_at > {now}"
        )
        fix = (
            f"INSERT INTO settings (guild_id, puzzle) SELECT id, '{self.puzzle}' FROM guilds "
            f"WHERE id = {self.guild} ON CONFLICT (guild_id) DO UPDATE SET puzzle = '{self.puzzle}'"
        )
        if not self.is_fixed:
            return [fix]
        return [close] if self._all_have_picked else []

    async def consult(self, database):
        unclosed = f"SELECT id FROM open_rounds WHERE {self._its_rounds} AND status != 'closed'"
        fixed = f"SELECT 1 FROM settings WHERE guild_id = {self.guild} AND puzzle IS NOT NULL"
        self.is_fixed = self.is_fixed or bool(await database.rows(fixed))
        if self.is_fixed and self._all_have_picked and not await database.rows(unclosed):
            is_revealed = len(self.posts) >= len(self.days)
            self.is_picking = self.crowd.opening and is_revealed and self._is_time("day")
            if self.is_picking:
                self.days.append({each.user: Wish(self._draw()) for each in self.people})

    def _draw(self):
        return 10 * len(self.days) + self.crowd.choices.randint(1, 4)

    def value_of(self, stored):
        return int(stored)

    async def _enter(self, person, value):
        return await self._type(person, "daily", entry=str(value))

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

    puzzle, entrants = "showdown", 3

    def _draw(self):
        return (4 * len(self.days) + self.crowd.choices.randint(0, 3)) % 256

    def value_of(self, stored):
        return int("".join("0" if bet == "10" else "1" for bet in stored.split()), 2)

    async def _enter(self, person, value):
        bets = " ".join("all-in" if bit == "1" else "ante" for bit in f"{value:08b}")
        return await self._type(person, "daily", entry=bets)


class DailyCastles(DailyNumber):
    """An entry is a number whose digits, in base 4, are the troops at the first three castles."""

    puzzle, entrants = "castles", 3

    def __init__(self, crowd, guild):
        super().__init__(crowd, guild)
        self._terms = None  # Today's, once someone has looked.

    async def consult(self, database):
        today = f"SELECT terms FROM open_rounds WHERE {self._its_rounds} AND status = 'open'"
        self._terms = next((terms for (terms,) in await database.rows(today)), None)
        await super().consult(database)

    def _draw(self):
        return (4 * len(self.days) + self.crowd.choices.randint(0, 3)) % 64

    def value_of(self, stored):
        return int("".join(stored.split()[:3]), 4)

    async def _in_channel(self):
        if self._terms:
            await super()._in_channel()
        elif not self._all_have_picked and self._is_time(("look", len(self.days))):
            await self._type(self.people[0], "daily")

    async def _enter(self, person, value):
        terms = {"troops": Castles.troops} | dict(re.findall(r"(\w+)=(\S+)", self._terms))
        plan = [value // 16, value // 4 % 4, value % 4] + [0] * (terms["worth"].count(",") - 2)
        plan[-1] = int(terms["troops"]) - sum(plan)
        return await self._type(person, "daily", entry=" ".join(map(str, plan)))
