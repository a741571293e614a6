"""Runs the echo bot against a stand-in, and presses its buttons."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager


@asynccontextmanager
async def echo_bot(discord):
    command = (sys.executable, "-m", "benchmarks.support.echo_bot")
    process = await asyncio.create_subprocess_exec(*command, env=os.environ | discord.environment)
    try:
        await discord.until(lambda: discord.sockets)
        yield process
    finally:
        process.kill()
        await process.wait()


async def press_for_an_echo(discord, user):
    """On a message like a real hand's, since reading it is part of any bot's work."""
    dm = discord.create(user, {"embeds": [{"title": "Hand", "description": "Bet. " * 100}]})
    data = {"custom_id": "press", "component_type": 2}
    sent = await discord.interact(user, None, user, 3, data, dm)
    await sent.answered
    discord.delete(sent.original)
    discord.delete(dm)
