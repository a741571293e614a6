"""Uses every command, suggestion and button in a server with a past, and waits for every chore.

A button is pressed by its id, so that the tour does not depend on where it is shown.
"""

from contextlib import contextmanager

import discord
import pytest
from discord.app_commands import Command, Group
from simcord import actors

from benchmarks.support import aged
from bot.chat.commands import COMMANDS
from bot.chat.interactions.controls import HANDLERS
from bot.chat.interactions.request import Request
from bot.screens.core import actions as do
from bot.services.core.when import DAY
from bot.services.records.leaderboards import Tab
from bot.services.schedule import chores
from engine.reading import BadInput
from tests.chat.commands.test_party import until_a_bluff_wins
from tests.chat.server import Person, Server
from tests.club import Club

PLAN = "1 3 4 5 7"
_COMMANDS = [
    command
    for each in COMMANDS
    for command in (each.walk_commands() if isinstance(each, Group) else [each])
]


def _chore_name(chore):
    return f"chore {chores.CHORES.index(chore)}: {chore.name}"


@contextmanager
def not_yet_done():
    """Yields each command, button and chore that has not run to its end, with any refusal."""
    names = [f"/{each.qualified_name}" for each in _COMMANDS]
    left = dict.fromkeys([*names, *HANDLERS, *map(_chore_name, chores.CHORES)], "never tried")
    handle, due = Request.handle, chores.due

    async def watched_handle(request, handler):
        command = request.interaction.command
        name = request.action.partition(":")[0] if request.action else f"/{command.qualified_name}"

        async def watched(request):
            try:
                await handler(request)
            except BadInput as refusal:
                if name in left:
                    left[name] = str(refusal)
                raise
            left.pop(name, None)

        await handle(request, watched)

    def watched_due(*arguments):
        found = due(*arguments)
        for chore, _ in found:
            left.pop(_chore_name(chore), None)
        return found

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Request, "handle", watched_handle)
        patch.setattr(chores, "due", watched_due)
        yield left


class Tour:
    def __init__(self, first_server):
        self.server = server = Server(first_server.env, first_server.new_client)
        powers = discord.Permissions(manage_guild=True, manage_roles=True, create_events=True)
        self.mod = Person(server, "Mod", [server.guild.create_role("Keeper", permissions=powers)])
        self.players = server.people("Ann", "Bob", "Cy", "Dee", "Eve", "Flo")
        self.ann, self.bob, self.cy, self.dee, self.eve, self.flo = self.players
        self.guild, self.role = server.guild.id, server.guild.create_role("Champion")
        users = tuple(each.user.id for each in (*self.players, self.mod))
        self.past = aged.large_server(len(users))._replace(
            guild=self.guild, channel=server.channel.id, users=users, rounds=1, hands=1
        )

    async def go(self):
        await self.sql(f"UPDATE departures SET due_at = {aged.HELD_UNTIL}")  # The small servers.
        await self.sql(f"UPDATE seasons SET role_id = {self.role.id}")
        for part in (
            self._guide,
            self._records,
            self._settings,
            self._tables,
            self._challenges,
            self._rounds,
            self._midnight,
            self._daily,
            self._nights,
            self._final,
            self._disputes,
            self._suggestions,
            self._leaving,
        ):
            await part()

    async def sql(self, statement):
        return await Club(self.server.env.bot.runner).sql(statement)

    async def newest(self, table, where="true", column="id"):
        query = f"SELECT max({column}) FROM {table} WHERE guild_id = {self.guild} AND {where}"
        return (await self.sql(query))[0][0]

    async def press(self, person, *ids):
        for each in ids:
            await self.server.wait(0.25)  # Or the flood guard would stop them.
            if not person.ephemerals:
                await person.slash("help")
            under = actors._visible_message(person.member, person.ephemerals[-1])
            data = {"custom_id": each, "component_type": 2}
            await actors._component_interaction(person.member, under, data)

    async def submit(self, person, form, **answers):
        fields = [{"type": 4, "custom_id": name, "value": text} for name, text in answers.items()]
        data = {"custom_id": form, "components": [{"type": 1, "components": fields}]}
        await person.member._dispatch_interaction(5, self.server.channel, data)

    async def bet(self, *people):
        for nth, person in enumerate(people):
            await person.slash("bet", amount=str(40 - 5 * nth))

    async def _guide(self):
        ann = self.ann
        for command in ("help", "rules", "settings", "balance", "privacy", "learn"):
            await ann.slash(command)
        await ann.slash("strategy", game="two-thirds")
        await self.press(ann, do.HELP(), do.ORGANISING(), do.ALL_GAMES(), do.ALL_COMMANDS())
        await self.press(ann, do.GAME_RULES("duel"), do.PRIVACY(), do.MY_DATA(), do.CIRCUIT())
        await self.press(ann, do.SET_DMS(1), do.SET_CHALLENGES(1), do.SET_REMINDER(1))
        await self.press(ann, do.CIRCUIT_PAGE(0), do.CHART("two-thirds", 3, "mix", "10"))
        for stage in (do.SOLO(), do.LEARN("feel-a-collusion")):
            await self.press(ann, stage)
            await self.press(self.mod, do.END_TABLE(await self.newest("tables"), 1))

    async def _records(self):
        ann, guild = self.ann, self.guild
        await ann.slash("leaderboard")
        await ann.slash("leaderboard", season=1)
        await ann.slash("leaderboard", period="week", game="sealed-poker", share=True)
        await self.press(ann, *(do.BOARD(guild, tab, "all", "all", 0, 0, "tab") for tab in Tab))
        await ann.slash("stats")
        await ann.slash("stats", member=self.bob.member)
        await self.flo.slash("stats")
        await self.press(ann, do.PROFILE(guild), do.SHARE_PROFILE(guild), do.HISTORY_PAGE(guild, 0))
        table = await self.newest("tables", "book LIKE 'guild%'")
        await ann.slash("review")
        await self.press(ann, do.REVIEW(table, 1), do.REVIEW_ANOTHER(table, 1), do.FAIR_DEAL(table))

    async def _settings(self):
        mod, bob, why = self.mod, self.bob.member, {"reason": "A test"}
        await mod.slash("admin settings", daily="150", puzzle="showdown", timezone="Africa/Abidjan")
        await mod.slash("admin gates", account_days=0)
        await mod.slash("admin channels", allow=self.server.channel)
        await mod.slash("admin channels", anywhere=True)
        await mod.slash("admin take", member=bob, amount="all", **why)
        await self.press(self.bob, do.REBUY(self.guild))
        await mod.slash("admin grant", member=bob, amount="5000", **why)
        await mod.slash("admin log")
        await mod.slash("admin export")
        await self.press(mod, do.LOG_PAGE(self.guild, 1))

    async def _tables(self):
        ann, bob, cy, wait = self.ann, self.bob, self.cy, self.server.wait
        await ann.slash("play", game="sealed-poker")
        table = await self.newest("tables")
        await self.press(ann, do.OPEN_SETTINGS(table), do.SET_PLACE(table, 0))
        await self.submit(ann, do.CHANGE_TERMS(table, "sealed-poker"), hands="3", timer="30")
        version = await self.newest("tables", f"id = {table}", "terms_version")
        await self.press(
            bob, do.JOIN(table, version), do.LEAVE(table), do.COME_BACK(table, version)
        )
        await self.press(cy, do.JOIN(table, version))
        await self.press(ann, do.OPEN_KICK_FORM(table), do.HOST_TABLE(table))
        await self.submit(ann, do.KICK(table), player=str(cy.user.id))
        await self.press(ann, do.START(table), do.TABLE_RULES(table), do.TABLE_MENU(table))
        await ann.slash("table show")
        await self.press(ann, do.MY_HAND(table), do.SEAT_HERE(table), do.MATCH_SEAT())
        await self.press(ann, do.OPEN_MOVE_FORM(table, 1, 0), do.MOVE(table, 1, 0, "20"))
        await self.submit(bob, do.TYPED_MOVE(table, 1, 0), move="30")
        await wait(5)
        await self.mod.slash("admin take", member=bob.member, amount="all", reason="A test")
        await self.bet(ann)
        await wait(33)  # Bob is nudged, and his time runs out.
        await self.press(bob, do.REBUY_AND_RETURN(table))
        await self.press(self.mod, do.END_TABLE(table, 1))
        await self.press(ann, do.NEXT_GAME(table), do.REMATCH(table))
        await self.press(bob, do.MOVE_ON(table, "sealed-poker"))
        await bob.slash("table leave")
        await self.press(ann, do.LEAVE_AND_DO(await self.newest("tables"), do.PLAY("duel")))
        table = await self.newest("tables")
        await self.press(ann, do.START(table), do.LEAVE(table), do.LEAVE_NOW(table))
        await self.press(ann, do.PLAY("duel"))
        await ann.slash("table leave")
        await self.press(ann, do.OPEN_TABLE("castles", 2, 1, 30, 0, "", ""))
        table = await self.newest("tables")
        await self.press(ann, do.START(table), do.EDIT_MOVE(table, 1, 0, ""))
        await self.press(ann, do.TYPE_DRAFT(table, 1, 0, ""))
        await ann.slash("pick", number=PLAN)
        await ann.slash("review")

    async def _challenges(self):
        ann, bob, cy = self.ann, self.bob, self.cy
        await ann.member.context_menu(self.server.channel, "Challenge", cy.member)
        await self.press(cy, do.DECLINE(await self.newest("tables")))
        await ann.slash("challenge", member=bob.member, game="sealed-poker")
        table = await self.newest("tables")
        await self.press(bob, do.ACCEPT(table))
        await self.press(self.mod, do.END_TABLE(table, 1))
        await self.server.start(ann, bob, game="One street", options="chance=1/1000000")
        table, (bluffer, _) = (
            await self.newest("tables"),
            await until_a_bluff_wins(self.server, ann, bob),
        )
        await self.press(bluffer, do.SHOW_BLUFF(table, 1))
        await self.press(self.mod, do.END_TABLE(table, 1))

    async def _rounds(self):
        ann, bob = self.ann, self.bob
        await ann.slash("round", game="castles")
        first = await self.newest("open_rounds")
        await self.press(bob, do.OPEN_ROUND_FORM(first), do.EDIT_ENTRY(first, ""))
        await self.press(bob, do.TYPE_ENTRY_DRAFT(first, ""), do.SEND_ENTRY(first, PLAN))
        await self.submit(ann, do.TYPED_ROUND(first), number="4 4 4 4 4")
        self.server.env.inject_error("POST", "/channels/*", status=403, code=50013, times=2)
        await self.press(ann, do.REVEAL_ROUND(first), do.MY_ROUND(self.guild, first))
        await self.server.wait(3)  # Its result is held, and tried again.
        await self.press(ann, do.ROUND_DATA(self.guild, first), do.ROUND_AGAIN(first))
        await ann.slash("pick", number=PLAN)

    async def _midnight(self):
        for statement in aged.midnight(self.server.env.now().timestamp()):
            await self.sql(statement)
        await self.server.wait(2)
        last = await self.newest("open_rounds", "day > 0")
        await self.press(self.ann, do.MY_ROUND(self.guild, last))

    async def _daily(self):
        ann = self.ann
        await ann.slash("daily")
        day = await self.newest("open_rounds", column="day")
        await self.press(ann, do.DAILY(), do.EDIT_DAILY(day, ""), do.OPEN_DAILY_FORM(day, ""))
        await self.press(ann, do.SEND_DAILY(day, "all-in " * 8), do.SHARE_DAILY(day))
        await self.submit(self.bob, do.TYPED_DAILY(day), entry="ante " * 4 + "all-in " * 4)
        await self.cy.slash("daily", entry="ante " * 8)
        await self.press(self.dee, do.REMIND_ME(1))
        await self.server.skip(DAY)

    async def _night(self, *players, **plan):
        await self.mod.slash("night start", games="sealed-poker", hands=1, **plan)
        night = await self.newest("nights")
        await self.press(self.mod, do.LEAVE_NIGHT(night))
        for person in players:
            await self.press(person, do.JOIN_NIGHT(night))
        await self.press(self.mod, do.NIGHT_ORDER(night, "start"))
        await self.server.wait(10)
        return night

    async def _nights(self):
        mod, ann, bob = self.mod, self.ann, self.bob
        self.night = night = await self._night(ann, bob, ranked=True)
        await self.press(ann, do.NIGHT_SEAT(night))
        await ann.slash("night show")
        while await self.newest("nights", "due_at IS NOT NULL"):
            await self.bet(ann, bob)
            await self.server.wait(5)
        await self.press(mod, do.NIGHT_PLACES(night, 0), do.NIGHT_DATA(self.guild, night))
        for hosting in (do.NIGHT_AGAIN(night, 0), do.HOLD_A_NIGHT()):
            await self.press(mod, hosting)
            await self.press(mod, do.NIGHT_ORDER(await self.newest("nights"), "cancel"))
        await mod.slash("night start", when="in 2h", repeat="weekly")
        night = await self.newest("nights")
        await self.press(ann, do.NOTIFY_ME(night))
        await self.press(mod, do.NIGHT_MENU(night), do.OPEN_NIGHT_TIME(night, 0))
        await self.submit(mod, do.MOVE_NIGHT(night, 0), when="in 3h")
        await self.press(mod, do.NIGHT_ORDER(night, "cancel"), do.KEEP_REPEATING(night))
        await self.server.wait(1)
        await self.press(mod, do.NIGHT_ORDER(await self.newest("nights"), "cancel"))

    async def _final(self):
        mod, ann, bob = self.mod, self.ann, self.bob
        await mod.slash("season start", name="Cup", role=self.role, final="sat 8pm", finalists=2)
        season = await self.newest("seasons")
        await self.press(mod, do.OPEN_FINAL_FORM(season))
        await self.submit(mod, do.SET_UP_SEASON(season), prize="A hat")
        await mod.slash("season end")
        await self.press(mod, do.END_SEASON(season))
        final = await self.newest("nights")
        starts_at = await self.newest("nights", f"id = {final}", "starts_at")
        await self.server.skip(starts_at - self.server.env.now().timestamp())
        for person in (ann, bob):
            await self.press(person, do.CHECK_IN(final))
        await self.server.wait(12)
        await self.press(bob, do.LEAVE_KNOCKOUT(final))
        await self.bet(ann)
        await self.server.wait(15)
        await ann.slash("stats")
        await ann.slash("leaderboard", tab="season")

    async def _disputes(self):
        mod, ann, why = self.mod, {"member": self.ann.member}, {"reason": "A test"}
        daily = await self.newest("open_rounds", "season_id > 0")
        table = await self.newest("tables", "book LIKE 'guild%'")
        season = await self.newest("seasons", "closed_at > 0", "number")
        await mod.slash("admin matches", **ann)
        for which in (f"round {daily}", f"night {self.night}", str(season), "1"):
            for undo in (False, True):
                await mod.slash("admin disqualify", season=which, undo=undo, **ann, **why)
                await self.server.wait(1)
        for what in (f"table {table} hand 1", f"night {self.night} round 1", f"round {daily}"):
            await mod.slash("admin void", what=what, **why)
            await self.server.wait(1)
        for command in ("admin bar", "admin unbar"):
            await mod.slash(command, **ann, **why)
            await self.server.wait(1)

    async def _suggestions(self):
        for command in (each for each in _COMMANDS if isinstance(each, Command)):
            person = (
                self.mod if command.qualified_name.startswith(("admin", "season")) else self.ann
            )
            names = [each.name for each in command.parameters]
            for option in (each.name for each in command.parameters if each.autocomplete):
                for filled in [{}, {"member": self.ann.member}][: 1 + ("member" in names)]:
                    where = self.server.channel, command.qualified_name, option
                    await person.member.autocomplete(*where, "", **filled)

    async def _leaving(self):
        """A member leaves, another erases their data, and a server is deleted."""
        server = self.server
        server.guild.remove_member(self.cy.member)
        await self.press(self.bob, do.ASK_TO_ERASE(), do.ERASE(str(self.bob.user.id)))
        await self.press(self.ann, do.BOARD(self.guild, Tab.SEASON, "all", "all", 1, 0, "tab"))
        await self.sql(
            "INSERT INTO people (\"user\", wants_dms, expires_at) VALUES ('stray', true, 1)"
        )
        await self.sql(
            "INSERT INTO guilds (id, name, deleting) VALUES (1, '', true), (2, '', false)"
        )
        await self.sql("INSERT INTO departures (guild_id, removed_at, due_at) VALUES (2, 1, 1)")
        await server.wait(1)
