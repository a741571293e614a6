"""A night's **Host** menu, as its host uses it."""

from tests.wire.stand_in import buttons


async def choose(discord, user, guild, scoreboard, label):
    """Returns the press of that choice."""
    opened = await discord.press(user, guild, scoreboard, "Host")
    await discord.until(lambda: opened.original and buttons(opened.original))
    return await discord.press(user, guild, opened.original, label)
