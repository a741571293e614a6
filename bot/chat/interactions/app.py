"""What a request may reach. The client is the one `App`, and sets these up."""

import discord

from bot.chat.api.courier import Courier
from bot.chat.delivery.painter import Painter
from bot.chat.delivery.redraw import Redraws
from bot.chat.delivery.tasks import Tasks
from bot.chat.interactions.flood import FloodGuard
from bot.services.core.runner import Runner


class App(discord.AutoShardedClient):
    runner: Runner
    tasks: Tasks
    flood_guard: FloodGuard
    courier: Courier
    painter: Painter
    redraws: Redraws


Interaction = discord.Interaction[App]
