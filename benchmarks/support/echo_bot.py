"""A bare discord.py bot that answers every press with one word: the yardstick for shard 0."""

import os

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route


class Echo(discord.Client):
    async def on_interaction(self, interaction):
        await interaction.response.send_message("Heard", ephemeral=True)


if __name__ == "__main__":
    Route.BASE = os.environ["NASHVILLE_API_URL"]
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["NASHVILLE_GATEWAY_URL"])
    Echo(intents=discord.Intents(guilds=True)).run(os.environ["DISCORD_TOKEN"], log_handler=None)
