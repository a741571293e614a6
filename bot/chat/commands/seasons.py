"""`/season`: seasons and their standings."""

from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.app_commands import autocomplete, describe

from bot.chat.commands import suggestions
from bot.chat.delivery.bulletins import bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core.screen import Screen
from bot.screens.seasons import standings as screens
from bot.services.core.outbox import Bulletin, Topic
from bot.services.people import gates, members
from bot.services.people.members import Member
from bot.services.seasons import boards, calendar, champions
from bot.services.seasons.calendar import Length
from bot.services.seasons.scoring import Rules

if TYPE_CHECKING:
    from bot.chat.client import Nashville

UNKNOWN_MEMBER, UNKNOWN_ROLE, UNKNOWN_USER = 10007, 10011, 10013
USUAL = Rules()

season_group = app_commands.Group(
    name="season", description="Ranked play and its standings", guild_only=True
)


@season_group.command(name="standings", description="The season's table, and your rank in it.")
@describe(season="An earlier season's number. Without it, the latest", page="Which page of it")
@autocomplete(season=suggestions.seasons)
@answered
async def standings(request: Request, season: int | None = None, page: int = 1) -> None:
    board = await request.read(boards.board, await _me(request), season, page - 1)
    await request.tell(screens.standings_screen(board))


@season_group.command(name="me", description="Your rank, and your skill rating in each game.")
@answered
async def me(request: Request) -> None:
    profile = await request.read(boards.profile, await _me(request))
    await request.tell(screens.profile_screen(profile))


@season_group.command(name="matches", description="Your ranked matches, with their numbers.")
@answered
async def matches(request: Request) -> None:
    await turn_matches(request, 0)


@season_group.command(name="archive", description="Past seasons and their champions.")
@answered
async def archive(request: Request) -> None:
    await turn_archive(request, 0)


@season_group.command(name="start", description="Moderators: start a season, announced here.")
@describe(
    length="Weekly and monthly seasons follow the calendar, and roll on by themselves",
    starts="Like fri 8pm or 2027-01-15 20:00, in the server's time zone. Without it, now",
    ends="For a custom season: when it ends",
    role="A role for the champion, taken from the one before",
    matches=f"How many of a member's first matches count (usually {USUAL.most_matches})",
    minimum=f"Matches needed to be ranked (usually {USUAL.least_matches})",
    meetings=f"Most counted matches against one person (usually {USUAL.most_meetings})",
)
@autocomplete(starts=suggestions.moments, ends=suggestions.moments)
@answered
async def start(
    request: Request,
    length: Length = Length.monthly,
    starts: str | None = None,
    ends: str | None = None,
    role: discord.Role | None = None,
    matches: int = USUAL.most_matches,
    minimum: int | None = None,
    meetings: int = USUAL.most_meetings,
) -> None:
    gates.check_moderator(request.caller)
    request.check_channel()
    if role:
        _check_role(request, role)
    least = min(USUAL.least_matches, matches) if minimum is None else minimum
    season = await request.transact(
        calendar.start,
        request.caller,
        request.interaction.channel_id or 0,
        length,
        starts=starts,
        ends=ends,
        rules=Rules(matches, least, meetings),
        role_id=role.id if role else None,
    )
    await request.tell(screens.started(season))


@season_group.command(
    name="end", description="Moderators: end the season now, with none to follow."
)
@answered
async def end(request: Request) -> None:
    season = await request.transact(calendar.to_end, request.caller)
    await request.tell(screens.confirm_end_screen(season))


@control("season-end")
async def confirm_end(request: Request, season_id: int) -> None:
    await request.transact(calendar.end, request.caller, season_id)
    await request.turn_page(screens.ENDED)


@control("season-page")
async def turn_standings(request: Request, number: int, page: int) -> None:
    board = await request.read(boards.board, await _me(request), number, page)
    await request.turn_page(screens.standings_screen(board))


@control("season-matches")
async def turn_matches(request: Request, page: int) -> None:
    found = await request.read(boards.matches_of, await _me(request), page)
    await request.turn_page(screens.matches_screen(found))


@control("season-archive")
async def turn_archive(request: Request, page: int) -> None:
    found = await request.read(boards.archive, await _me(request), page)
    await request.turn_page(screens.archive_screen(found))


async def _me(request: Request) -> Member:
    return await request.transact(members.member_of, request.caller)


def _check_role(request: Request, role: discord.Role) -> None:
    def may_assign(member: object) -> bool:
        # By the server's permissions: in a channel, the same flag means something else.
        return (
            isinstance(member, discord.Member)
            and member.guild_permissions.manage_roles
            and (member.id == role.guild.owner_id or member.top_role > role)
        )

    champions.check_role(
        assignable=not (role.is_default() or role.managed),
        caller_may=may_assign(request.interaction.user),
        bot_may=may_assign(role.guild.me),
    )


@bulletin(Topic.SEASON_OPENED)
async def opening(client: "Nashville", post: Bulletin) -> Screen:
    return screens.opening_screen(await client.runner.read(boards.top, post.subject))


@bulletin(Topic.SEASON_CLOSED)
async def closing(client: "Nashville", post: Bulletin) -> Screen | None:
    board = await client.runner.read(boards.top, post.subject)
    return await client.runner.compute(screens.closing_screen, board) if board else None


@bulletin(Topic.SEASON_ROLE)
async def pass_the_role(client: "Nashville", post: Bulletin) -> Screen | None:
    """Says nothing unless Discord refuses."""
    role_id, give, take = await client.runner.read(champions.handover, post.subject)
    for users, change, note in (
        (give, client.http.add_role, champions.note_given),
        (take, client.http.remove_role, champions.note_taken),
    ):
        for member_id, user in users.items():
            try:
                await change(post.guild_id, user, role_id, reason="The season's champion")
            except (discord.Forbidden, discord.NotFound) as error:
                if error.code not in (UNKNOWN_MEMBER, UNKNOWN_USER):  # They left the server.
                    return screens.role_refused_screen(role_id, deleted=error.code == UNKNOWN_ROLE)
            await client.runner.transact(note, role_id, member_id)
    return None


COMMANDS: list[Any] = [season_group]
