"""`/admin`: a server's settings and its moderators' tools.

Discord's own permission only hides the commands, and a server can override it. The services check.
"""

from functools import partial
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import autocomplete, describe

from bot.chat.api import permissions
from bot.chat.commands import suggestions
from bot.chat.commands.showing import Where
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.app import IN_SERVERS
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens import admin as screens
from bot.screens.competitions.standings import COLUMNS
from bot.screens.core import actions, spreadsheets
from bot.screens.core.catalogues import read_language
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.services.admin import moderation, server_setup
from bot.services.admin.moderation import Target
from bot.services.competitions import archive
from bot.services.core.transaction import Refusal
from bot.services.people import moderator_log, standing
from bot.services.people.servers import USUAL_REBUYS
from bot.services.posts.outbox import Bulletin, Topic

Channel = discord.TextChannel | discord.VoiceChannel | discord.ForumChannel

WHY = "Why, for the audit log"

admin = app_commands.Group(
    name="admin",
    description="Settings and tools for this server's moderators",
    default_permissions=discord.Permissions(manage_guild=True),
    allowed_contexts=IN_SERVERS,
)


def target_of(member: discord.User) -> Target:
    return Target(str(member.id), member.display_name, member.bot, member.name)


@admin.command(description="Show the settings, or change the chips, the time zone and tables.")
@describe(
    starting="Chips for each new member, or: default",
    daily="Chips from /daily (0 turns it off), or: default",
    stake_limit="The most that a table may put at stake for one player, or: default",
    timezone="Where midnight is. Type your country, a large city, or the time there now",
    reason=WHY,
    rebuys=f"Free rebuys for each member in a day (usually {USUAL_REBUYS}). 0 turns them off",
    where="Where tables and nights are played, unless their host chooses: by DM, or in the channel",
    pictures="False: reveals, results and podiums are text alone",
    daily_channel="Where the daily's card says who has played, and then how it went",
    daily_card="True: the daily's card goes in this channel. False: wherever people play",
    puzzle="The daily puzzle, from the next day that has not begun. Usually they rotate",
    language="The language of what the channel sees, or: default, for the server's own",
)
@autocomplete(timezone=suggestions.time_zones, language=suggestions.languages)
@answered
async def settings(
    request: Request,
    starting: str | None = None,
    daily: str | None = None,
    stake_limit: str | None = None,
    timezone: str | None = None,
    rebuys: int | None = None,
    reason: str = "",
    where: Where | None = None,
    pictures: bool | None = None,
    daily_channel: discord.TextChannel | None = None,
    daily_card: bool | None = None,
    language: str | None = None,
    puzzle: Literal["rotate", "showdown", "castles", "number"] | None = None,
) -> None:
    standing.check_moderator(request.caller)
    card_in = daily_channel.id if daily_channel else request.channel_id if daily_card else None
    if card_in and (lacking := permissions.known_missing(request.app, card_in)):
        raise Refusal(
            say(
                "I cannot post in <#{channel_id}>. First give me: {lacking}.",
                channel_id=card_in,
                lacking=lacking,
            )
        )
    changed = await request.transact(
        server_setup.set_basics,
        request.caller,
        starting=starting,
        daily=daily,
        stake_limit=stake_limit,
        timezone=timezone,
        rebuys=rebuys,
        in_room=None if where is None else where == "here",
        pictures=pictures,
        daily_channel=0 if daily_card is False else card_in,
        puzzle=puzzle,
        language=None if language is None else read_language(language),
        reason=reason,
    )
    await request.tell(screens.settings_screen(changed, request.runner.clock()))


@admin.command(name="gates", description="Choose who may play: by role, or by how new they are.")
@describe(
    role="The role that players need. Choose @everyone for none",
    account_days="How old their Discord account must be, in days. 0 for any",
    member_days="How long they must have been in this server, in days. 0 for any",
    reason=WHY,
)
@answered
async def set_gates(
    request: Request,
    role: discord.Role | None = None,
    account_days: int | None = None,
    member_days: int | None = None,
    reason: str = "",
) -> None:
    changed = await request.transact(
        server_setup.set_gates,
        request.caller,
        role_id=role.id if role else None,
        account_days=account_days,
        member_days=member_days,
        reason=reason,
    )
    await request.tell(screens.settings_screen(changed, request.runner.clock()))


@admin.command(description="Keep games to some channels, and their threads.")
@describe(
    allow="Add a channel to the list",
    remove="Take a channel off the list",
    anywhere="Empty the list, so that every channel is allowed",
    reason=WHY,
)
@answered
async def channels(
    request: Request,
    allow: Channel | None = None,
    remove: Channel | None = None,
    anywhere: bool = False,
    reason: str = "",
) -> None:
    changed = await request.transact(
        server_setup.set_channels,
        request.caller,
        allow=allow.id if allow else None,
        remove=remove.id if remove else None,
        anywhere=anywhere,
        reason=reason,
    )
    await request.tell(screens.settings_screen(changed, request.runner.clock()))


@admin.command(description="Give a member chips. It moves no winnings and no standings.")
@describe(member="Who gets them", amount="How many chips", reason=WHY)
@answered
async def grant(request: Request, member: discord.User, amount: str, reason: str) -> None:
    done = await request.transact(
        moderation.grant, request.caller, target_of(member), amount, reason
    )
    await request.tell(screens.done_screen(done))


@admin.command(description="Take chips from a member's wallet. A hand in play is not touched.")
@describe(member="Whose chips", amount="How many chips, or: all", reason=WHY)
@answered
async def take(request: Request, member: discord.User, amount: str, reason: str) -> None:
    done = await request.transact(
        moderation.take, request.caller, target_of(member), amount, reason
    )
    await request.tell(screens.done_screen(done))


@admin.command(description="Keep a member out of every game in this server.")
@describe(member="Who to bar. They finish the hand in play", reason=WHY)
@answered
async def bar(request: Request, member: discord.User, reason: str) -> None:
    done = await request.transact(moderation.bar, request.caller, target_of(member), reason)
    await request.tell(screens.done_screen(done))


@admin.command(description="Let a barred member play again.")
@describe(member="Whose bar to lift", reason=WHY)
@answered
async def unbar(request: Request, member: discord.User, reason: str) -> None:
    done = await request.transact(moderation.unbar, request.caller, target_of(member), reason)
    await request.tell(screens.done_screen(done))


@admin.command(description="See what moderators have done here, and why.")
@answered
async def log(request: Request) -> None:
    await request.tell(
        screens.log_screen(await request.read(moderator_log.page_of, request.caller))
    )


@control(actions.LOG_PAGE)
async def log_page(request: Request, guild_id: int, page: int) -> None:
    found = await request.read(moderator_log.page_of, request.caller, page, guild_id)
    await request.turn_page(screens.log_screen(found))


@admin.command(description="Get every season's standings as a file for a spreadsheet.")
@answered
async def export(request: Request) -> None:
    guild_id = standing.check_moderator(request.caller)
    content = await request.runner.export(
        partial(spreadsheets.sheet, COLUMNS), archive.export, guild_id
    )
    await request.tell(screens.export_screen(content))


@bulletin(Topic.NOTICE)
async def notice(context: Context, post: Bulletin) -> Screen:
    return screens.notice_screen(await context.runner.read(moderator_log.detail_of, post.subject))
