"""Drives the real services on a real database, with a clock that tests move by hand."""

from itertools import count

from bot.services.admin import books_check
from bot.services.people import ledger, members, wallets
from bot.services.people.members import Caller
from bot.services.play import clock, deadlines, lobbies, moves, seating
from bot.services.play.moves import TurnId
from bot.services.play.terms import read_terms
from bot.services.posts import messages
from bot.services.schedule import chores
from bot.services.views import snapshots

GUILD, CHANNEL = 1, 10
NOON = 1_800_014_400.0  # Friday 15 January 2027, 12:00 UTC.

_requests = count(1)
_UNPACED_AND_UNSTARTED = (
    "SELECT id, revision FROM tables WHERE timed_from IS NOT NULL AND stated_due_at IS NOT NULL"
)


class Clock:
    def __init__(self):
        self.now = NOON

    def __call__(self):
        return self.now


def person(name, guild=GUILD, **more):
    return Caller(name, name, guild, str(next(_requests)), guild_name=f"Server {guild}", **more)


class Club:
    def __init__(self, runner):
        self.runner = runner
        self.do, self.read = runner.transact, runner.read
        self.expected_faults = []

    async def lobby(self, host, *guests, game="sealed-poker", guild=GUILD, **terms):
        terms = read_terms(game, **terms)
        table = await self.do(lobbies.open_table, person(host, guild), CHANNEL, terms)
        for guest in guests:
            await self.join(guest, table, guild)
        return table

    async def table(self, host, *guests, guild=GUILD, **terms):
        table = await self.lobby(host, *guests, guild=guild, **terms)
        await self.do(lobbies.start, person(host, guild), table)
        return table

    async def join(self, name, table, guild=GUILD):
        version = (await self.view(table)).terms_version
        await self.do(seating.join, person(name, guild), table, version)

    async def leave(self, name):
        await self.do(seating.leave, person(name))

    async def move(self, table, **made):
        for name, move in made.items():
            hand = (await self.view(table)).hand
            turn = TurnId(table, hand.number, hand.step)
            await self.do(moves.move, person(name, None), turn, str(move))

    async def wait(self, seconds):
        """Starts the timers, as delivery would. Then moves the clock, and sweeps once."""
        for table, revision in await self.sql(_UNPACED_AND_UNSTARTED):
            await self.do(clock.start, table, revision)
        self.runner.clock.now += seconds
        for table in await self.due_tables():
            await self.do(deadlines.enforce, table)

    async def due_tables(self, *shards):
        due = await self.read(chores.due, *shards)
        return sorted({subject for chore, subject in due if chore.of_table})

    async def do_chores(self):
        """Those that are no table's."""
        for chore, subject in await self.read(chores.due):
            if not chore.of_table:
                await self.do(chore.do, subject)

    async def pass_time(self, seconds):
        """Moves the clock, and does chores until none is due."""
        await self.wait(seconds)
        for _ in range(100):
            if all(chore.of_table for chore, _ in await self.read(chores.due)):
                return
            await self.do_chores()
        raise AssertionError(f"Still due: {await self.read(chores.due)}")

    async def view(self, table):
        return (await self.read(snapshots.snapshot, table)).table

    async def seat(self, table, name):
        return (await self.read(snapshots.snapshot, table)).seat_for(name)

    async def statuses(self, table):
        return {sitter.name: sitter.status for sitter in (await self.view(table)).sitters}

    async def host(self, table):
        view = await self.view(table)
        return next(each.name for each in view.sitters if each.member_id == view.host_id)

    async def member(self, name, guild=GUILD):
        return await self.do(members.member_of, person(name, guild))

    async def balance(self, name, guild=GUILD):
        return (await self.do(wallets.look, person(name, guild))).balance

    async def set_balance(self, name, chips):
        member, change = await self.member(name), chips - await self.balance(name)
        ends = [ledger.MINT, ledger.wallet(member.id)][:: 1 if change > 0 else -1]
        transfer = ledger.Transfer(*ends, abs(change))
        await self.do(ledger.post, member.book, {f"test:{next(_requests)}": transfer})

    async def sql(self, statement):
        def run(tx):
            result = tx.connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

        return await self.do(run)

    async def faults(self):
        return await self.read(books_check.faults)


def lagging(tx, source, *shards):
    """The ids of the tables, or the bulletins, that are out of date on Discord."""
    return [each.id for each in messages.lagging(tx, *shards) if each.source == source]
