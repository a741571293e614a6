"""Fixes the daily puzzle with no moderator, who would be one more member on every board."""

from bot.services.people import servers
from bot.services.people.members import member_of
from bot.services.rounds import daily
from bot.storage.schema import guilds


def fix_puzzle(tx, guild, puzzle):
    tx.add_if_new(guilds, id=guild, name="")
    servers.save(tx, guild, {"puzzle": puzzle})


def enter_puzzle(tx, caller, channel, puzzle, text, day=None):
    if caller.guild_id:
        fix_puzzle(tx, member_of(tx, caller).guild_id, puzzle)
    daily.enter(tx, caller, channel, text, day)
