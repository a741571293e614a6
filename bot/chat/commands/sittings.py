"""**Play again** and **Next game**, on a table that has closed."""

from bot.chat.commands.showing import show_seat, show_table
from bot.chat.delivery.bulletins import Context, bulletin
from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request
from bot.screens.core import actions
from bot.screens.core.screen import Screen
from bot.screens.play.lobby import invitation_screen
from bot.screens.play.summary import next_game_screen
from bot.services.party import sittings
from bot.services.play import lobbies, tables
from bot.services.posts.outbox import Bulletin, Topic


@control(actions.NEXT_GAME)
async def next_game(request: Request, table_id: int) -> None:
    """The first to press chooses the game, and the rest are seated at it."""
    old = await request.read(tables.load, table_id, request.caller)
    chosen = await request.read(sittings.chosen, request.caller, table_id)
    if chosen is None:
        offers = await request.read(sittings.on_offer, request.caller, table_id)
        await request.tell(next_game_screen(table_id, offers))
    elif old.was_a_challenge:  # A seat there deals at once, so they see the game first.
        await request.tell(next_game_screen(table_id, [chosen.terms]))
    else:
        await move_on(request, table_id, chosen.terms.game.key)


@control(actions.REMATCH)
async def play_again(request: Request, table_id: int) -> None:
    old = await request.read(tables.load, table_id, request.caller)
    await move_on(request, table_id, old.terms.game.key)


@control(actions.MOVE_ON)
async def move_on(request: Request, table_id: int, game: str) -> None:
    request.check_room()
    old = await request.read(tables.load, table_id, request.caller)
    if is_here := request.channel_id == old.channel_id:
        request.check_channel()
    new_id, is_new = await request.transact(sittings.move_on, request.caller, table_id, game)
    await (show_table if is_new and is_here else show_seat)(request, new_id)


@bulletin(Topic.PLAY_AGAIN)
async def invitation(context: Context, post: Bulletin) -> Screen | None:
    lobby = await context.runner.read(lobbies.invitation, post.subject, post.user or "")
    if lobby is None:
        return None
    return invitation_screen(await context.runner.read(tables.load, post.subject), lobby)
