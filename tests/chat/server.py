"""What people see and do in a simulated Discord server."""

import re
from contextlib import asynccontextmanager

import discord
import pytest
import simcord
from simcord import interactions

from bot.chat.client import Nashville
from bot.services.admin import books_check
from bot.services.core.runner import Runner
from tests.dailies import fix_puzzle

_base_payload = interactions.base_payload


def text(message):
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description]
        parts += [part for field in embed.fields for part in (field.name, field.value)]
        parts.append(embed.footer.text)
    return "\n".join(filter(None, parts))


def labels(message):
    return [button.label for row in message.components for button in row.children]


def private(result):
    """The text of an answer, which must be one that only the asker sees."""
    assert result.response.ephemeral
    return text(result.response)


def hand_in(message):
    return re.search(r"Your hand: \*\*(.+?)\*\*", text(message))[1]


class Person:
    def __init__(self, server, name, roles=()):
        self.server = server
        self.user = server.env.create_user(
            f"user{len(server.guild.member_ids())}", global_name=name
        )
        self.member = server.guild.add_member(self.user, roles=roles)

    @property
    def dms(self):
        return self.user.dm_channel.history()

    @property
    def dm(self):
        """The newest DM that is a whole screen, rather than a nudge."""
        return [message for message in self.dms if message.embeds][-1]

    @property
    def screen(self):
        """Their own screen of a table: the DM, or the answer to a move that they typed."""
        return self.dm if self.dms[-1].embeds else [m for m in self.ephemerals if m.embeds][-1]

    @property
    def ephemerals(self):
        return [m for m in self.server.channel.history(viewer=self.member) if m.flags.ephemeral]

    async def slash(self, name, /, **options):
        self.server.own_words += [options.get(each, "") for each in ("reason", "name", "prize")]
        return await self.member.slash(self.server.channel, name, **options)

    async def press(self, label, message=None):
        """On the table, unless another message is given."""
        message = message or self.server.table
        return await self._actor(message.channel.id).click(message, label=label)

    async def fill(self, shown, **answers):
        self.server.own_words += [answers.get(each, "") for each in ("name", "prize")]
        return await self._actor(shown._interaction.channel_id).submit_modal(shown, answers)

    async def run_night(self, label, **answers):
        """Chooses from the latest scoreboard's **Host** menu, and fills in its form, if any."""
        board = [
            message
            for message in self.server.public
            for row in message.components
            if (row.children[-1].custom_id or "").startswith("night-host:")
        ][-1]
        await self.press(labels(board)[-1], board)
        pressed = await self.press(label, self.ephemerals[-1])
        return await self.fill(pressed, **answers) if answers else pressed

    async def host(self, label="End table", message=None):
        """Presses something in a table's **Host** menu."""
        menu = await self.press("Host", message)
        return await self.press(label, menu.response.message)

    async def hands(self):
        """The page under `/stats`."""
        await self.slash("stats")
        await self.press("Hands", self.ephemerals[-1])
        return self.ephemerals[-1]

    async def fair_deal(self):
        """Presses it for their latest table under **Hands**."""
        page = await self.hands()
        return await self.press(labels(page)[0], page)

    async def erase(self):
        await self.slash("privacy")
        await self.press("Erase my data", self.ephemerals[-1])
        await self.press("Erase it", self.ephemerals[-1])

    def close_dms(self):
        path = f"/channels/{self.user.dm_channel.id}/messages"
        self.server.env.inject_error("POST", path, status=403, code=50007, times=None)

    def _actor(self, channel_id):
        return self.user if channel_id == self.user.dm_channel.id else self.member


class Server:
    def __init__(self, env, new_client, locale="en-US"):
        self.env = env
        self.new_client = new_client
        self.locale = locale
        self.locales = {}  # By user id, of those whose Discord is in another language.
        self.own_words = []  # As moderators typed them.
        self.guild = env.create_guild("Friday Club", preferred_locale=locale)
        self.channel = self.guild.create_text_channel("games")
        self.wait = env.advance_time

    def people(self, *names):
        return [Person(self, name) for name in names]

    def speaker(self, name, locale):
        person = Person(self, name)
        self.locales[person.user.id] = locale
        return person

    def interaction(self, backend, **details):
        """simcord's own has everybody in American English."""
        record, payload = _base_payload(backend, **details)
        payload["locale"] = self.locales.get(details["user_id"], self.locale)
        return record, payload | ({"guild_locale": self.locale} if details["guild_id"] else {})

    def moderator(self, name="Mod"):
        role = self.guild.create_role(name, permissions=discord.Permissions(manage_guild=True))
        return Person(self, name, [role])

    @property
    def public(self):
        return [message for message in self.channel.history() if not message.flags.ephemeral]

    @property
    def table(self):
        return [message for message in self.public if message.embeds][-1]

    async def start(self, host, *guests, game="sealed-poker", **options):
        await host.slash("play", game=game, **options)
        for guest in guests:
            await guest.press("Join")
        await host.press("Start")

    async def fix_puzzle(self, puzzle):
        await self.env.bot.runner.transact(fix_puzzle, self.guild.id, puzzle)

    async def skip(self, seconds):
        """Lets a long time pass with the bot off, which is far quicker than sweeping through it."""
        self.env.bot.sweeper.stop()
        await self.wait(seconds)
        await self.restart()
        await self.wait(0.5)

    async def restart(self, other_config=None):
        old = self.env.bot
        await self.env.restart_bot(self.new_client(other_config))
        await old.runner.database.close()

    def counted_requests(self):
        """Those that count against Discord's global limit."""
        exempt = ("/interactions/", "/webhooks/")
        return [each for each in self.env.http_requests if not each.path.startswith(exempt)]


@asynccontextmanager
async def simulated_server(config, locale="en-US"):
    """The real client in a simulated Discord. Afterwards the books must balance."""
    runners = []

    def new_client(other_config=None):
        settings = other_config or (runners[-1].config if runners else config)
        runners.append(Runner(settings, lambda: env.now().timestamp()))
        return Nashville(runners[-1])

    # This only catches a hang. It covers a whole `wait`, which may sweep thousands of times.
    env = simcord.Env(new_client(), settle_timeout=180)
    await runners[0].database.open()
    await env.start()
    try:
        server = Server(env, new_client, locale)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(interactions, "base_payload", server.interaction)
            await env.settle()
            yield server
        env.raise_errors()
        assert await runners[-1].read(books_check.faults) == []
    finally:
        await env.shutdown()
        for runner in runners:
            await runner.database.close()
