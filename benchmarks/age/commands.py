"""The time from each command to its whole answer, in the large server, at two ages.

The two processes take turns, and the network has no delay. The askers have come to everything.
"""

import asyncio
import time
from collections import defaultdict
from statistics import median

from discord.app_commands import Command, Group

from bot.chat.commands import COMMANDS
from bot.screens.core import actions
from bot.services.records.leaderboards import Tab
from tests.wire.typed import User

TURNS, ASKERS = 9, 4
PATIENCE, PAUSE = 60, 0.04
EXPORTS = "/admin export", "Export my data"
"""These return the whole past, so they are timed once and have no target."""


async def compare(report, young, old, large):
    visits = [_Visits(stage, large) for stage in (young, old)]
    for stage in (young, old):
        stage.delay, stage.rate_limits = None, False
    await asyncio.gather(young.start(), old.start())
    for turn in range(TURNS):
        for each in visits:
            await each.use_everything(turn)
    for each in visits:
        await each.export()
    assert not (left := _every_command() - visits[0].times.keys()), f"Not timed: {left}"
    for what, answer in visits[1].answers.items():
        month, years = (1000 * median(each.times[what]) for each in visits)
        figures = f"{month:,.0f} to {years:,.0f} ms, for {answer[:30]!r}"
        if what in EXPORTS:
            print(f"     {what}: {figures}")
        else:
            report.at_most(what, years / month, 2, f"times: {figures}")


def _every_command():
    listed = (each.walk_commands() if isinstance(each, Group) else [each] for each in COMMANDS)
    return {
        f"/{each.qualified_name}" for some in listed for each in some if isinstance(each, Command)
    }


class _Visits:
    def __init__(self, stage, large):
        self._stage, self._users, self._place = stage, large.users, (large.guild, large.channel)
        self._moderator, self._under = large.users[-1], {}
        self.times, self.answers = defaultdict(list), {}

    async def use_everything(self, turn):
        user, other = self._users[turn % ASKERS], User(self._users[ASKERS + turn])
        await self._look(user, other)
        table, crowd_round = await self._play(user, other)
        await self._moderate(User(user), other, table, crowd_round)

    async def export(self):
        await self._type(self._moderator, "admin export")
        await self._press(self._users[0], "Export my data", actions.MY_DATA())

    async def _look(self, user, other):
        guild, newest = self._place[0], self._newest
        self._under[user] = (await self._type(user, "help")).original
        for name in ("rules", "settings", "privacy", "balance", "learn", "leaderboard", "stats"):
            await self._type(user, name)
        await self._type(user, "strategy", game="two-thirds")
        await self._type(user, "stats", "of another", member=other)
        await self._type(user, "review", table=newest("tables", "hand_number > 1 AND book > 'g'"))
        await self._type(user, "daily")
        await self._type(user, "daily", "with an entry", entry="7")
        for tab in Tab:
            await self._press(
                user, f"The {tab} tab", actions.BOARD(guild, tab, "all", "all", 0, 0, "")
            )
        await self._press(user, "Hands", actions.HISTORY_PAGE(guild, 0))
        yesterday = newest("open_rounds", "day > 0 AND status = 'closed'")
        await self._press(user, "My result", actions.MY_ROUND(guild, yesterday))

    async def _play(self, user, other):
        await self._type(user, "play", game="sealed-poker", seats=2, hands=1)
        table = self._newest("tables")
        await self._type(user, "table show")
        await self._press(user, "Start", actions.START(table))
        await self._type(user, "bet", amount="10")
        await self._type(user, "challenge", member=other)
        await self._type(user, "table leave")
        await self._type(user, "round", game="two-thirds")
        crowd_round = self._newest("open_rounds")
        await self._type(user, "pick", number="20")
        await self._press(user, "Reveal now", actions.REVEAL_ROUND(crowd_round))
        await self._type(user, "night start", when="in 2h")
        self._under[user] = (await self._type(user, "night show")).original
        await self._press(user, "Cancel", actions.NIGHT_ORDER(self._newest("nights"), "cancel"))
        return table, crowd_round

    async def _moderate(self, player, other, table, crowd_round):
        mod, why = self._moderator, {"reason": "A benchmark"}
        for name in ("admin settings", "admin gates", "admin channels", "admin log", "season end"):
            await self._type(mod, name)
        for name in ("admin grant", "admin take"):
            await self._type(mod, name, member=player, amount="5", **why)
        for name in ("admin bar", "admin unbar"):
            await self._type(mod, name, member=other, **why)
        await self._type(mod, "admin matches", member=player)
        await self._type(mod, "season start", name=f"Cup {table}")
        await self._type(mod, "admin void", what=f"table {table} hand 1", **why)
        await self._type(
            mod, "admin disqualify", member=player, season=f"round {crowd_round}", **why
        )

    def _newest(self, table, where="true"):
        return self._stage.number(
            f"max(id) FROM {table} WHERE guild_id = {self._place[0]} AND {where}"
        )

    async def _type(self, user, name, how="", /, **options):
        sending = self._stage.slash(user, *self._place, name, **options)
        return await self._timed(f"/{name} {how}".strip(), sending)

    async def _press(self, user, label, action):
        data = {"custom_id": action, "component_type": 2}
        await self._timed(
            label, self._stage.interact(user, *self._place, 3, data, self._under[user])
        )

    async def _timed(self, what, sending):
        """An answer that was deferred is whole at its edit, or at a follow-up."""
        await asyncio.sleep(PAUSE)
        start, sent = time.perf_counter(), await sending
        if (await asyncio.wait_for(sent.answered, PATIENCE))["type"] in (5, 6):
            requests, edited = self._stage.requests, asyncio.Future()
            sent.original.watchers.append(edited)
            before = requests["follow_up"]
            await self._stage.until(
                lambda: edited.done() or requests["follow_up"] > before, PATIENCE
            )
        self.times[what].append(time.perf_counter() - start)
        message = sent.original or {"embeds": [], "content": ""}
        self.answers[what] = (message["embeds"] or [{}])[0].get("title") or message["content"]
        return sent
