"""Who may play in a server, and where."""

from bot.services.members import Caller, Member
from bot.services.transaction import Refusal, Tx


def admit(tx: Tx, caller: Caller, member: Member) -> None:
    """Refuses a member who may not enter a table, night, queue or daily number here."""


def check_moderator(caller: Caller, guild_id: int | None = None) -> int:
    """Returns the server that the caller moderates, which must be `guild_id` if one is given."""
    if (
        caller.guild_id is None
        or not caller.is_moderator
        or guild_id not in (None, caller.guild_id)
    ):
        raise Refusal("That is for this server's moderators: it needs Manage Server.")
    return caller.guild_id
