"""`/challenge`, its entry in a member's context menu, and its two answers."""

from dataclasses import replace

import discord
from discord import app_commands
from discord.app_commands import autocomplete, command, describe

from bot.chat.commands import suggestions
from bot.chat.commands.showing import WHERE, Where, is_in_room, redraw, show_table
from bot.chat.interactions.app import Interaction
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.core.language import say
from bot.services.core.transaction import Refusal
from bot.services.party import challenges
from bot.services.play.terms import read_terms
from engine.games import FIRST_GAME

_IN_SERVERS = app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)


@command(description="Challenge a member to a table for just the two of you.")
@describe(member="Whom to challenge", game="Which game (usually sealed poker)", where=WHERE)
@autocomplete(game=suggestions.games_for_two)
@_IN_SERVERS
@answered
async def challenge(
    request: Request, member: discord.User, game: str | None = None, where: Where | None = None
) -> None:
    await _issue(request, member, game, where)


@app_commands.context_menu(name="Challenge")
@_IN_SERVERS
async def from_the_menu(interaction: Interaction, member: discord.User) -> None:
    await Request(interaction).handle(lambda request: _issue(request, member, None, None))


async def _issue(
    request: Request, member: discord.User, game: str | None, where: Where | None
) -> None:
    request.check_channel()
    if member.bot:
        raise Refusal(say("Choose a person. To take on a bot, use `/play` with `seats:2`."))
    terms = replace(read_terms(game or FIRST_GAME), in_room=await is_in_room(request, where))
    user = str(member.id)
    request.check_room()
    table_id = await request.transact(
        challenges.issue, request.caller, request.channel_id, user, terms
    )
    await show_table(request, table_id, pings=[user])


@control(actions.ACCEPT)
async def accept(request: Request, table_id: int) -> None:
    await request.transact(challenges.accept, request.caller, table_id)
    await redraw(request, table_id)


@control(actions.DECLINE)
async def decline(request: Request, table_id: int) -> None:
    await request.transact(challenges.decline, request.caller, table_id)
    await redraw(request, table_id)
