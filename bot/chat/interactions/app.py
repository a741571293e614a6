"""What a request may reach. The client is the one `App`, and sets these up."""

import discord

from bot.chat.api.courier import Courier
from bot.chat.api.refusals import LostAnswers
from bot.chat.delivery.strain import Strain
from bot.chat.delivery.tables import Tables
from bot.chat.delivery.tasks import Tasks
from bot.chat.interactions.flood import FloodGuard
from bot.chat.interactions.relay import Relay
from bot.services.core.runner import Runner

IN_SERVERS = discord.app_commands.AppCommandContext(guild=True, dm_channel=False)
"""For commands that cannot work in a DM. `guild_only` alone would still offer them there."""


class App(discord.AutoShardedClient):
    runner: Runner
    tasks: Tasks
    flood_guard: FloodGuard
    courier: Courier
    lost_answers: LostAnswers
    tables: Tables
    strain: Strain
    relay: Relay


Interaction = discord.Interaction[App]
