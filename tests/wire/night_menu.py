"""A night's **Host** menu, as its host uses it."""

from tests.wire.stand_in import buttons


async def choose(discord, user, guild, scoreboard, label):
    """Returns the press of that choice."""
    opened = await discord.press(user, guild, scoreboard, "Host")
    await discord.until(  # After a slow answer, the original is the scoreboard itself.
        lambda: opened.original and label in [each["label"] for each in buttons(opened.original)]
    )
    return await discord.press(user, guild, opened.original, label)
