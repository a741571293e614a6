"""`/balance`, and the rebuy."""

from discord.app_commands import command

from bot.chat.interactions.controls import control
from bot.chat.interactions.request import Request, answered
from bot.screens.core import actions
from bot.screens.people.wallets import wallet_screen
from bot.services.people import wallets


@command(description="See your chips, and take a free rebuy if you are low.")
@answered
async def balance(request: Request) -> None:
    wallet = await request.transact(wallets.look, request.caller)
    await request.tell(wallet_screen(wallet))


@control(actions.REBUY)
async def rebuy(request: Request, guild_id: int) -> None:
    wallet = await request.transact(wallets.rebuy, request.caller, guild_id)
    await request.turn_page(wallet_screen(wallet))
