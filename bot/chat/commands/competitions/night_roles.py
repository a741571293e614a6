"""A night's roles: who may ping one, and **Notify me**, which gives one to whoever asks."""

import discord

from bot.chat.api import permissions
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request
from bot.screens.core import actions
from bot.screens.core.language import say, speaking
from bot.services.core.transaction import Refusal
from bot.services.nights import night_roles, nights
from bot.services.people.servers import language_of, settings_of
from bot.services.posts.messages import Outcome
from engine.phrases import phrase

CANNOT_GIVE = phrase("I cannot give out that role. Ask a moderator for it.")


def check_ping(role: discord.Role, own: discord.Permissions, granted: discord.Permissions) -> None:
    if role.is_default():
        raise Refusal(say("I ping only those who asked. Choose a role that members can opt into."))
    if not (role.mentionable or (own.mention_everyone and granted.mention_everyone)):
        raise Refusal(
            say(
                "That role cannot be pinged by both of us. In its settings, turn on **Allow "
                "anyone to @mention this role**."
            )
        )


@control(actions.NOTIFY_ME)
async def notify_me(request: Request, night_id: int) -> None:
    """Gives a role that the night pings, or takes it back."""
    night, guild = await request.read(nights.load, night_id), request.interaction.guild
    if not (guild and guild.id == night.guild_id and night.notifies):
        raise Refusal(CANNOT_GIVE)
    try:
        role = await _role_to_give(request, guild, night)
    except discord.HTTPException:
        raise Refusal(CANNOT_GIVE) from None
    wanted, why = role.id not in request.caller.role_ids, say("Notify me, on a game night")
    change = guild.id, request.caller.user, role.id, wanted, why
    if await request.app.courier.set_role(*change) != Outcome.SENT:
        raise Refusal(CANNOT_GIVE)
    await request.tell(
        say("<@&{role_id}> will ping you. Press again to stop.", role_id=role.id)
        if wanted
        else say("<@&{role_id}> will no longer ping you.", role_id=role.id)
    )


async def _role_to_give(
    request: Request, guild: discord.Guild, night: nights.Night
) -> discord.Role:
    """The host's, if it is known to grant nothing. Otherwise the bot's own, made at first need."""
    settings = await request.read(settings_of, guild.id)

    def is_harmless(role: discord.Role) -> bool:
        return permissions.is_only_a_label(role) and role.id != settings.role_id

    named = guild.get_role(night.role_id or 0) if night.offers_role else None
    is_known = permissions.sees_every_channel(guild)
    if named and is_known and is_harmless(named) and permissions.may_assign(guild.me, named):
        return named
    own = settings.notify_role_id and discord.utils.get(
        await guild.fetch_roles(), id=settings.notify_role_id
    )
    if own and not is_harmless(own):  # A moderator has since given it a power.
        raise Refusal(CANNOT_GIVE)
    if own:
        return own
    with speaking(await request.read(language_of, guild.id)):
        name = say("Game night pings")
    nothing = discord.Permissions.none()
    made = await guild.create_role(name=name, permissions=nothing, mentionable=True)
    if await request.transact(night_roles.adopt, guild.id, made.id, settings.notify_role_id):
        return made
    await made.delete()
    return await _role_to_give(request, guild, night)
