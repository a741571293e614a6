"""The faults that come from outside a request: to a process, a channel or the database."""

import asyncio
import resource
import shlex
import subprocess
from contextlib import suppress

from tests.wire.faults.players import LINE_UPS, PLAYER_FAULTS, Party
from tests.wire.faults.reading import offered
from tests.wire.faults.unreliable import REFUSALS, REQUEST_FAULTS
from tests.wire.limits import DELAY, OLD_MESSAGE_SECONDS

KILLS_TO_A_STOP = 20
LONG_LOCK_SECONDS = 11  # Longer than the bot waits for SQLite.


class Mishaps:
    def __init__(self, crowd, fleet, database, choices, restart_command):
        self.crowd, self.fleet, self.database, self.choices = crowd, fleet, database, choices
        self.discord, self.faults = crowd.discord, crowd.discord.faults
        self.restart_command = restart_command
        self.kinds = {
            "gateway drop": self.drop_gateway,
            "deleted message": self.delete_message,
            "deleted scoreboard": self.delete_scoreboard,
            "old message": self.age_messages,
            "slow network": self.slow_down,
            "member who left": self.leave_server,
            "refusal to open DMs": self.refuse_new_dms,
            "deleted channel": self.delete_channel,
            "withdrawn permission": self.withdraw_permission,
            "refused post": self.refuse_posts,
            "dead token": self.expire_tokens,
            "locked database": self.lock_database,
            **({"full database": self.fill_database} if database.is_sqlite else {}),
            **({"PostgreSQL restart": self.restart_postgresql} if restart_command else {}),
        }

    def missing(self):
        others = [*REQUEST_FAULTS, *PLAYER_FAULTS, *REFUSALS.values(), "repeated interaction"]
        return [each for each in dict.fromkeys([*self.kinds, *others]) if not self.faults[each]]

    async def meddle(self, is_over):
        """Each kind in quick succession until all have struck, and then at leisure."""
        while not is_over():
            untried = [each for each in self.kinds if not self.faults[each]]
            await self.kinds[self.choices.choice(untried or list(self.kinds))]()
            await asyncio.sleep(self.choices.uniform(0, 0.6 if untried else 3))
            await self.fleet.revive()

    async def kill(self, kills, hands, played):
        """Spreads them over the hands. Now and then a SIGTERM comes in mid-play too."""
        for nth in range(kills):
            due = hands * (nth + 0.5) / kills
            await self.discord.until(lambda due=due: played() >= due, seconds=None)
            for gently in [False, *[True] * (nth % KILLS_TO_A_STOP == 0)]:
                await asyncio.sleep(self.choices.uniform(0.1, 2))
                async with self.fleet.steady:
                    shard = self.choices.randrange(self.fleet.size)
                    await self.fleet.stop(shard, gently=gently)
                    self.faults["SIGTERM" if gently else "kill -9"] += 1
                    await self.fleet.start(shard)

    async def drop_gateway(self):
        gateway, shard = self.discord.gateway, self.choices.randrange(self.fleet.size)
        resumed = gateway.resumed[shard]
        await gateway.drop(shard)
        with suppress(TimeoutError):  # It may have been killed instead.
            await self.discord.until(lambda: gateway.resumed[shard] > resumed, seconds=1)
            self.faults["gateway drop"] += 1

    async def delete_message(self):
        if party := self._playing():
            dms = [each.screen for each in party.people if each.takes_dms and each.screen]
            self.discord.delete(self.choices.choice([party.board, *dms]))

    async def delete_scoreboard(self):
        if self.discord.exists(board := self.choices.choice(self.crowd.nights).board):
            self.discord.delete(board)
            self.faults["deleted scoreboard"] += 1

    async def age_messages(self):
        """For a moment, new messages are born so old that they take few edits."""
        self.discord.backdating, sent = OLD_MESSAGE_SECONDS, self.discord.requests["post"]
        await asyncio.sleep(self.choices.uniform(0.2, 0.6))
        self.discord.backdating = 0
        self.faults["old message"] += self.discord.requests["post"] > sent

    async def slow_down(self):
        self.discord.delay = DELAY
        seconds = self.choices.uniform(1, 4)
        asyncio.get_running_loop().call_later(seconds, setattr, self.discord, "delay", None)
        self.faults["slow network"] += 1

    async def leave_server(self):
        self.faults["member who left"] += self.choices.choice(self.crowd.numbers).replace_someone()

    async def refuse_new_dms(self):
        """Once all who rely on DMs have had one, and until the bot has paused all opening."""
        crowd = self.crowd
        if crowd.is_quarantined:
            pause = "FROM notes WHERE name = 'first DMs paused'"
            if await self.database.rows(f"SELECT 1 {pause}"):
                self.discord.dm_refusal, crowd.is_quarantined = None, False
                await self.database.change([f"DELETE {pause}"])
        elif not self.faults["refusal to open DMs"] and all(
            each.screen and each.user in self.discord.dm_channels
            for each in crowd.people.values()
            if each.takes_dms
        ):
            crowd.is_quarantined = True
            self.discord.dm_refusal = self.choices.choice([20026, 40003])
            Party(crowd, crowd.parties[0].guild, crowd.parties[0].game, LINE_UPS[0])

    async def delete_channel(self):
        """Its people play on by DM, which is how the bot finds out. Others take their place."""
        if party := self._playing(by_dm=True):
            self.discord.delete_channel(party.channel)
            Party(self.crowd, party.guild, party.game, party.line_up)

    async def withdraw_permission(self):
        if party := self._playing(by_dm=True):
            self.discord.barred[party.channel] = 50013
            self.discord.delete(party.board)  # Its token would need no permission.
            restore, seconds = self.discord.barred.pop, self.choices.uniform(1, 4)
            asyncio.get_running_loop().call_later(seconds, restore, party.channel)

    async def refuse_posts(self):
        """Some events' channels refuse the bot for seconds. It counts if they refuse a post."""
        discord = self.discord

        def restore(channel):
            del discord.barred[channel]
            self.faults["refused post"] += discord.refused_posts.pop(channel, 0)

        for group in self.choices.sample(self.crowd.events, 3):
            if group.channel not in discord.barred:
                discord.barred[group.channel] = 50013
                seconds = self.choices.uniform(2, 6)
                asyncio.get_running_loop().call_later(seconds, restore, group.channel)
        if not self.faults["refused post"]:  # It comes again at once, which would bar them all.
            await asyncio.sleep(3)

    async def expire_tokens(self):
        if party := self._playing():
            dms = [self.discord.dm_channels.get(each.user) for each in party.people]
            for grant in self.discord.interactions.values():
                if grant.channel in (party.channel, *dms) and not grant.unanswered:
                    grant.sent_at -= self.discord.token_seconds

    async def lock_database(self):
        is_long = self.faults["locked database"] % 25 == 5
        async with self.database.locked():
            await asyncio.sleep(LONG_LOCK_SECONDS if is_long else self.choices.uniform(1, 2.5))
        self.faults["locked database"] += 1

    async def fill_database(self):
        """No file may grow or be written, as on a full disk."""
        async with self.fleet.steady:
            with suppress(ProcessLookupError):
                pid, logged = self.fleet.processes[0].pid, self.fleet.log.stat().st_size
                usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
                await asyncio.sleep(self.choices.uniform(0.5, 1.5))
                resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)
                with self.fleet.log.open("rb") as log:
                    log.seek(logged)
                    self.faults["full database"] += b"disk" in log.read()

    async def restart_postgresql(self):
        async with self.fleet.steady:
            command = shlex.split(self.restart_command)
            await asyncio.to_thread(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
            self.faults["PostgreSQL restart"] += 1

    def _playing(self, by_dm=False):
        parties = [
            party
            for party in self.crowd.parties
            if party.board
            and offered(party.board, "hand")
            and party.channel not in self.discord.barred
            and (not by_dm or all(each.takes_dms and not each.types for each in party.people))
        ]
        return self.choices.choice(parties) if parties else None
