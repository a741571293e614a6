"""A night's **Host** menu, as its host uses it."""

from tests.wire.stand_in import buttons


async def choose(discord, user, guild, scoreboard, label):
    """Returns the press of that choice."""
    opened = await discord.press(user, guild, scoreboard, "Host")

    def menu():
        """After a slow answer it is a follow-up, and not the answer itself."""
        for message in reversed(discord.messages[opened.channel].values()):
            is_new = message.owner == user and message.reached_at >= opened.sent_at
            if is_new and label in [each["label"] for each in buttons(message)]:
                return message
        return None

    return await discord.press(user, guild, await discord.until(menu), label)
