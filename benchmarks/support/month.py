"""One server's month of dailies, nights and tables, played through the real services."""

import sqlite3
from contextlib import closing
from typing import NamedTuple

from sqlalchemy import insert, select

from benchmarks.support.scratch import scratch_runner
from bot.services.admin import moderation
from bot.services.admin.moderation import Target
from bot.services.competitions import night_actions, night_hosting, night_orders
from bot.services.competitions.night_hosting import Plan
from bot.services.core.when import DAY
from bot.services.nights import nights
from bot.services.people.members import Caller, member_of
from bot.services.play import lobbies, moves, seating
from bot.services.play.moves import TurnId
from bot.services.play.terms import read_terms
from bot.services.rounds import announcing, crowd_rounds, open_rounds
from bot.services.seasons import calendar
from bot.storage.schema import members
from bot.storage.schema.rounds import entries
from engine.moves import written
from tests.club import Club
from tests.dailies import fix_puzzle

DAYS = 30
_PUZZLES = "castles", "showdown", "number"
_TO_MOVE = (
    "SELECT table_id, number, step, user FROM hands JOIN hand_seats ON hand_id = hands.id "
    "JOIN members ON members.id = member_id JOIN people ON people.id = person_id "
    "WHERE status = 'open'"
)


class Server(NamedTuple):
    """Its first members come to everything, and its last is the moderator, who plays nothing."""

    guild: int
    channel: int
    users: tuple[int, ...]
    regulars: int
    """How many enter each daily. All the players enter the month's last two."""
    nights: int
    night_size: int
    tables: int
    hands: int
    """At each table, and in each of a night's rounds."""
    rounds: int


async def play_month(server, last_day_ends_at, before_midnight, after_midnight):
    """Saves the database at those two paths: with its last day still open, and with all closed."""
    async with scratch_runner() as runner:
        runner.clock.now = last_day_ends_at - (DAYS - 0.5) * DAY
        month = _Month(runner, server)
        await month.do(month.enrol)
        for day in range(DAYS):
            await month.play_day(day)
            if day == DAYS - 1:
                _save(runner, before_midnight)
            await month.pass_time(DAY * 1.5 - runner.clock.now % DAY)
        _save(runner, after_midnight)


def _save(runner, path):
    with closing(sqlite3.connect(runner.database.path)) as database:
        database.execute("VACUUM INTO ?", [str(path)])


class _Month(Club):
    def __init__(self, runner, server):
        super().__init__(runner)
        self._server, self._channel = server, server.channel
        *self._players, self._moderator = server.users

    def _as(self, user):
        request, name = f"{user} {self.runner.clock()}", f"user{user}"
        is_moderator = user == self._moderator
        return Caller(str(user), name, self._server.guild, request, None, is_moderator)

    def enrol(self, tx):
        for user in self._server.users:
            member_of(tx, self._as(user))
        guild, terms = self._server.guild, calendar.Terms(self._channel)
        today = calendar.today(tx, guild)
        calendar.save(tx, calendar.draft(tx, guild, terms, today, today + DAYS - 1))

    async def play_day(self, day):
        server = self._server
        entrants = server.regulars if day < DAYS - 2 else len(self._players)
        await self.do(self._enter_daily, _PUZZLES[day % len(_PUZZLES)], entrants)
        if day < server.tables:
            await self._play_table()
        if day % 7 == 0 and day // 7 < server.nights:
            await self._play_night()
        if day == 0:
            await self._play_round()
            first = Target(str(self._players[0]), f"user{self._players[0]}")
            await self.do(moderation.grant, self._as(self._moderator), first, "100", "A prize")

    def _enter_daily(self, tx, name, entrants):
        """Each sends their rough start. The rows go in together, since a month has so many."""
        fix_puzzle(tx, self._server.guild, name)
        today = open_rounds.lock_today(tx, self._server.guild)
        start = open_rounds.puzzle_of(tx, today).rough_start
        who = tx.run(select(members.c.id).order_by(members.c.id).limit(entrants)).scalars()
        same = {"channel_id": self._channel, "streak": today.streak, "best_streak": today.streak}
        rows = [{"member_id": each, "move": written(start(each))} for each in who]
        tx.run(insert(entries).values(round_id=today.id, sent_at=tx.now, **same), rows)
        announcing.announce(tx, today)

    async def _play_table(self):
        host, *guests = map(self._as, self._players[:4])
        terms = read_terms("sealed-poker", hands=self._server.hands)
        table = await self.do(lobbies.open_table, host, self._channel, terms)
        for guest in guests:
            await self.do(seating.join, guest, table, (await self.view(table)).terms_version)
        await self.do(lobbies.start, host, table)
        for _ in range(self._server.hands):
            await self._bet()

    async def _play_night(self):
        server, host = self._server, self._as(self._moderator)
        games = ",".join(["sealed-poker"] * server.rounds)
        plan = Plan(games=games, hands=server.hands, ranked=True)
        night = await self.do(night_hosting.host, host, self._channel, plan)
        await self.do(night_actions.drop_out, host, night)
        for user in self._players[: server.night_size]:
            await self.do(night_actions.join, self._as(user), night)
        await self.do(night_orders.give_order, host, night, "start")
        while not (await self.read(nights.load, night)).is_over:
            await self._bet()

    async def _bet(self):
        def all_bet(tx):
            for *turn, user in tx.connection.exec_driver_sql(_TO_MOVE).all():
                amount = 10 + (int(user) * 7 + turn[0] * 13 + turn[1]) % 30
                moves.move(tx, self._as(int(user)), TurnId(*turn), str(amount))

        await self.do(all_bet)
        await self.pass_time(10)

    async def _play_round(self):
        host = self._as(self._players[0])
        found = await self.do(crowd_rounds.host, host, self._channel, "two-thirds", 1, "")
        for nth, user in enumerate(self._players[:4]):
            await self.do(crowd_rounds.enter, self._as(user), found.id, str(10 * nth))
        await self.pass_time(60)
