"""`/season`: seasons and their standings."""

import discord
from discord import app_commands
from discord.app_commands import autocomplete, describe

from bot.chat.api import permissions
from bot.chat.commands import suggestions
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.app import IN_SERVERS
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.language import say
from bot.screens.core.screen import Screen
from bot.screens.seasons import standings as screens
from bot.services.core.outbox import Bulletin, Topic
from bot.services.people import standing
from bot.services.seasons import boards, calendar, champions
from bot.services.seasons.calendar import Format, Length
from bot.services.seasons.scoring import Rules
from bot.services.views.messages import Outcome

USUAL = Rules()

season_group = app_commands.Group(
    name="season", description="Ranked play and its standings", allowed_contexts=IN_SERVERS
)


@season_group.command(name="standings", description="The season's table, and your rank in it.")
@describe(season="An earlier season's number. Without it, the latest", page="Which page of it")
@autocomplete(season=suggestions.seasons)
@answered
async def standings(request: Request, season: int | None = None, page: int = 1) -> None:
    board = await request.read(boards.board, await request.member(), season, page - 1)
    await request.tell(screens.standings_screen(board))


@season_group.command(name="me", description="Your rank, and your skill rating in each game.")
@answered
async def me(request: Request) -> None:
    profile = await request.read(boards.profile, await request.member())
    await request.tell(screens.profile_screen(profile))


@season_group.command(name="matches", description="Your ranked matches, with their numbers.")
@answered
async def matches(request: Request) -> None:
    await turn_matches(request, 0)


@season_group.command(name="archive", description="Past seasons and their champions.")
@answered
async def archive(request: Request) -> None:
    await turn_archive(request, 0)


@season_group.command(
    name="start", description="Moderators: start a season here. For prizes, make it a league."
)
@describe(
    format="league: daily showdowns, and the one for prizes. ladder (the default): live matches",
    length="Weekly and monthly seasons follow the calendar, and roll on by themselves",
    starts="Like fri 8pm or 2027-01-15 20:00, in the server's time zone. Without it, now",
    ends="For a custom season: its last day, like 31 jan, or a length, like 2 weeks",
    role="A role for the champion, taken from the one before",
    matches=f"How many of a member's first matches count (usually {USUAL.most_matches})",
    minimum=f"Matches needed to be ranked (usually {USUAL.least_matches})",
    meetings=f"Most counted matches against one person (usually {USUAL.most_meetings})",
)
@autocomplete(starts=suggestions.starts, ends=suggestions.ends)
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
    format: Format = Format.ladder,
) -> None:
    standing.check_moderator(request.caller)
    request.check_channel()
    if role:
        _check_role(request, role)
    least = min(USUAL.least_matches, matches) if minimum is None else minimum
    season = await request.transact(
        calendar.start,
        request.caller,
        request.channel_id,
        length,
        starts=starts,
        ends=ends,
        rules=Rules(matches, least, meetings),
        is_league=format == Format.league,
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


@control(actions.END_SEASON)
async def confirm_end(request: Request, season_id: int) -> None:
    await request.transact(calendar.end, request.caller, season_id)
    await request.turn_page(screens.ended_screen())


@control(actions.STANDINGS_PAGE)
async def turn_standings(request: Request, number: int, page: int) -> None:
    board = await request.read(boards.board, await request.member(), number, page)
    await request.turn_page(screens.standings_screen(board))


@control(actions.LEAGUE_PAGE)
async def turn_league(request: Request, guild_id: int, season_id: int, page: int) -> None:
    board = await request.read(boards.league, await request.member(guild_id), season_id, page)
    await request.turn_page(screens.standings_screen(board))


@control(actions.MATCHES_PAGE)
async def turn_matches(request: Request, page: int) -> None:
    found = await request.read(boards.matches_of, await request.member(), page)
    await request.turn_page(screens.matches_screen(found))


@control(actions.ARCHIVE_PAGE)
async def turn_archive(request: Request, page: int) -> None:
    found = await request.read(boards.archive, await request.member(), page)
    await request.turn_page(screens.archive_screen(found))


def _check_role(request: Request, role: discord.Role) -> None:
    champions.check_role(
        assignable=not (role.is_default() or role.managed),
        caller_may=permissions.may_assign(request.interaction.user, role),
        bot_may=permissions.may_assign(role.guild.me, role),
    )


@bulletin(Topic.SEASON_OPENED)
async def opening(context: Context, post: Bulletin) -> Screen:
    return screens.opening_screen(await context.runner.read(boards.top, post.subject))


@bulletin(Topic.SEASON_CLOSED)
async def closing(context: Context, post: Bulletin) -> Screen | None:
    board = await context.runner.read(boards.top, post.subject)
    return screens.closing_screen(board) if board else None


@bulletin(Topic.SEASON_ROLE)
async def pass_the_role(context: Context, post: Bulletin) -> Screen | None:
    """Moves the champion's role to the new champion. It posts only if Discord refuses."""
    role_id, give, take = await context.runner.read(champions.handover, post.subject)
    for users, given, note in (
        (give, True, champions.note_given),
        (take, False, champions.note_taken),
    ):
        for member_id, user in users.items():
            outcome = await context.courier.set_role(
                post.guild_id, user, role_id, given, say("The season's champion")
            )
            if outcome != Outcome.SENT:
                return screens.role_refused_screen(role_id, deleted=outcome == Outcome.GONE)
            await context.runner.transact(note, role_id, member_id)
    return None
