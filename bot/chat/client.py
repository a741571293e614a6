"""The Discord client: joins the commands, the router, delivery and the sweeper."""

import json
from hashlib import sha256

import discord
from discord import app_commands

from bot.chat import controls
from bot.chat.bulletins import Bulletins
from bot.chat.commands import COMMANDS
from bot.chat.delivery import Delivery
from bot.chat.request import Interaction, Request
from bot.chat.sweeper import Sweeper
from bot.chat.tasks import Tasks
from bot.services import notes
from bot.services.runner import Runner

FINISH_SECONDS = 2


class Nashville(discord.Client):
    def __init__(self, runner: Runner) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.runner = runner
        self.tasks = Tasks(runner.clock)
        self.delivery = Delivery(self, runner, self.tasks)
        self.sweeper = Sweeper(
            runner, self.delivery, Bulletins(self, runner, self.delivery.courier), self.tasks
        )
        runner.on_change = self.delivery.wake
        self.tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for command in COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        """Discord limits how often commands are registered, so do it only when they change."""
        described = json.dumps([command.to_dict(self.tree) for command in COMMANDS])
        name, digest = f"commands:{self.application_id}", sha256(described.encode()).hexdigest()
        if await self.runner.read(notes.get, name) != digest:
            await self.tree.sync()
            await self.runner.transact(notes.put, name, digest)

    async def on_connect(self) -> None:
        self.sweeper.connected()

    async def on_resumed(self) -> None:
        self.sweeper.connected()

    async def on_disconnect(self) -> None:
        self.sweeper.disconnected()

    async def on_interaction(self, interaction: Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            await Request(interaction).handle(controls.route)

    async def close(self) -> None:
        self.sweeper.stop()
        await self.tasks.finish(FINISH_SECONDS)
        await super().close()
