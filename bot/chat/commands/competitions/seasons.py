"""`/season`: setting a season up or ending it, and what a season posts."""

from contextlib import suppress

import discord
from discord import app_commands
from discord.app_commands import autocomplete, describe

from bot.chat.api import permissions
from bot.chat.commands import suggestions
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.app import IN_SERVERS
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.competitions import seasons as screens
from bot.screens.core import actions
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.services.competitions import archive, champions, season_actions
from bot.services.competitions.finals import USUAL_FINALISTS
from bot.services.competitions.season_actions import Wishes
from bot.services.core.transaction import Refusal
from bot.services.people import standing
from bot.services.posts.messages import Outcome
from bot.services.posts.outbox import Bulletin, Topic
from bot.services.seasons.calendar import Length, Season

season_group = app_commands.Group(
    name="season",
    description="Set up this server's season",
    default_permissions=discord.Permissions(manage_guild=True),
    allowed_contexts=IN_SERVERS,
)


@season_group.command(
    name="start", description="Give the season a name, a prize, a role, other dates or a final."
)
@describe(
    name="What it is called",
    prize="What the champion wins. Entry must be free",
    role="A role for the champion, taken from the one before",
    final="A live final after each season: a weekday and time, like sat 8pm",
    finalists=f"How many from the top of the table play in it (usually {USUAL_FINALISTS})",
    length="Weekly and monthly seasons follow the calendar, and roll on by themselves",
    starts="Its first day, like 1 feb, or: now. Without it, the running season keeps its points",
    ends="For a custom season: its last day, like 31 jan, or a length, like 2 weeks",
)
@autocomplete(starts=suggestions.starts, ends=suggestions.ends, final=suggestions.finals)
@answered
async def start(
    request: Request,
    name: str | None = None,
    prize: str | None = None,
    role: discord.Role | None = None,
    final: str | None = None,
    finalists: int | None = None,
    length: Length | None = None,
    starts: str | None = None,
    ends: str | None = None,
) -> None:
    guild_id = standing.check_moderator(request.caller)
    request.check_channel()
    role_id = None if role is None else 0 if role.is_default() else _offered(request, role)
    wishes = Wishes(name, prize, role_id, final, finalists, length, starts, ends)
    if wishes != Wishes():
        await _set_up(request, wishes)
        return
    season = await request.read(season_actions.to_set_up, guild_id)
    await request.ask(screens.set_up_form(season, _roles_to_offer(request, season)))


@control(actions.OPEN_FINAL_FORM)
async def open_final_form(request: Request, season_id: int) -> None:
    standing.check_moderator(request.caller)
    await request.ask(screens.final_form(season_id))


@control(actions.SET_UP_SEASON)
async def submit_form(request: Request, season_id: int) -> None:
    standing.check_moderator(request.caller)
    request.check_channel()
    answers, guild = request.form_answers(), request.interaction.guild
    role_id = int(answers["role"] or 0) if "role" in answers else None
    if role_id and guild:
        role_id = _offered(request, guild.get_role(role_id) or guild.default_role)
    name, prize, final, finalists = map(answers.get, ("name", "prize", "final", "finalists"))
    length = Length(answers["length"]) if "length" in answers else None
    await _set_up(request, Wishes(name, prize, role_id, final, finalists, length), season_id)


async def _set_up(request: Request, wishes: Wishes, season_id: int = 0) -> None:
    where = request.caller, request.channel_id
    season = await request.transact(season_actions.start, *where, wishes, season_id)
    if found := await request.read(archive.announced, season.guild_id, season.id):
        await request.turn_page(screens.started_screen(found))


def _offered(request: Request, role: discord.Role) -> int:
    champions.check_role(
        assignable=not (role.is_default() or role.managed),
        caller_may=permissions.may_assign(request.interaction.user, role),
        bot_may=permissions.may_assign(role.guild.me, role),
    )
    return role.id


def _roles_to_offer(request: Request, season: Season) -> list[tuple[int, str]]:
    """None if the season has a role that they could not offer, which the form then leaves be."""
    guild, current, able = request.interaction.guild, season.terms.role_id, {}
    for role in guild.roles if guild else ():
        with suppress(Refusal):
            able[_offered(request, role)] = role.name
    if current and current not in able:
        return []
    return sorted(able.items(), key=lambda each: each[0] != current)[: suggestions.MOST_CHOICES]


@season_group.command(name="end", description="End the season now, or call off a planned one.")
@answered
async def end(request: Request) -> None:
    unclosed = await request.transact(season_actions.to_end, request.caller)
    await request.tell(screens.confirm_end_screen(unclosed))


@control(actions.END_SEASON)
async def confirm_end(request: Request, season_id: int) -> None:
    await request.transact(season_actions.end, request.caller, season_id)
    await request.turn_page(screens.ended_screen())


@bulletin(Topic.SEASON_OPENED)
async def opening(context: Context, post: Bulletin) -> Screen | None:
    found = await context.runner.read(archive.announced, post.guild_id, post.subject)
    return screens.opening_screen(found) if found or post.message_id else None


@bulletin(Topic.SEASON_CLOSED)
async def closing(context: Context, post: Bulletin) -> Screen | None:
    found = await context.runner.read(archive.announced, post.guild_id, post.subject)
    return screens.closing_screen(found) if found else None


@bulletin(Topic.SEASON_ROLE)
async def pass_the_role(context: Context, post: Bulletin) -> Screen | None:
    """Moves the champion's role to the new champion. It posts only if Discord refuses."""
    role_id, give, take = await context.runner.read(champions.handover, post.subject)
    transact, why = context.runner.transact, say("The season's champion")
    for member_id, user in give.items():
        # Noted first, so that a role whose giving had no reply can still be taken back.
        is_new = await transact(champions.note_given, role_id, member_id)
        outcome = await context.courier.set_role(post.guild_id, user, role_id, True, why)
        if outcome != Outcome.SENT:
            if is_new:
                await transact(champions.note_taken, role_id, member_id)
            return screens.role_refused_screen(role_id, deleted=outcome == Outcome.GONE)
    for member_id, user in take.items():
        outcome = await context.courier.set_role(post.guild_id, user, role_id, False, why)
        if outcome != Outcome.SENT:
            return screens.role_refused_screen(role_id, deleted=outcome == Outcome.GONE)
        await transact(champions.note_taken, role_id, member_id)
    return None
