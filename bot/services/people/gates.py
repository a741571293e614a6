"""Who may play in a server, and where."""

from sqlalchemy import select

from bot.services.core.transaction import Refusal, Tx, moment
from bot.services.core.when import DAY
from bot.services.people.members import TERMINAL_GUILD, Caller, Member
from bot.services.people.servers import Settings, settings_of
from bot.storage.schema.servers import bars, passes

PASS_DAYS = 7


def admit(tx: Tx, caller: Caller, member: Member) -> None:
    """Refuses a member who may not enter a table, night, queue or daily number here."""
    if member.guild_id == TERMINAL_GUILD:
        return
    check_not_barred(tx, member)
    settings = settings_of(tx, member.guild_id)
    _check_age(tx, "Your account must be {} old", caller.created_at, settings.account_days)
    if caller.guild_id == member.guild_id:
        _check_in_server(tx, caller, member, settings)
    elif settings.role_id or settings.member_days:
        # A DM shows neither roles nor a joining date, so their last pass has to speak for them.
        passed_at = tx.run(select(passes.c.passed_at).filter_by(member_id=member.id)).scalar()
        if passed_at is None or tx.now > passed_at + PASS_DAYS * DAY:
            raise Refusal(
                "That server has entry rules that I cannot check from a DM. Do this in the server."
            )


def check_not_barred(tx: Tx, member: Member) -> None:
    if tx.run(select(bars).filter_by(member_id=member.id)).first():
        raise Refusal("A moderator has barred you from games in this server. Ask them about it.")


def check_moderator(caller: Caller, guild_id: int | None = None) -> int:
    """Returns the server that the caller moderates, which must be `guild_id` if one is given."""
    if (
        caller.guild_id is None
        or not caller.is_moderator
        or guild_id not in (None, caller.guild_id)
    ):
        raise Refusal("That is for this server's moderators: it needs Manage Server.")
    return caller.guild_id


def _check_in_server(tx: Tx, caller: Caller, member: Member, settings: Settings) -> None:
    if settings.channels and set(settings.channels).isdisjoint(caller.channel_ids):
        where = ", ".join(f"<#{channel_id}>" for channel_id in settings.channels)
        raise Refusal(f"Games in this server are played in {where}.")
    if settings.role_id and settings.role_id not in caller.role_ids:
        raise Refusal(f"You need the <@&{settings.role_id}> role to play in this server.")
    _check_age(tx, "You must have been a member for {}", caller.joined_at, settings.member_days)
    if settings.role_id or settings.member_days:
        tx.put(passes, {"passed_at": tx.now}, member_id=member.id, guild_id=member.guild_id)


def _check_age(tx: Tx, rule: str, since: float | None, days: int) -> None:
    if days and (since is None or tx.now < since + days * DAY):
        when = "" if since is None else f" You can join {moment(since + days * DAY)}."
        span = "a day" if days == 1 else f"{days:,} days"
        raise Refusal(f"{rule.format(span)} to play in this server.{when}")
