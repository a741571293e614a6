"""A moderator's one path through a dispute: look into it, void, or disqualify."""

import discord
from discord.app_commands import autocomplete, describe

from bot.chat.commands import suggestions
from bot.chat.commands.admin import WHY, admin, target_of
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.request import Request, answered
from bot.screens import admin as screens
from bot.screens.competitions.inquiries import record_screen
from bot.screens.core.screen import Screen
from bot.services.admin import disqualifying, inquiries, moderation, voiding
from bot.services.people import moderator_log
from bot.services.posts.outbox import Bulletin, Topic


@admin.command(description="Look into a member's record: their rivals, early leaves and dailies.")
@describe(member="Whose record")
@answered
async def matches(request: Request, member: discord.User) -> None:
    both = await request.transact(
        moderation.moderator_and_member, request.caller, target_of(member)
    )
    record = await request.read(inquiries.record, *both, str(member.id))
    joined_at = getattr(member, "joined_at", None)
    await request.tell(record_screen(record, joined_at and joined_at.timestamp()))


@admin.command(description="Undo a hand, a round or a daily, as if it had not been played.")
@describe(what="Pick it from the list. Type a table's or a night's number to find it", reason=WHY)
@autocomplete(what=suggestions.voidable)
@answered
async def void(request: Request, what: str, reason: str) -> None:
    done = await request.transact(voiding.void, request.caller, what, reason)
    await request.tell(screens.done_screen(done))


@admin.command(
    description="Strike a member from a season, a night or a round, and rescore the rest."
)
@describe(
    member="Who to strike, or to put back",
    reason=WHY,
    season="Which season, or which single night or round",
    undo="True: put them back",
)
@autocomplete(season=suggestions.seasons_and_nights)
@answered
async def disqualify(
    request: Request,
    member: discord.User,
    reason: str,
    season: str | None = None,
    undo: bool = False,
) -> None:
    whom = request.caller, target_of(member)
    done = await request.transact(disqualifying.disqualify, *whom, reason, season, undo)
    await request.tell(screens.done_screen(done))


@bulletin(Topic.RULING)
async def ruling(context: Context, post: Bulletin) -> Screen:
    return screens.ruling_screen(*await context.runner.read(moderator_log.ruling, post.subject))
